from django.db import migrations, models


class Migration(migrations.Migration):
    """Only the field's name in Python changes. Its column and its index stay as they are."""

    dependencies = [("campaign", "0010_deleting_backups_and_the_clock")]

    operations = [
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.RemoveIndex("entry", "entry_by_jump"),
                migrations.RenameField("entry", "jump", "roll_ref"),
                migrations.AlterField(
                    "entry",
                    "roll_ref",
                    models.CharField(blank=True, db_column="jump", max_length=12),
                ),
                migrations.AddIndex(
                    "entry",
                    models.Index(fields=["campaign", "roll_ref", "seq"], name="entry_by_jump"),
                ),
            ]
        ),
    ]
