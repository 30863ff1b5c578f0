"""Following a history's commitments, requests and rolls, one entry at a time."""

import json
import sqlite3
from dataclasses import astuple, dataclass, replace
from decimal import Decimal
from typing import Any

from campaign.proof import chain
from campaign.rules.errors import Refused
from jumps.proof.event import Event, recorded
from jumps.proof.faces import seeded_faces
from jumps.rules.odds import odds_of
from jumps.rules.plan import Plan, Terms, make_plan
from jumps.rules.roll import Die, Roll, all_rolled, drawn_since, keeping, resolve, resolve_typed
from jumps.rules.rulefile import read_rule

INTERRUPTIONS = ("campaign.imported", "campaign.restored")


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Refused(otherwise)


class Notebook:
    """A dictionary in a temporary file, so that memory does not grow with the history."""

    def __init__(self) -> None:
        self._pages = sqlite3.connect("")
        self._pages.execute("CREATE TABLE notes (key TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID")

    def __setitem__(self, key: str, value: Any) -> None:
        self._pages.execute("REPLACE INTO notes VALUES (?, ?)", (key, json.dumps(value)))

    def get(self, key: str) -> Any:
        row = self._pages.execute("SELECT value FROM notes WHERE key = ?", (key,)).fetchone()
        return json.loads(row[0]) if row else None

    def close(self) -> None:
        self._pages.close()


@dataclass
class Request:
    event: Event
    holder: str  # whose commitment it uses: the character's, or its own
    terms: Terms | None
    gap: Decimal | None


def _numbers(plan: Plan) -> Plan:
    """A plan without its wording, which a later version is free to improve."""
    return replace(plan, basis="", modifiers=tuple(replace(m, reason="") for m in plan.modifiers))


def _basis(event: Event) -> str:
    """What a correction must leave as it was."""
    assert event.rule and event.terms and event.carrying
    kept = [event.sheet, event.rule.number, recorded(event.terms), recorded(event.carrying)]
    return chain.digest(chain.canonical([*kept, event.guarantee]))


class Replay:
    def __init__(self, notebook: Notebook) -> None:
        self.notebook = notebook
        self.rule_number = 0
        self.open: dict[str, str] = {}
        self.pending: dict[str, Request] = {}
        self.interrupted: set[str] = set()
        self.replayed = self.typed = self.unreplayed = 0
        self.corrections = self.unreplayed_corrections = self.voided = 0

    def follow(self, event: Event, *, secret_entry: bool) -> None:
        match event.kind:
            case "rules.saved":
                assert event.rule
                self.rule_number += 1
                require(event.rule.number == self.rule_number, "Its rule is numbered out of order.")
                read_rule(event.toml)
                self.notebook[f"rule {self.rule_number}"] = event.toml
            case "jump.requested":
                self._request(event, secret_entry)
            case "jump.ruled":
                request = self._pending(event)
                request.terms, request.gap = event.terms, event.gap
            case "jump.withdrawn" if event.jump in self.interrupted:
                self.interrupted.remove(event.jump)
            case "jump.withdrawn" | "jump.declined":
                self._end(event)
            case "jump.rolled":
                self._roll(event, self._end(event))
            case "jump.corrected":
                self._correct(event)
            case "jump.voided":
                self._standing_roll(event)
                self.notebook[f"jump {event.jump}"] = "void"
                self.voided += 1
            case kind if kind in INTERRUPTIONS:
                self.interrupted |= self.pending.keys()
                self.pending, self.open = {}, {}
        for holder, commitment in event.commits.items():
            require(holder not in self.open, "It replaces a commitment that was never revealed.")
            require(not self.notebook.get(f"used {commitment}"), "It uses a secret a second time.")
            self.notebook[f"used {commitment}"], self.open[holder] = True, commitment

    def _request(self, event: Event, secret_entry: bool) -> None:
        assert event.character
        holder = event.jump if secret_entry else event.character.ref
        require(self.open.get(holder) == event.commitment, "Its commitment was not made earlier.")
        taken = any(request.holder == holder for request in self.pending.values())
        require(not taken, "An earlier request with this commitment never ended.")
        require(not self.notebook.get(f"jump {event.jump}"), "This jump was requested before.")
        require(event.seed or event.guarantee != "player", "It claims a random value it lacks.")
        self.notebook[f"jump {event.jump}"] = "requested"
        self.pending[event.jump] = Request(event, holder, event.terms, event.gap)

    def _pending(self, event: Event) -> Request:
        require(event.jump in self.pending, "It answers no pending request.")
        request = self.pending[event.jump]
        asked = request.event
        assert asked.character and event.character
        require(asked.character.ref == event.character.ref, "It names another character.")
        hides_gap = chain.GAP in event.seals
        require(chain.GAP in asked.seals or not hides_gap, "It seals a jump that was public.")
        return request

    def _end(self, event: Event) -> Request:
        request = self._pending(event)
        del self.pending[event.jump]
        self._check_secret(event, request.holder)
        return request

    def _check_secret(self, event: Event, holder: str) -> None:
        commitment = self.open.pop(holder, None)
        require(commitment, "No commitment was made for it.")
        if event.secret or event.gap is not None or chain.GAP not in event.seals:
            require(
                chain.commitment(event.secret) == commitment, "Its secret is not the one promised."
            )

    def _roll(self, event: Event, request: Request) -> None:
        assert event.rule
        asked = request.event
        require(event.rule.number == self.rule_number, "It does not use the rule then in force.")
        require(event.terms == request.terms, "Its terms are not those requested or ruled.")
        require(event.seed == asked.seed, "Its random value is not the one in the request.")
        typed = event.typed_by is not None
        expected = "typed" if typed else asked.guarantee
        require(
            event.guarantee == expected and typed == (expected == "typed"),
            "Its guarantee is wrong.",
        )
        plan, kept = self._plan(event), []
        if event.roll is None or event.gap is None:
            self.unreplayed += 1
        else:
            require(event.gap == request.gap, "Its gap is not the one requested or ruled.")
            if typed:
                roll = resolve_typed(plan, event.gap, [die.face for die in event.roll.dice])
            else:
                roll = resolve(plan, event.gap, seeded_faces(event.secret, event.seed))
            self._compare(event, plan, roll)
            self.replayed, self.typed = self.replayed + 1, self.typed + typed
            kept = [astuple(die) for die in roll.dice]
        self.notebook[f"jump {event.jump}"] = [
            _basis(event),
            kept,
            len(kept),
            chain.GAP in event.seals,
        ]

    def _standing_roll(self, event: Event) -> Any:
        state = self.notebook.get(f"jump {event.jump}")
        require(isinstance(state, list), "It refers to no standing roll.")
        return state

    def _correct(self, event: Event) -> None:
        basis, dice, at_first, was_sealed = self._standing_roll(event)
        require(_basis(event) == basis, "It changes more than the gap.")
        require(was_sealed or chain.GAP not in event.seals, "It seals a jump that was public.")
        self._check_secret(event, event.jump)
        plan = self._plan(event)
        if event.gap is None:
            self.unreplayed += 1
            self.unreplayed_corrections += 1
            return
        require(dice or not plan.dice.count, "The roll that it corrects is withheld.")
        kept = [Die(*die) for die in dice]
        roll = resolve(plan, event.gap, keeping(kept, seeded_faces(event.secret, "")))
        self._compare(event, plan, roll)
        drawn = tuple(drawn_since(kept[:at_first], roll))
        require(event.drawn in (None, drawn), "It misstates which of its dice are new.")
        self.replayed += 1
        self.corrections += 1
        rolled = [astuple(die) for die in all_rolled(kept, roll)]
        self.notebook[f"jump {event.jump}"] = [basis, rolled, at_first, was_sealed]

    def _plan(self, event: Event) -> Plan:
        assert event.rule and event.terms and event.plan
        jumper, toml = event.jumper(), self.notebook.get(f"rule {event.rule.number}")
        plan = make_plan(jumper, read_rule(toml), event.terms)
        follows = _numbers(plan) == _numbers(event.plan) and jumper.load == event.load
        require(follows, "Its modifiers do not follow from its sheet and rule.")
        return plan

    def _compare(self, event: Event, plan: Plan, roll: Roll) -> None:
        assert event.roll and event.odds and event.gap is not None
        require(roll.dice == event.roll.dice, "Its faces are not those that its secret gives.")
        follows = roll == event.roll and roll.outcome == event.outcome
        require(follows, "Its result does not follow from its dice.")
        require(
            odds_of(plan, event.gap).chances() == event.odds.model_dump(), "Its odds are wrong."
        )
