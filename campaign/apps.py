from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate

from campaign.log import search_index, triggers


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        import campaign.core.converters  # noqa: F401

        pre_migrate.connect(triggers.make_way_for_migrations, sender=self)
        post_migrate.connect(triggers.install, sender=self)
        post_migrate.connect(search_index.install, sender=self)
