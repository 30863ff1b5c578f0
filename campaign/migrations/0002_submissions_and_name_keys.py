import unicodedata
from typing import Any

import django.utils.timezone
from django.db import migrations, models


def fill_name_keys(apps: Any, schema_editor: Any) -> None:
    """Of accounts that differ only in the case of an accented letter, the first gets the key."""
    users = apps.get_model("campaign", "User").objects.using(schema_editor.connection.alias)
    taken = set()
    for pk, username in users.order_by("pk").values_list("pk", "username"):
        key = unicodedata.normalize("NFKC", username).strip().casefold()[:100]
        if key not in taken:
            taken.add(key)
            users.filter(pk=pk).update(name_key=key)


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Setup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(unique=True)),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="unrecorded_changes",
            field=models.PositiveBigIntegerField(db_default=0, default=0),
        ),
        migrations.AddField(
            model_name="user",
            name="name_key",
            field=models.CharField(
                blank=True, editable=False, max_length=100, null=True, unique=True
            ),
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=64)),
                ("sender", models.PositiveBigIntegerField(default=0)),
                ("body", models.CharField(blank=True, max_length=64)),
                ("answer", models.JSONField(null=True)),
                ("made_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("key", "sender"), name="acts_once")
                ],
            },
        ),
        migrations.RunPython(fill_name_keys, migrations.RunPython.noop),
    ]
