from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import post_migrate


class FarledgeConfig(AppConfig):
    name = "farledge"

    def ready(self) -> None:
        from farledge.checks import environment
        from farledge.database import finish_upgrade

        checks.register(environment)
        # The signal is sent only for apps that have models.
        post_migrate.connect(finish_upgrade, sender=apps.get_app_config("jumps"))
