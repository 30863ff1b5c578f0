"""One fixed cast, and short ways to play with it."""

from dataclasses import dataclass
from decimal import Decimal

from django.test import Client
from django.urls import reverse

from campaign import visibility
from campaign.models import Campaign, Character, Member, User
from campaign.rules import catalog
from campaign.services import characters, members
from jumps.assessment import event_for
from jumps.history.export import json_lines
from jumps.history.wording import sentence
from jumps.proof.verify import verify
from jumps.services import obstacles, requests
from jumps.services.table import start_campaign
from tests.factories import SheetFactory, UserFactory


@dataclass
class Cast:
    gm: Member
    player: Member
    other: Member
    stranger: User
    ann: Character

    @classmethod
    def gather(cls):
        gm = start_campaign(user=UserFactory(username="gwen"), name="The Deep")
        invite = members.make_invite(gm, days=1)
        player, other = (
            members.join(user=UserFactory(username=name), invite=invite) for name in ("pat", "olly")
        )
        ann = characters.create_character(player, sheet=SheetFactory())
        return cls(gm, player, other, UserFactory(username="stan"), ann)

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.gm.campaign_id)

    def url(self, name, *arguments):
        refs = (getattr(argument, "ref", argument) for argument in arguments)
        return reverse(name, args=[self.gm.campaign_id, *refs])

    def add(self, name, *items, hidden=False, **fields):
        sheet = SheetFactory(name=name, items=items, **fields)
        return characters.create_character(
            self.gm if hidden else self.player, sheet=sheet, hidden=hidden
        )

    def obstacle(self, gap=10, name="The chasm", **fields):
        return obstacles.create_obstacle(self.gm, name=name, gap=Decimal(gap), **fields)

    def ask(self, character=None, gap=10, kind="running", by=None, **fields):
        feet = None if "obstacle" in fields else Decimal(gap)
        ask = requests.Ask(character or self.ann, kind, feet, **fields)
        return requests.request_jump(by or self.player, ask)

    def roll(self, *args, **fields):
        return requests.confirm(self.gm, jump=self.ask(*args, **fields))

    def events(self, kind=None):
        entries = self.campaign.entries.order_by("seq").select_related("seal", "gap_seal")
        return [event_for(visibility.GMS, e) for e in entries if kind in (None, e.kind)]

    def sentences(self, kind=None):
        return [sentence(event) for event in self.events(kind)]

    def history(self, viewer=visibility.GMS):
        return list(json_lines(self.campaign, viewer))

    def verified(self):
        """The GM's report, once the players' copy has verified too."""
        assert verify(self.history(visibility.PLAYERS)).entries == self.campaign.revision
        return verify(self.history())


def client_for(who):
    client = Client()
    client.force_login(getattr(who, "user", who), "django.contrib.auth.backends.ModelBackend")
    return client


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def text_of(response):
    return response.getvalue().decode()


def purse(character):
    return catalog.purse(character.inventory())
