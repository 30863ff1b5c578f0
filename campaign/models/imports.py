from django.db import models

from campaign.models.characters import Character


class LastImport(models.Model):
    """What files have said about a character. It is no part of their sheet, or of the history."""

    character = models.OneToOneField(Character, models.CASCADE, related_name="last_import")
    said = models.JSONField()

    def __str__(self) -> str:
        return f"The last import of {self.character}"
