from typing import cast

from django.db import models

from campaign.models import Character
from campaign.models.fields import REF_LENGTH, choices
from jumps.models.obstacles import Obstacle
from jumps.obstacles.places import PLACES, SIDES, Place, Position, Side


class Move(models.Model):
    """A step at an obstacle. A character is where their latest step that has a place left them."""

    obstacle = models.ForeignKey(Obstacle, models.CASCADE, related_name="moves")
    character = models.ForeignKey(Character, models.CASCADE, related_name="moves")
    crossing = models.PositiveIntegerField()
    seq = models.PositiveBigIntegerField(
        default=0
    )  # the campaign's revision when it last moved them
    roll = models.CharField(max_length=REF_LENGTH, blank=True)  # the ref of any roll behind it
    told_at = models.PositiveBigIntegerField(default=0)  # its own entry, if it is no try
    origin = models.CharField(max_length=4, choices=choices(*SIDES))
    # Blank if its roll led nowhere, is void, or is still a secret.
    place = models.CharField(max_length=6, blank=True, choices=choices(*PLACES))
    roped = models.BooleanField(default=False)

    class Meta:
        indexes = [
            models.Index(fields=["obstacle", "character", "id"], name="move_by_character"),
            models.Index(fields=["roll"], name="move_by_roll"),
        ]

    def __str__(self) -> str:
        return f"{self.character} at {self.obstacle}"

    @property
    def position(self) -> Position:
        return Position(cast(Place, self.place), cast(Side, self.origin), self.roped)
