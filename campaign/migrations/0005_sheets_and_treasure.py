from typing import Any

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import campaign.models.fields


def mark_changed_odds(apps: Any, schema_editor: Any) -> None:
    """A class may now stand in for an ancestry, so a GM must look again at a waiting request."""
    characters = apps.get_model("campaign", "Character").objects.using(
        schema_editor.connection.alias
    )
    races = characters.filter(
        ancestry="", character_class__iregex="dwar|el[fv]|gnom|halfling|hobbit"
    )
    races.update(revision=models.F("revision") + 1)


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0004_every_roll"),
    ]

    operations = [
        migrations.AddField(
            model_name="character",
            name="ac",
            field=models.SmallIntegerField(null=True, verbose_name="armor class"),
        ),
        migrations.AddField(
            model_name="character",
            name="alignment",
            field=models.CharField(blank=True, default="", max_length=100),
        ),
        migrations.AddField(
            model_name="character",
            name="body_weight",
            field=campaign.models.fields.ExactField(null=True),
        ),
        migrations.AddField(
            model_name="character",
            name="carries",
            field=campaign.models.fields.ExactField(null=True),
        ),
        migrations.AddField(
            model_name="character",
            name="hp",
            field=models.SmallIntegerField(null=True, verbose_name="hit points"),
        ),
        migrations.AddField(
            model_name="character",
            name="max_hp",
            field=models.PositiveSmallIntegerField(null=True, verbose_name="maximum hit points"),
        ),
        migrations.AddField(
            model_name="character",
            name="private_notes",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="character",
            name="shared",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="character",
            name="xp",
            field=models.PositiveIntegerField(null=True, verbose_name="experience"),
        ),
        migrations.AddField(
            model_name="item",
            name="capacity",
            field=campaign.models.fields.ExactField(null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="gp_each",
            field=campaign.models.fields.ExactField(null=True),
        ),
        migrations.AlterField(
            model_name="campaign",
            name="encumbrance",
            field=models.CharField(
                choices=[
                    ("sw", "Swords & Wizardry"),
                    ("adnd", "AD&D"),
                    ("ose", "Old-School Essentials"),
                ],
                default="sw",
                max_length=4,
            ),
        ),
        migrations.AlterField(
            model_name="character",
            name="role",
            field=models.CharField(
                choices=[
                    ("adventurer", "Adventurer"),
                    ("hireling", "Hireling"),
                    ("creature", "Creature"),
                    ("animal", "Pack animal"),
                    ("stash", "Stash"),
                ],
                default="adventurer",
                max_length=10,
            ),
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ref", models.CharField(default=campaign.models.fields.new_ref, max_length=12)),
                ("summary", models.TextField()),
                ("items", models.JSONField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="removals",
                        to="campaign.character",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OwnItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                ("item", models.JSONField()),
                ("described_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="own_items",
                        to="campaign.campaign",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "key"), name="own_item_key")
                ],
            },
        ),
        migrations.RunPython(mark_changed_odds, migrations.RunPython.noop),
    ]
