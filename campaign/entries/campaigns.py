from campaign.entries.base import Event, RequiredText
from campaign.entries.changes import Change, ending_in
from campaign.rules.text import isolated


class CampaignStarted(Event):
    kind = "campaign.started"
    topic = "rules"

    name: RequiredText

    def sentence(self) -> str:
        return f"{self.author} started {isolated(self.name)}."


class CampaignChanged(Event):
    kind = "campaign.changed"
    topic = "rules"

    changes: tuple[Change, ...] = ()

    def sentence(self) -> str:
        return f"{self.author} changed the settings{ending_in(self.changes)}"


class CampaignLabeled(Event):
    kind = "campaign.labeled"
    topic = "rules"

    def sentence(self) -> str:
        if self.label:
            return f"{self.author} set the label to “{isolated(self.label)}”."
        return f"{self.author} cleared the label."
