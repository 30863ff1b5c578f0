"""A crossing by post. Nobody's page is open while anyone else's is."""

import json
import re
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import F
from playwright.sync_api import expect

from campaign.models import Member
from campaign.sheets.jump_dice import parse_dice
from campaign.sheets.services import update_character
from jumps.models import Channel
from tests.browser.conftest import fill, press, unfold
from tests.factories import CharacterFactory, InviteFactory, PlayerFactory, SheetFactory
from tests.mocks import pinged_by
from tests.site import wait_for

IDS = {name: f"10000000000000000{n}" for n, name in enumerate(["gwen", "pat", "olly", "quinn"])}
HIDDEN = ["11.4321", "43.2198", "Xlurker", "Xspikes", "Xsecret"]


def test_three_players_cross_and_each_is_told_once(committed, shared_site, visit, discord, mailbox):
    cast = committed
    quinn = PlayerFactory(user__username="quinn", invite=InviteFactory(member=cast.gm))
    people = {"gwen": cast.gm, "pat": cast.player, "olly": cast.other, "quinn": quinn}
    for name, player in (("Oz", cast.other), ("Quill", quinn)):
        CharacterFactory(member=player, sheet=SheetFactory(name=name))
    for character in cast.campaign.characters.all():
        update_character(cast.gm, character=character, running_dice=parse_dice("15"))
    cast.add("Xlurker", hidden=True)
    site = shared_site(FARLEDGE_WEBHOOK_ORIGINS=discord.origin)
    site.env |= {"FARLEDGE_URL": site.url, "FARLEDGE_MAIL_URL": f"smtp://127.0.0.1:{mailbox.port}"}

    @contextmanager
    def online(name, path=""):
        """A day after their last visit. By default they follow the link in their last mail."""
        Member.objects.update(seen_at=F("seen_at") - timedelta(days=1))
        path = path or re.findall(r"(http\S+) \(receipt", mailbox.text_to(name))[-1]
        page = visit(site, path, people[name])
        yield page
        page.close()
        wait_for(lambda: not Channel.objects.filter(sent_through__lt=F("campaign__revision")))

    with site.serving():
        for name in people:
            with online(name, "/account/") as page:
                fill(page, discord_id=IDS[name], email=f"{name}@example.org")
                page.get_by_label("Results too" if name == "olly" else "Only what waits").check()
                press(page, "Test mail and save")
                expect(page.locator("#messages")).to_contain_text("accepted a test")

        with online("gwen", cast.url("settings")) as gm:
            gm.get_by_label("Allow public links").check()
            press(gm, "Save")
            press(gm, "Add a webhook")
            fill(gm, address=f"{discord.origin}/token")
            press(gm, "Test and save")
            expect(gm.locator("#messages")).to_contain_text("Discord took the test")
            gm.goto(cast.url("new-obstacle"))
            unfold(gm, "Footing")
            fill(gm, name="The chasm", gap=HIDDEN[0], depth=HIDDEN[1], gm_notes="Xspikes")
            gm.get_by_label("Hide its size and depth").check()
            press(gm, "Save and show")
            gm.get_by_label("Say something with the call").fill("The bridge is burning.")
            cast.throw(dice="d6", by=cast.gm, secret=True, note="Xsecret")
            revision = str(cast.campaign.revision)  # what is typed outlives that refresh
            expect(gm.locator("#state")).to_have_attribute("data-revision", revision)
            press(gm, "Call on them")
            expect(gm.locator("#about")).to_contain_text("The bridge is burning.")
            expect(gm.get_by_label("Say something with the call")).to_have_value("")

        with online("pat") as page:
            expect(page.locator("#about")).to_contain_text("The bridge is burning.")
            press(page, "Jump with Ann")
            press(page, "Roll")
            expect(page.locator("#result")).to_contain_text("Cleared")

        with online("olly", cast.url("table")) as page:
            expect(page.locator("#missed")).to_contain_text("The chasm: Ann cleared it.")
            press(page, "Jump")
            page.get_by_label("Tie a rope on").check()
            press(page, "Ask the GM")
            expect(page.locator("#result")).to_contain_text("Waiting on the GM")

        with online("gwen") as gm:
            press(gm, "Decline")
            fill(gm, reason="The rope has burned.")
            press(gm, "Decline")
            press(gm, "Remind quinn")
            expect(gm.locator("#others")).to_contain_text("reminded a moment ago")

        with online("olly") as page:
            expect(page.locator("#result")).to_contain_text("The rope has burned.")
            press(page, "See the board")
            press(page, "Jump with Oz")
            press(page, "Roll")
            expect(page.locator("#result")).to_contain_text("Cleared")

        with online("quinn") as page:
            expect(page.locator("#missed")).to_contain_text("Ann and Oz cleared it.")
            press(page, "Jump")
            press(page, "Roll")
            press(page, "Back to the board")
            press(page, "Recap and share")
            press(page, "Make a public link")
            link = page.get_by_label("Your public link")
            expect(link).to_have_value(re.compile("/shared/.+/$"))
            address = link.input_value()
        forum = visit(site, address)
        expect(forum.locator("#in-words")).to_have_text("On the far side: Ann, Oz, Quill.")
        public = forum.content()

    # The call to each; the request to the GM; the decline to olly; the reminder to quinn.
    expected = {"gwen": 1, "pat": 1, "olly": 2, "quinn": 2}
    pinged = [user for message in discord.received for user in pinged_by(message)]
    assert {name: pinged.count(IDS[name]) for name in people} == expected
    assert {name: mailbox.text_to(name).count("Waiting on you:") for name in people} == expected
    results = {name: mailbox.text_to(name).count(": Cleared.") for name in people}
    assert results == {"gwen": 0, "pat": 0, "olly": 2, "quinn": 0}  # olly rolled the third
    sent = json.dumps(discord.received) + "".join(map(mailbox.text_to, people)) + public
    assert [word for word in HIDDEN if word in sent] == []
    assert cast.verified().replayed == 4
