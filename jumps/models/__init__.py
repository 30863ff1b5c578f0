from jumps.models.channels import Channel
from jumps.models.instant import Awaited, InstantRoll, RollCall
from jumps.models.jumps import Jump
from jumps.models.links import PublicLink
from jumps.models.moves import Move
from jumps.models.obstacles import Call, Obstacle
from jumps.models.rolls import RequestedRoll, Roll, requested_models, roll_models
from jumps.models.rules import RuleVersion

__all__ = [
    "Awaited",
    "Call",
    "Channel",
    "InstantRoll",
    "Jump",
    "Move",
    "Obstacle",
    "PublicLink",
    "RequestedRoll",
    "Roll",
    "RollCall",
    "RuleVersion",
    "requested_models",
    "roll_models",
]
