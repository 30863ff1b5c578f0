from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("campaign", "0013_uses")]

    operations = [
        migrations.RenameField("campaign", "has_uses", "has_current_sheets"),
        migrations.AddField("character", "usual_rolls", models.JSONField(default=dict)),
        migrations.AddField("member", "named_rolls", models.JSONField(default=list)),
    ]
