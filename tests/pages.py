"""Pages and forms as a browser with no JavaScript has them."""

from dataclasses import dataclass, replace
from urllib.parse import urljoin

from bs4 import BeautifulSoup
from django.apps import apps
from django.test import Client

from tests.cast import client_for

VISITS = ("last_login", "seen_at", "seen_through", "was_shown_missed")


def browser(who=None):
    """Unlike Django's usual client, it is subject to the CSRF check."""
    client = Client(enforce_csrf_checks=True)
    if who:
        client.cookies = client_for(who).cookies
    return client


def _value(control):
    if control.name == "textarea":
        return control.text.removeprefix("\n")
    if control.name == "select":
        chosen = control.find("option", selected=True) or control.find("option")
        return chosen["value"] if chosen else None
    if control.get("type") in ("checkbox", "radio"):
        return control.get("value", "on") if control.has_attr("checked") else None
    return None if control.get("type") == "file" else control.get("value", "")


@dataclass(frozen=True)
class Form:
    client: Client
    action: str
    values: dict

    def filled(self, **typed):
        """None unticks a box."""
        values = {**self.values, **typed}
        return replace(self, values={name: v for name, v in values.items() if v is not None})

    def post(self, **options):
        for value in self.values.values():
            if hasattr(value, "seek"):
                value.seek(0)
        return self.client.post(self.action, self.values, **options)

    def send(self, **typed):
        return Page(self.client, self.filled(**typed).post(follow=True))


class Page:
    def __init__(self, client, response):
        self.client, self.response, self.path = client, response, response.request["PATH_INFO"]
        self.soup = BeautifulSoup(response.getvalue().decode(), "html.parser")

    @property
    def text(self):
        return " ".join(self.soup.body.get_text(" ").split())

    @property
    def notices(self):
        return [notice.text for notice in self.soup.select("#messages .notice")]

    def form(self, label):
        """What pressing the first button with these words would send."""
        button = next(
            each
            for each in self.soup.find_all("button")
            if label in (each.text.strip(), each.get("aria-label"))
        )
        form = (
            self.soup.find(id=button["form"]) if button.get("form") else button.find_parent("form")
        )
        controls = form.find_all(["input", "select", "textarea"], attrs={"name": True})
        if form.get("id"):
            controls += self.soup.find_all("input", form=form["id"])
        values = {button["name"]: [button.get("value", "")]} if button.get("name") else {}
        for control in controls:
            if (value := _value(control)) is not None:
                values.setdefault(control["name"], []).append(value)
        here = self.response.wsgi_request.get_full_path()
        return Form(
            self.client,
            urljoin(here, button.get("formaction") or form.get("action")),
            {name: each[0] if len(each) == 1 else each for name, each in values.items()},
        )

    def press(self, label, /, **typed):
        return self.form(label).send(**typed)


def open_page(who, path):
    client = who if isinstance(who, Client) else browser(who)
    return Page(client, client.get(path, follow=True))


def everything_stored():
    """All that a person could change, and so not the record of what has been sent."""
    models = [
        *apps.get_app_config("campaign").get_models(),
        *apps.get_app_config("jumps").get_models(),
    ]
    return {
        model.__name__: [
            {name: value for name, value in row.items() if name not in VISITS}
            for row in model._base_manager.order_by("pk").values()
        ]
        for model in models
        if model.__name__ != "Submission"
    }
