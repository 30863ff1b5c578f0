from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0017_prices_and_levels"),
    ]

    operations = [
        migrations.AlterField(
            model_name="campaign",
            name="rolls_sent",
            field=models.CharField(
                choices=[
                    ("jumps", "Only jumps, climbs and swims"),
                    ("called", "Those, and rolls that a GM calls for"),
                    ("all", "Every roll"),
                ],
                default="called",
                max_length=6,
            ),
        ),
        migrations.AlterField(
            model_name="entry",
            name="topic",
            field=models.CharField(
                choices=[
                    ("roll", "Jumps, climbs and swims"),
                    ("dice", "Other rolls"),
                    ("request", "Requests and calls"),
                    ("ruling", "Rulings"),
                    ("void", "Voids"),
                    ("sheet", "Sheet changes"),
                    ("obstacle", "Obstacles"),
                    ("clock", "The clock"),
                    ("rules", "Rules and settings"),
                    ("people", "Membership"),
                    ("proof", "Reveals and commitments"),
                ],
                max_length=16,
            ),
        ),
    ]
