from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
from django.urls import register_converter

from campaign import triggers


class CampaignConfig(AppConfig):
    name = "campaign"

    def ready(self) -> None:
        from campaign.converters import IdConverter, RefConverter

        register_converter(RefConverter, "ref")
        register_converter(IdConverter, "id")
        pre_migrate.connect(triggers.make_way_for_migrations, sender=self)
        post_migrate.connect(triggers.install, sender=self)
