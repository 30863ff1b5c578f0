import re
from typing import Any

from django import forms
from django.conf import settings

from campaign.accounts.forms import is_discord_id
from campaign.core.errors import Refused
from campaign.core.forms import Form, ValueField
from campaign.core.value_types import Note
from farledge.notifications.discord import length
from farledge.notifications.discord_api import Thread, check_address
from jumps.models import Channel

LONGEST_TITLE = 100
# A link to a thread, to a message in it, or to a forum's post beside the forum; or a bare id.
_THREAD = re.compile(
    r"<?(?:https://[a-z.]*discord(?:app)?\.com/channels/\d+/(?:\d+/threads/)?|#)?(\d+)(?:/\d*)?>?",
    re.ASCII,
)


class WebhookForm(Form):
    address = forms.CharField(
        label="Discord webhook address",
        max_length=500,
        widget=forms.TextInput({"autocomplete": "off", "inputmode": "url"}),
        help_text="In Discord: channel settings, Integrations, Webhooks. It is never shown again.",
    )
    thread = ValueField(
        Note,
        "Thread (optional)",
        blank="",
        show_hidden_initial=True,
        help_text="Paste a thread's link. In a forum channel, paste a post's link, or type a title "
        "for a new post.",
    )
    backlog = forms.ChoiceField(
        label="The news that could not be sent",
        required=False,
        initial="send",
        choices={"send": "Send it now", "skip": "Skip it"},
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, webhook: Channel | None, **kwargs: Any) -> None:
        shown = webhook.thread_name or webhook.thread_id if webhook else ""
        super().__init__(*args, initial={"thread": shown}, **kwargs)
        self.webhook = webhook
        if webhook:
            self.fields["address"].required = False
            self.fields["address"].help_text += " Leave it blank to keep the one that you have."
        if webhook and webhook.thread_name:
            self.fields["thread"].help_text += " With a new address, a title starts a new post."
        if not (webhook and webhook.problem):
            del self.fields["backlog"]

    def clean_address(self) -> str:
        if not (address := self.cleaned_data["address"]):
            return self.webhook.address if self.webhook else ""
        try:
            return check_address(address, settings.WEBHOOK_ORIGINS)
        except Refused as refusal:
            raise forms.ValidationError(str(refusal)) from None

    def clean_thread(self) -> Thread:
        typed, old = " ".join(self.cleaned_data["thread"].split()), self.webhook
        is_same_address = old is not None and self.cleaned_data.get("address") == old.address
        if is_same_address and typed == self.data.get("initial-thread", ""):
            typed = self.initial["thread"]  # they left it alone, though another GM may not have
        if (link := _THREAD.fullmatch(typed)) and is_discord_id(link[1]):
            return Thread(id=link[1])
        if "://" in typed or "discord.com/" in typed:
            message = "That is not a thread's link. In Discord, choose Copy Link on the thread."
            raise forms.ValidationError(message)
        if length(typed) > LONGEST_TITLE:
            raise forms.ValidationError(f"A title can have at most {LONGEST_TITLE} characters.")
        # The post that this title has started, unless Discord no longer takes messages there.
        if old and is_same_address and typed and typed == old.thread_name and not old.stopped:
            return Thread(old.thread_id, typed)
        return Thread(name=typed)
