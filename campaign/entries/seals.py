from typing import Literal

from pydantic import BaseModel, Field

from campaign.entries.base import Event, Mention, Ref, RequiredText
from campaign.proof import chain
from campaign.proof.chain import Json
from campaign.proof.replay import Replay, require
from campaign.rules.text import isolated


class Opening(BaseModel):
    seq: int
    part: str
    salt: str
    value: Json


class SealLifted(Event):
    kind = "seal.lifted"
    topic = "proof"
    can_be_secret = False

    what: RequiredText  # "gap", "creature", or a kind of roll
    opens: tuple[Opening, ...] = ()
    character: Mention | None = None
    obstacle: Mention | None = None
    roll_ref: Ref | Literal[""] = Field("", alias="jump")

    def sentence(self) -> str:
        if self.what == "gap":
            return f"{self.author} revealed the gap at {self.obstacle}."
        whose_roll = f"'s secret {isolated(self.what)}" if self.roll_ref else ""
        return f"{self.author} revealed {self.character}{whose_roll}."

    def check(self, replay: Replay) -> None:
        for opening in self.opens:
            sealed = replay.stored.get(f"part {opening.seq} {opening.part}")
            require(sealed, f"It reveals a part of entry {opening.seq} that this file withholds.")
            fits = sealed == chain.part_digest(dict(opening))
            require(fits, "What it reveals is not what was sealed.")

    def filters(self) -> dict[str, str]:
        return super().filters() | {"jump": self.roll_ref}

    def cells(self) -> dict[str, object]:
        return super().cells() | {"jump id": self.roll_ref}
