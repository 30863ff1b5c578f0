from campaign.core.forms import Form, ValueField
from campaign.core.value_types import Name, Word

EXAMPLE = {"placeholder": "Night 12: the lower vaults"}


class StartNightForm(Form):
    name = ValueField(Word, "Its name, or the in-game date", blank="", attrs=EXAMPLE)


class RenameNightForm(Form):
    name = ValueField(Name, "Its name, or the in-game date", required=True, attrs=EXAMPLE)
