from django.db import migrations, models

import campaign.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0009_staging_and_work"),
    ]

    operations = [
        migrations.CreateModel(
            name="BackedUpGrant",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.PositiveSmallIntegerField(default=1, primary_key=True, serialize=False),
                ),
                ("ref", models.CharField(default=campaign.models.fields.new_ref, max_length=12)),
                ("is_paused", models.BooleanField(default=False)),
                ("backed_up_at", models.DateTimeField(null=True)),
                ("backed_up_state", models.CharField(blank=True, max_length=64)),
                ("backup_problem", models.CharField(blank=True, max_length=500)),
            ],
        ),
        migrations.AddField(
            model_name="campaign",
            name="chain_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="campaign",
            name="deleted_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="entry",
            name="chain_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddIndex(
            model_name="entry",
            index=models.Index(
                condition=models.Q(("chain_at__isnull", False)),
                fields=["campaign", "at", "seq"],
                name="entry_out_of_order",
            ),
        ),
    ]
