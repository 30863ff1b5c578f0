"""One fixed cast, and short ways to play with it."""

import json
from dataclasses import dataclass
from decimal import Decimal
from secrets import token_hex
from urllib.parse import urlsplit

from django.test import Client
from django.urls import resolve, reverse

from campaign.accounts.services import make_token
from campaign.campaigns import deleting
from campaign.log import visibility
from campaign.log.visibility import event_for
from campaign.models import Campaign, Character, Member, User
from campaign.people.services import set_role
from campaign.sheets.sheet import Sheet
from campaign.treasure import coins
from campaign.treasure.services import transfer
from farledge.history.downloads import json_lines
from jumps.dice import calls
from jumps.dice.attempts import Attempt
from jumps.dice.services import DiceAsk, roll_dice
from jumps.proof.verify import verify
from jumps.rolls.services import confirm_roll
from tests.factories import (
    CharacterFactory,
    GMFactory,
    InviteFactory,
    JumpFactory,
    ObstacleFactory,
    PlayerFactory,
    SheetFactory,
    UserFactory,
)
from tests.forging import second_opinion

A_SAVE = Attempt("save", modifier=-2)


@dataclass
class Cast:
    gm: Member
    player: Member
    other: Member
    stranger: User
    ann: Character

    @classmethod
    def gather(cls):
        gm = GMFactory(campaign__user__username="gwen")
        invite = InviteFactory(member=gm)
        player, other = (PlayerFactory(user__username=n, invite=invite) for n in ("pat", "olly"))
        ann = CharacterFactory(member=player)
        return cls(gm, player, other, UserFactory(username="stan"), ann)

    @property
    def campaign(self):
        return Campaign.objects.get(pk=self.gm.campaign_id)

    def url(self, name, *arguments):
        refs = (getattr(argument, "ref", argument) for argument in arguments)
        return reverse(name, args=[self.gm.campaign_id, *refs])

    def add(self, name, *items, hidden=False, **fields):
        sheet = SheetFactory(name=name, items=items, **fields)
        member = self.gm if hidden else self.player
        return CharacterFactory(member=member, sheet=sheet, hidden=hidden)

    def stash(self, name, *items, by=None, hidden=False, role="stash", **fields):
        sheet = Sheet(name, items=items, **fields)
        return CharacterFactory(member=by or self.gm, sheet=sheet, role=role, hidden=hidden)

    def mule(self, *items, **fields):
        return self.stash("Mule", *items, role="animal", carries=Decimal(200), **fields)

    def obstacle(self, gap=10, name="The chasm", **fields):
        return ObstacleFactory(member=self.gm, name=name, gap=Decimal(gap), **fields)

    def ask(self, character=None, gap=10, kind="running", by=None, **fields):
        feet = None if "obstacle" in fields else Decimal(gap)
        who = {"member": by or self.player, "character": character or self.ann}
        return JumpFactory(**who, kind=kind, gap=feet, **fields)

    def roll(self, *args, **fields):
        return confirm_roll(self.gm, roll=self.ask(*args, **fields))

    def throw(self, character=None, dice="", *, by=None, check="", named="", modifier=0, **fields):
        ask = DiceAsk(attempt=Attempt(check, named, dice, modifier), character=character, **fields)
        return roll_dice(by or self.player, ask)

    def call(self, *characters, attempt=A_SAVE, **fields):
        return calls.call_for_roll(self.gm, attempt=attempt, characters=characters, **fields)

    def hand_over(self, target):
        set_role(self.gm, target=target, is_gm=True)
        set_role(target, target=self.gm, is_gm=False)

    def purge(self):
        deleting.delete_campaign(self.gm)
        deleting.purge_campaign(self.gm)

    def events(self, kind=None):
        entries = self.campaign.entries.order_by("seq").select_related("seal", "gap_seal")
        return [event_for(visibility.GMS, e) for e in entries if kind in (None, e.kind)]

    def sentences(self, kind=None):
        return [event.sentence() for event in self.events(kind)]

    def history(self, viewer=visibility.GMS):
        return list(json_lines(self.campaign, viewer))

    def verified(self):
        """The GM's report, once both copies have passed both verifiers."""
        for_players, for_gms = self.history(visibility.PLAYERS), self.history()
        assert verify(for_players).entries == self.campaign.revision
        assert (second_opinion(for_players), second_opinion(for_gms)) == (None, None)
        return verify(for_gms)


def what_a_page_sends(campaign_id):
    """A new key, and the history's length as seen. Outside a campaign, that is 0."""
    seen = Campaign.everything.filter(pk=campaign_id).values_list("revision", flat=True)
    return {"form_key": token_hex(8), "seen": seen.first() or 0}


class PageClient(Client):
    """Posts as if from a page just opened."""

    def post(self, path, data=None, *args, **options):
        if not path.startswith("/api/"):
            campaign_id = resolve(urlsplit(path).path).kwargs.get("campaign_id")
            data = {**what_a_page_sends(campaign_id), **(data or {})}
        return super().post(path, data, *args, **options)


def client_for(who):
    client = PageClient()
    client.force_login(getattr(who, "user", who), "django.contrib.auth.backends.ModelBackend")
    return client


def fresh(row):
    return type(row).objects.get(pk=row.pk)


def text_of(response):
    """In a page, any run of white space is one space, as it is to a browser."""
    text = response.getvalue().decode()
    return " ".join(text.split()) if "html" in response.get("Content-Type", "") else text


def purse(character):
    return coins.purse(character.inventory())


def give_item(member, *, character, ref, to, quantity=None):
    goods = {ref: quantity or character.items.get(ref=ref).quantity}
    transfer(member, source=character, to=to, goods=goods)


def bot_for(who):
    """Calls the API under the member's campaign, with their token."""
    token = make_token(user=who.user, name="bot")

    def send(path, body=None, method="POST", **headers):
        return Client(headers={"Authorization": f"Bearer {token}", **headers}).generic(
            "GET" if body is None else method,
            f"/api/v1/campaigns/{who.campaign_id}/{path}",
            "" if body is None else json.dumps(body),
            "application/json",
        )

    return send
