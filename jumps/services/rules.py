from campaign.models import Member
from campaign.rules.changes import Change, changes_between
from campaign.rules.errors import Refused, Stale
from campaign.services.locking import acting
from campaign.services.log import record
from jumps.entries.rules import RulesSaved
from jumps.models import RuleVersion
from jumps.rules.rulefacts import rule_facts
from jumps.rules.rulefile import read_rule, write_rule
from jumps.rules.ruleset import RuleSet


def rule_changes(before: RuleSet, after: RuleSet) -> list[Change]:
    return changes_between(rule_facts(before), rule_facts(after))


def save_rule(member: Member, *, rule: RuleSet, replacing: int | None = None) -> RuleVersion:
    """`replacing` is the version that the GM had in front of them."""
    with acting(member, as_gm=True) as gm:
        current = gm.campaign.rule_versions.order_by("number").last()
        if current and replacing not in (None, current.number):
            raise Stale(f"Another GM has since saved {current}. Save again to replace that too.")
        toml = write_rule(rule)
        if current and read_rule(toml) == current.rule:
            raise Refused("Nothing has changed: this is the rule already in force.")
        number = current.number + 1 if current else 1
        version = gm.campaign.rule_versions.create(number=number, toml=toml)
        changes = rule_changes(current.rule, version.rule) if current else []
        record(gm, RulesSaved(rule=version.mention, toml=toml, changes=changes))
        return version
