from campaign.core.errors import Refused, Stale
from campaign.core.locking import acting
from campaign.log.changes import Change, changes_between
from campaign.log.services import record
from campaign.models import Campaign, Member
from jumps.models import RuleVersion
from jumps.rules.events import RulesSaved
from jumps.rules.rulefile import read_rule, rule_facts, write_rule
from jumps.rules.ruleset import RuleSet


def rule_changes(before: RuleSet, after: RuleSet) -> tuple[Change, ...]:
    return changes_between(rule_facts(before), rule_facts(after))


def save_rule(member: Member, *, rule: RuleSet, replacing: int | None = None) -> RuleVersion:
    """`replacing` is the version that the GM had in front of them."""
    with acting(member, as_gm=True) as gm:
        current = gm.campaign.rule_versions.order_by("number").last()
        if current and replacing not in (None, current.number):
            raise Stale(f"{current} was saved after you began. Save again to replace that too.")
        toml = write_rule(rule)
        if current and read_rule(toml) == current.rule:
            raise Refused("Nothing has changed: this is the rule already in force.")
        number = current.number + 1 if current else 1
        version = gm.campaign.rule_versions.create(number=number, toml=toml)
        changes = rule_changes(current.rule, version.rule) if current else ()
        record(gm, RulesSaved(rule=version.mention, toml=toml, changes=changes))
        return version


def version_in_force(campaign: Campaign) -> RuleVersion:
    return campaign.rule_versions.latest()
