from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaign", "0011_entry_roll_ref")]

    operations = [
        migrations.AddField("campaign", "is_indexed", models.BooleanField(default=False)),
        migrations.AlterField("campaign", "is_indexed", models.BooleanField(default=True)),
        migrations.RemoveIndex("entry", "entry_by_label"),
        migrations.AddField("entry", "others", models.TextField(blank=True, default="")),
        migrations.AddIndex(
            "entry",
            models.Index(
                fields=["campaign", "seq"], condition=models.Q(others__gt=""), name="entry_of_many"
            ),
        ),
    ]
