from django.apps import AppConfig, apps
from django.core import checks
from django.db.models.signals import post_migrate, pre_migrate


class FarledgeConfig(AppConfig):
    name = "farledge"

    def ready(self) -> None:
        from farledge import upgrading
        from farledge.checks import environment

        checks.register(environment)
        # These are sent for each app that has models, in order: so before and after all the rest.
        pre_migrate.connect(upgrading.before_migrating, sender=apps.get_app_config("campaign"))
        post_migrate.connect(upgrading.after_migrating, sender=apps.get_app_config("jumps"))
