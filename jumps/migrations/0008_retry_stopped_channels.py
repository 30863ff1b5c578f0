from typing import Any

from django.db import migrations
from django.db.models import Q


def try_again(apps: Any, schema_editor: Any) -> None:
    """These were stopped by refusals that are now retried. One that is really dead stops again."""
    channels = apps.get_model("jumps", "Channel").objects.using(schema_editor.connection.alias)
    in_doubt = Q(member__isnull=False) | Q(problem__regex=r"error 4[0-9][0-9]\.$")
    channels.filter(in_doubt, stopped=True).update(stopped=False, failures=0)


class Migration(migrations.Migration):
    dependencies = [("jumps", "0007_by_post")]

    operations = [migrations.RunPython(try_again, migrations.RunPython.noop)]
