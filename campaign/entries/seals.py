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
    is_news = True

    what: RequiredText  # "gap", "creature", "result", or a kind of roll
    opens: tuple[Opening, ...] = ()
    character: Mention | None = None
    obstacle: Mention | None = None
    roll_ref: Ref | Literal[""] = Field("", alias="jump")

    def sentence(self) -> str:
        if self.what == "gap":
            return f"{self.author} revealed the gap at {self.obstacle}."
        if not self.roll_ref:
            return f"{self.author} revealed {self.character}."
        whose = f"{self.character}'s" if self.character else "a"
        roll = "blind roll" if self.what == "result" else f"secret {isolated(self.what)}"
        return f"{self.author} revealed {whose} {roll}."

    @property
    def subject(self) -> str:
        """See `ledgers.Seals`."""
        if self.what == "gap":
            return f"gap {self.obstacle and self.obstacle.ref}"
        if self.roll_ref:
            return f"{'result' if self.what == 'result' else 'roll'} {self.roll_ref}"
        return f"character {self.character and self.character.ref}"

    def commitment_holders(self, replay: Replay) -> set[str]:
        kind, _, ref = self.subject.partition(" ")
        return {ref} if kind == "character" else set()

    def check(self, replay: Replay) -> None:
        for opening in self.opens:
            sealed = replay.stored.get(f"part {opening.seq} {opening.part}")
            require(sealed, f"It reveals a part of entry {opening.seq} that this file withholds.")
            fits = sealed == chain.part_digest(dict(opening))
            require(fits, "What it reveals is not what was sealed.")
        opened = {(opening.seq, opening.part) for opening in self.opens}
        is_whole = opened == set(replay.seals.lift(self.subject))
        require(is_whole, "It does not open exactly what was sealed of the thing that it reveals.")

    def filters(self) -> dict[str, str]:
        return super().filters() | {"jump": self.roll_ref}

    def cells(self) -> dict[str, object]:
        return super().cells() | {"jump id": self.roll_ref}
