from typing import Annotated

from pydantic import BaseModel, Field

from campaign.core.errors import require
from campaign.core.text import bidi_isolate
from campaign.core.value_types import RequiredText, Text
from campaign.log.changes import Change, ending_in, require_listed
from campaign.log.events import Event
from campaign.log.replay import Replay
from jumps.proof.replay import RulesInForce
from jumps.rules.rulefile import read_rule, rule_facts
from jumps.rules.ruleset import RuleSet

MOST_RULE_CHANGES = 6


class RuleMention(BaseModel):
    number: Annotated[int, Field(ge=1, le=10**6)]
    name: Text

    def saved(self, replay: Replay) -> RuleSet:
        return read_rule(replay.stored.get(f"rule {self.number}"))

    def in_force(self, replay: Replay) -> RuleSet:
        is_latest = self.number == replay.state(RulesInForce).rule
        require(is_latest, "It does not use the rule then in force.")
        rule = self.saved(replay)
        require(self.name == rule.name, "It calls its rule by another name.")
        return rule


class RulesSaved(Event):
    kind = "rules.saved"
    topic = "rules"

    rule: RuleMention
    toml: RequiredText
    changes: tuple[Change, ...] = ()

    def sentence(self) -> str:
        name = bidi_isolate(self.rule.name)
        opening = f"{self.author} saved the rule {name}, version {self.rule.number}"
        if len(self.changes) <= MOST_RULE_CHANGES:
            return opening + ending_in(self.changes)
        renamed = (change for change in self.changes if change.field == "name")
        was = "".join(f", in place of {bidi_isolate(change.before)}" for change in renamed)
        return f"{opening}{was}, with {len(self.changes)} changes."

    def check_state(self, replay: Replay) -> None:
        rule = read_rule(self.toml)
        require(self.rule.name == rule.name, "It calls its rule by another name.")
        earlier = replay.stored.get(f"rule {self.rule.number - 1}") or self.toml
        require_listed(self.changes, rule_facts(read_rule(earlier)), rule_facts(rule))

    def check(self, replay: Replay) -> None:
        in_force = replay.state(RulesInForce)
        in_force.rule += 1
        require(self.rule.number == in_force.rule, "Its rule is numbered out of order.")
        read_rule(self.toml)
        replay.stored[f"rule {self.rule.number}"] = self.toml
