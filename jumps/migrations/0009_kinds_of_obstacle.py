from typing import Any

from django.db import migrations, models


def name_the_heights(apps: Any, schema_editor: Any) -> None:
    obstacles = apps.get_model("jumps", "Obstacle").objects.using(schema_editor.connection.alias)
    obstacles.filter(is_height=True).update(kind_name="high_jump")


def flag_the_heights(apps: Any, schema_editor: Any) -> None:
    obstacles = apps.get_model("jumps", "Obstacle").objects.using(schema_editor.connection.alias)
    obstacles.filter(kind_name="high_jump").update(is_height=True)


class Migration(migrations.Migration):
    dependencies = [("jumps", "0008_retry_stopped_channels")]

    operations = [
        migrations.AddField(
            "obstacle", "kind_name", models.CharField(default="jump", max_length=16)
        ),
        migrations.RunPython(name_the_heights, flag_the_heights),
        migrations.RemoveField("obstacle", "is_height"),
        migrations.AlterField("jump", "kind", models.CharField(max_length=8)),
    ]
