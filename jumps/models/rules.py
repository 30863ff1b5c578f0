from functools import cached_property

from django.db import models

from campaign.core.text import bidi_isolate
from campaign.models import Campaign
from jumps.rules.events import RuleMention
from jumps.rules.rulefile import read_rule
from jumps.rules.ruleset import RuleSet


class RuleVersion(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rule_versions")
    number = models.PositiveIntegerField()
    toml = models.TextField()

    class Meta:
        get_latest_by = "number"
        constraints = [models.UniqueConstraint(fields=["campaign", "number"], name="rule_number")]

    def __str__(self) -> str:
        return f"{bidi_isolate(self.rule.name)}, version {self.number}"

    @cached_property
    def rule(self) -> RuleSet:
        return read_rule(self.toml)

    @property
    def mention(self) -> RuleMention:
        return RuleMention(number=self.number, name=self.rule.name)
