from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("campaign", "0002_submissions_and_name_keys"),
        ("jumps", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="jump",
            name="is_unread",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name="jump",
            index=models.Index(
                condition=models.Q(("is_unread", True)), fields=["requester"], name="jump_unread"
            ),
        ),
    ]
