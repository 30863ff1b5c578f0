import re
from collections.abc import Mapping
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.contrib.auth import password_validation
from django.contrib.auth.forms import (
    AuthenticationForm,
    PasswordChangeForm,
    SetPasswordForm,
    UsernameField,
)
from django.http import HttpRequest

from campaign.accounts import services
from campaign.core.edit_forms import EditForm
from campaign.core.forms import NUMERIC, Form, ValueField, checkbox
from campaign.core.text import is_invisible, name_key
from campaign.core.value_types import Name
from campaign.models import User


@cache
def time_zones() -> frozenset[str]:
    return frozenset(available_timezones())


def is_discord_id(text: str) -> bool:
    """Discord's ids have had 17 digits or more since it began, and fit in 63 bits."""
    return bool(re.fullmatch("[1-9][0-9]{16,18}", text)) and int(text) < 2**63


def _password(purpose: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": f"{purpose}-password"})
    return forms.CharField(strip=False, max_length=256, widget=widget, **options)


def throttled_name(request: HttpRequest, credentials: Mapping[str, str] | None) -> str:
    """Names match in any letter case, so wrong passwords must be counted that way too."""
    return name_key((credentials or request.POST).get("username", ""))


class SignInForm(AuthenticationForm):
    error_messages = {
        **AuthenticationForm.error_messages,
        "invalid_login": "That name and password do not match.",
    }


class SignUpForm(Form):
    username = UsernameField(
        max_length=40,
        validators=[User._meta.get_field("username").validators[0]],
        error_messages={"invalid": "Use only letters, digits and . - _ with no spaces."},
        help_text="What the table will call you. Letters, digits and . - _ with no spaces.",
    )
    password = _password("new", help_text="At least 8 characters.")

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if any(map(is_invisible, username)):
            raise forms.ValidationError("This holds an invisible character. Type it afresh.")
        if name_key(username) == "farledge":  # the history's name for the site itself
            raise forms.ValidationError(services.NAME_TAKEN)
        return username

    def clean_password(self) -> str:
        password: str = self.cleaned_data["password"]
        user = User(username=self.cleaned_data.get("username", ""))
        password_validation.validate_password(password, user)
        return password


class ResetPasswordForm(SetPasswordForm):  # type: ignore[type-arg]
    def save(self, commit: bool = True) -> User:
        user: User = self.user
        services.set_password(user=user, password=self.cleaned_data["new_password1"], is_reset=True)
        return user


class ChangePasswordForm(PasswordChangeForm):
    def save(self, commit: bool = True) -> User:
        user: User = self.user
        services.set_password(user=user, password=self.cleaned_data["new_password1"])
        return user


class PreferencesForm(EditForm[User]):
    time_zone = forms.ChoiceField(
        required=False,
        choices=lambda: [("", "Follow this device"), *((z, z) for z in sorted(time_zones()))],
    )
    discord_id = forms.CharField(
        label="Discord user ID",
        required=False,
        widget=forms.TextInput({"autocomplete": "off", **NUMERIC}),
        help_text="With it, you are mentioned in your campaign's channel when something waits on "
        "you, and only then. In Discord, turn on Developer Mode under Advanced settings, then open "
        "your profile and choose Copy User ID.",
    )
    email = forms.EmailField(required=False, max_length=254)
    wants_mail = checkbox("Send me mail")
    mail_about = forms.ChoiceField(
        label="What to send",
        choices=User.MailAbout.choices,
        widget=forms.RadioSelect,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.SENDS_MAIL:
            del self.fields["email"], self.fields["wants_mail"], self.fields["mail_about"]
        elif not self.instance.email:
            del self.fields["wants_mail"]

    def edits(self) -> dict[str, Any]:
        """Giving a first address is asking for mail."""
        edits = super().edits()
        is_first = edits.get("email") and "wants_mail" not in self.fields
        return edits | {"wants_mail": True} if is_first else edits

    def clean_discord_id(self) -> str:
        """Accepts a bare ID, a mention, or the link to a profile."""
        typed = self.cleaned_data["discord_id"]
        match re.findall("[0-9]+", typed):
            case [digits] if is_discord_id(digits):
                return str(digits)
        if typed:
            raise forms.ValidationError("A user ID is 17 to 19 digits. It is not your username.")
        return ""

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("wants_mail") and self.cleaned_data.get("email") == "":
            self.add_error("email", "Give an address to send the mail to.")


class TokenForm(Form):
    name = ValueField(Name, "What it is for", required=True, attrs={"placeholder": "Discord bot"})


class DeleteAccountForm(Form):
    password = _password("current", label="Your password")

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.user = user

    def clean_password(self) -> None:
        if not self.user.check_password(self.cleaned_data["password"]):
            raise forms.ValidationError("That is not your password.")


class ResetLinkForm(Form):
    username = ValueField(Name, "Whose password", required=True)
