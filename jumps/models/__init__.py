from jumps.models.channels import Channel
from jumps.models.jumps import Jump
from jumps.models.obstacles import Call, Obstacle
from jumps.models.rolls import Roll, roll_models
from jumps.models.rules import RuleVersion

__all__ = ["Call", "Channel", "Jump", "Obstacle", "Roll", "RuleVersion", "roll_models"]
