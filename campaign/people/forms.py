from django import forms

from campaign.core.forms import Form


class InviteForm(Form):
    days = forms.TypedChoiceField(
        label="Good for", coerce=int, initial=7, choices={1: "1 day", 7: "7 days", 30: "30 days"}
    )


class RemoveMemberForm(Form):
    invites = forms.ChoiceField(
        label="The open invite links",
        required=False,
        initial="revoke",
        choices={"revoke": "Revoke them", "keep": "Keep them"},
        widget=forms.RadioSelect,
        help_text="Anyone who has a link can use it to come back under a new name.",
    )
