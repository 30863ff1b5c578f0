"""Asking for a jump and answering it. Each is the one way to roll, with the jump as its kind."""

from collections.abc import Sequence

from campaign.models import Member
from jumps.assessment import Ruling
from jumps.models import Jump
from jumps.services.kinds.jump import JUMP
from jumps.services.kinds.jump import Ask as Ask
from jumps.services.kinds.jump import Changed as Changed
from jumps.services.kinds.jump import approver as approver
from jumps.services.rolls import ending, requesting, resolving
from jumps.services.rolls.resolving import confirm
from jumps.services.rolls.ending import decline, withdraw


def request_jump(member: Member, ask: Ask) -> Jump:
    """Pending, unless the GM approved it in advance: then it is rolled at once."""
    return requesting.request(member, JUMP, ask)


def jump_now(member: Member, ask: Ask, ruling: Ruling | None = None) -> Jump:
    return requesting.roll_now(member, JUMP, ask, ruling)






