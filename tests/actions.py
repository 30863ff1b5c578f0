"""A valid use of every route that writes. Each takes the cast and the scene."""

import io
from dataclasses import dataclass

from django.urls import reverse

from campaign.accounts.services import setup_code
from campaign.accounts.views import reset_path
from campaign.campaigns import deleting
from campaign.gear.removing import delete_item
from campaign.importing.upload_forms import Source
from campaign.models import Installation, Submission, User
from campaign.party.services import set_presence
from campaign.people.services import join_campaign, set_role
from campaign.sheets.counts import change_count
from campaign.sheets.services import create_creatures
from campaign.sheets.sheet import Sheet
from farledge import archive
from farledge.managing.services import set_status
from farledge.notifications.webhooks import set_webhook
from farledge.server.jobs.job_store import begin
from jumps.clock.services import pass_turns, show_clock
from jumps.clock.timers import set_burning, start_timer
from jumps.dice import calls
from jumps.dice.services import RollUpAsk, roll_up_character
from jumps.obstacles.services import update_obstacle
from jumps.rolls.services import decline_roll, void_roll
from tests.factories import UserFactory
from tests.pages import open_page

WEBHOOK = "https://discord.com/api/webhooks/1/a"
NEWCOMER = {"username": "nell", "password": "a long passphrase"}
NEW_PASSWORD = dict.fromkeys(["new_password1", "new_password2"], "fresh words here")
# It writes nothing unless it mends something, and `test_webhooks.py` sends it twice.
ONLY_SEND = {"test-webhook"}
# These take a POST, but only to show something.
ONLY_SHOW = {
    "verify": {},
    "reset-link": {"username": "pat"},
    "import-characters": {"pasted": "Name,STR\nPip,9"},
    "read-import-again": {"source": Source(b"Name,STR\nPip,9", True, {}).signed},
}


def form(who, path, button, /, **typed):
    return open_page(who, path).form(button).filled(**typed)


def _jump(cast, scene, which):
    return cast.campaign.jumps.get(ref=scene[which])


def _borin(cast, scene):
    return cast.campaign.characters.get(ref=scene["borin"])


def _import_campaign(cast, scene):
    file = io.BytesIO(b"".join(archive.export_campaign(scene["id"])))
    return form(cast.stranger, reverse("import-campaign"), "Import", file=file)


def _share_things(cast, scene):
    set_status(cast.gm, character=(borin := _borin(cast, scene)), status="dead")
    return form(cast.player, borin.get_absolute_url(), "Let the party take their things")


def _arrive(cast, scene):
    set_presence(cast.gm, present={scene["borin"]: False, cast.ann.ref: False})
    return form(cast.player, cast.url("table"), "Join the party with Borin")


def _clear_creatures(cast, scene):
    create_creatures(cast.gm, sheet=Sheet("Goblin"), count=2)
    return form(cast.gm, cast.url("table"), "Clear them")


def _bring_back_creatures(cast, scene):
    undo = _clear_creatures(cast, scene).send().form("Undo")
    Submission.objects.all().delete()
    return undo


def _start_clock(cast, scene):
    show_clock(cast.gm, shown=False)
    return form(cast.gm, cast.url("table"), "Start the clock")


def _dismiss_alerts(cast, scene):
    start_timer(cast.gm, label="Guards", turns=1, hidden=True)
    pass_turns(cast.gm)
    return form(cast.gm, cast.url("table"), "Got it: the clock's secret news")


def _relight(cast, scene):
    set_burning(cast.player, ref=scene["torch"], burning=False)
    return form(cast.player, cast.url("table"), "Relight: Borin's torch")


def _stop_work(cast, scene):
    begin(cast.player.user, "Verifying a history", cast.url("verify"))
    return form(cast.player, reverse("work"), "Stop")


def _revoke_token(cast, scene):
    return form(User.objects.get(username="zed"), reverse("tokens"), "Revoke")


def _reset(cast, scene):
    return form(None, reset_path(User.objects.get(username="olly")), "Set password", **NEW_PASSWORD)


def _remove_webhook(cast, scene):
    set_webhook(cast.gm, address=WEBHOOK, site="")
    return form(cast.gm, cast.url("settings"), "Remove it")


def _forget_skipped(cast, scene):
    set_webhook(cast.gm, address=WEBHOOK, site="")
    cast.campaign.channels.update(skipped=[{"entries": [1], "problem": "Blocked."}])
    return form(cast.gm, cast.url("settings"), "Got it")


def _remind(cast, scene):
    set_webhook(cast.gm, address=WEBHOOK, site="")
    return form(cast.gm, cast.url("table"), "Remind pat")


def _caught_up(cast, scene):
    cast.campaign.members.update(missed_through=cast.campaign.revision)
    return form(cast.other, cast.url("table"), "Got it")


def _unsubscribe(cast, scene):
    User.objects.update(wants_mail=True)
    return form(None, reverse("unsubscribe", args=[scene["user"], scene["stop"]]), "Stop all mail")


def _invite_to_seat(cast, scene):
    cast.campaign.members.create(name="quinn")
    return form(cast.gm, cast.url("people"), "Make a new link")


def _demote(cast, scene):
    zed = join_campaign(user=User.objects.get(username="zed"), invite=cast.campaign.invites.first())
    set_role(cast.gm, target=zed, is_gm=True)
    return form(cast.gm, cast.url("people"), "Make player")


def _review_import(cast, scene):
    upload = open_page(cast.player, cast.url("import-characters"))
    return upload.press("Preview", pasted="Name,STR\nPip,9\nWat,8").form("Import")


def _revive(cast, scene):
    set_status(cast.player, character=_borin(cast, scene), status="dead")
    return form(cast.player, cast.url("sheet", scene["borin"]), "Bring back")


def _dismiss(cast, scene):
    decline_roll(cast.gm, roll=_jump(cast, scene, "pending"))
    return form(cast.player, cast.url("table"), "Got it")


def _roll_again(cast, scene):
    void_roll(cast.gm, roll=_jump(cast, scene, "rolled"), reason="Cocked")
    return form(cast.gm, cast.url("jump", scene["rolled"]), "Roll again")


def _finish(cast, scene):
    sheet = roll_up_character(cast.player, RollUpAsk(name="Pip")).character.get_absolute_url()
    return form(
        cast.player, sheet, "Save, with the usual rolls", character_class="Thief", hit_points="d4"
    )


def _undo_skip(cast, scene):
    call = cast.campaign.roll_calls.get(ref=scene["call"])
    calls.end_call(cast.player, call=call, character=_borin(cast, scene))
    return form(cast.player, call.get_absolute_url(), "Undo the skip of Borin")


def _reveal_jump(cast, scene):
    jump = cast.roll(by=cast.gm, secret=True)
    return form(cast.gm, jump.get_absolute_url(), "Reveal to the players")


def _bring_back(cast, scene):
    update_obstacle(cast.gm, obstacle=(pit := cast.obstacle()), closed=True)
    return form(cast.gm, pit.get_absolute_url(), "Bring back")


def _reveal_call(cast, scene):
    calls.roll_for_the_rest(cast.gm, call=(call := cast.call(cast.ann, blind=True)))
    return form(cast.gm, call.get_absolute_url(), "Reveal the results")


def _at(route, things, who, button, /, **typed):
    """A form on a page of the campaign."""

    def case(cast, scene):
        path = cast.url(route, *(scene[thing] for thing in things.split()))
        return form(getattr(cast, who), path, button, **typed)

    return case


def _add_list(cast, scene):
    page = open_page(cast.player, cast.url("add-list", scene["borin"]))
    return page.press("Preview", text="6 spikes, 30 gp").form("Save to Borin")


def _buy(cast, scene):
    change_count(cast.player, character=_borin(cast, scene), what="gp", by=5)
    page = open_page(cast.player, cast.url("add-list", scene["borin"]))
    return page.press("Preview", text="6 spikes").form("Pay and add")


def _sell(cast, scene):
    path = cast.url("sell", scene["borin"])
    return form(cast.player, path, "Sell", pick=f"{scene['torches']}:2", price="5 sp")


def _undo_removal(cast, scene):
    """The sheet offers this only for a moment, and the scene may be older than that."""
    delete_item(cast.player, character=_borin(cast, scene), ref=scene["item"])
    return form(cast.player, cast.url("sheet", scene["borin"]), "Undo")


def _move(button, **typed):
    def case(cast, scene):
        path, pick = cast.url("move-things", scene["borin"]), f"{scene['torches']}:2"
        return form(cast.player, path, button, pick=pick, **typed)

    return case


def _move_at(cast, scene):
    path = f"{cast.url('move-at', scene['chasm'])}?who={scene['borin']}&way=drop"
    return form(cast.gm, path, "Move")


def _throw(cast, scene):
    path = cast.url("throw", scene["chasm"], scene["borin"])
    return form(cast.player, path, "Throw it", pick=f"{scene['item']}:1")


def _undelete(cast, scene):
    deleting.delete_campaign(cast.gm)
    return form(cast.gm, "/", "Bring back")


def _purge(cast, scene):
    deleting.delete_campaign(cast.gm)
    return form(cast.gm, cast.url("purge-campaign"), "Purge The Deep", name="The Deep")


def _resume_notices(cast, scene):
    Installation.change(is_paused=True)
    return form(UserFactory(is_operator=True), "/", "Turn on Discord and mail")


def _own(route, button, /, **typed):
    return lambda cast, scene: form(cast.stranger, reverse(route), button, **typed)


FORMS = {
    "home": [_own("home", "Start a campaign", name="Mine")],
    "sample": [_own("home", "Add a sample campaign")],
    "import-campaign": [_import_campaign],
    "stop-work": [_stop_work],
    "account": [_own("account", "Save", time_zone="Europe/Paris")],
    "password": [_own("password", "Change password", old_password="correct horse", **NEW_PASSWORD)],
    "tokens": [_own("tokens", "Make a token", name="bot")],
    "revoke-token": [_revoke_token],
    "delete-account": [_own("delete-account", "Delete my account", password="correct horse")],
    "sign-up": [lambda cast, scene: form(None, reverse("sign-up"), "Create account", **NEWCOMER)],
    "setup": [
        lambda cast, scene: form(
            None, reverse("setup", args=[setup_code()]), "Create account", **NEWCOMER
        )
    ],
    "sign-in": [
        lambda cast, scene: form(
            None, reverse("sign-in"), "Sign in", username="pat", password="correct horse"
        )
    ],
    "sign-out": [_own("account", "Sign out")],
    "join": [
        lambda cast, scene: form(None, reverse("join", args=[scene["code"]]), "Join", **NEWCOMER),
        lambda cast, scene: form(cast.stranger, reverse("join", args=[scene["code"]]), "Join"),
    ],
    "reset-password": [_reset],
    "leave": [_at("leave", "", "player", "Leave")],
    "settings": [_at("settings", "", "gm", "Save", flat_gear="on")],
    "start-night": [_at("start-night", "", "gm", "Start it", name="Night 2")],
    "rename-night": [_at("rename-night", "number", "gm", "Save", name="Night 1")],
    "delete-campaign": [_at("delete-campaign", "", "gm", "Delete The Deep", name="The Deep")],
    "undelete-campaign": [_undelete],
    "purge-campaign": [_purge],
    "resume-notices": [_resume_notices],
    "webhook": [_at("webhook", "", "gm", "Save", address=WEBHOOK)],
    "remove-webhook": [_remove_webhook],
    "forget-skipped": [_forget_skipped],
    "remind": [_remind],
    "caught-up": [_caught_up],
    "unsubscribe": [_unsubscribe],
    "share-roll": [_at("roll", "save", "other", "Make a public link")],
    "share-crossing": [_at("recap", "chasm", "other", "Make a public link")],
    "revoke-link": [_at("jump", "rolled", "player", "Revoke the link")],
    "invite": [_at("people", "", "gm", "Make an invite link")],
    "revoke-invite": [_at("people", "", "gm", "Revoke")],
    "invite-to-seat": [_invite_to_seat],
    "promote": [_at("people", "", "gm", "Make co-GM")],
    "demote": [_demote],
    "remove-member": [_at("remove-member", "other", "gm", "Remove")],
    "new-character": [_at("new-character", "", "player", "Add character", name="Pip")],
    "new-creatures": [_at("new-creatures", "", "gm", "Add", name="4 goblins")],
    "review-import": [_review_import],
    "edit-character": [
        _at("edit-character", "borin", "player", "Save", level="+1"),
        _at("edit-character", "cart", "player", "Save", private_notes="Under the seat"),
    ],
    "reveal-character": [
        lambda cast, scene: form(
            cast.gm, cast.add("Lurker", hidden=True).get_absolute_url(), "Reveal to the players"
        )
    ],
    "share-things": [_share_things],
    "pins": [_at("pins", "borin", "player", "Save", rolls="check:strength")],
    "party": [_at("party", "", "gm", "Save", here=None)],
    "arrive": [_arrive],
    "clear-creatures": [_clear_creatures],
    "bring-back-creatures": [_bring_back_creatures],
    "total": [_at("total", "borin", "player", "Save", total="+10")],
    "add-item": [_at("sheet", "borin", "player", "Add", name="3 torches")],
    "quick-edit": [_at("sheet", "borin", "player", "Take off: Plate mail")],
    "item": [_at("item", "borin item", "player", "Save", quantity="+5")],
    "count": [
        _at("sheet", "borin", "player", "Take 1 damage"),
        _at("count", "borin hp", "player", "Damage", amount="7"),
        _at("count", "borin torches", "player", "Apply", amount="+7"),
    ],
    "add-list": [_add_list, _buy],
    "sell": [_sell],
    "move-things": [_move("Move", to="dropped"), _move("Remove")],
    "undo-removal": [_undo_removal],
    "divide": [_at("divide", "cart", "player", "Divide it")],
    "experience": [_at("experience", "", "gm", "Give experience", amount="500")],
    "new-stash": [
        _at("new-stash", "", "player", "Add stash", name="Our room"),
        _at("new-stash", "", "gm", "Add stash", name="A hoard", hidden="on"),
    ],
    "new-animal": [_at("new-animal", "", "player", "Add animal")],
    "delete-item": [_at("item", "borin item", "player", "Remove from the sheet")],
    "ask": [
        _at("ask", "borin", "player", "Ask the GM", gap="7"),
        _at("ask", "borin", "gm", "Roll", gap="7", secret="on"),
    ],
    "ask-at": [_at("ask-at", "borin chasm", "player", "Roll")],
    "retire": [_at("edit-character", "borin", "player", "Retire")],
    "mark-dead": [_at("edit-character", "borin", "player", "Mark as dead")],
    "revive": [_revive],
    "confirm": [_at("table", "", "gm", "Confirm")],
    "rule-on": [_at("jump", "pending", "gm", "Confirm and roll", gap="9")],
    "decline": [_at("decline", "pending", "gm", "Decline")],
    "withdraw": [_at("jump", "pending", "player", "Withdraw")],
    "dismiss": [_dismiss],
    "void": [_at("void", "rolled", "gm", "Void it", reason="Cocked")],
    "correct": [_at("correct", "rolled", "gm", "Correct it", gap="9", reason="Misread")],
    "roll-again": [_roll_again],
    "reveal-jump": [_reveal_jump],
    "new-obstacle": [
        _at("new-obstacle", "", "gm", "Save and show", name="Pit", gap="5"),
        _at("new-obstacle", "", "gm", "Save as a draft", name="Pit", gap="5", depth="20"),
    ],
    "show-obstacle": [_at("obstacle", "draft", "gm", "Show it to the players")],
    "discard-obstacle": [_at("discard-obstacle", "draft", "gm", "Discard it")],
    "move-at": [_move_at],
    "throw": [_throw],
    "end-jump-call": [_at("obstacle", "chasm", "player", "Skip the jump for Borin")],
    "edit-obstacle": [_at("edit-obstacle", "chasm", "gm", "Save", gap="+2")],
    "roll-for": [_at("obstacle", "chasm", "gm", "Roll their jumps")],
    "call-on": [_at("obstacle", "chasm", "gm", "Call on them")],
    "cross-again": [_at("obstacle", "chasm", "gm", "Start the way back")],
    "reveal-gap": [
        lambda cast, scene: form(
            cast.gm, cast.obstacle(hidden=True).get_absolute_url(), "Reveal the gap"
        )
    ],
    "put-away": [
        _at("put-away", "chasm", "gm", "Put it away anyway"),
        lambda cast, scene: form(cast.gm, cast.obstacle().get_absolute_url(), "Put away"),
    ],
    "bring-back": [_bring_back],
    "pick-up": [_at("pick-up", "chasm left", "player", "Pick it up")],
    "dice": [
        _at("table", "", "player", "Roll dice", dice="2d6+1 reaction"),
        _at("rules", "", "gm", "2 in 6", unseen="secret"),
    ],
    "sheet-roll": [
        _at("sheet-roll", "borin", "player", "Roll", offer="wisdom|1d20<=10|"),
        _at("sheet", "borin", "player", "Roll Borin"),
    ],
    "named-rolls": [_at("named-rolls", "borin", "player", "Save the rolls", rolls="Axe: d8")],
    "usual-rolls": [_at("sheet", "borin", "player", "Add the usual rolls")],
    "own-rolls": [_at("own-rolls", "", "gm", "Save", rolls="Morale: /gr 2d6")],
    "finish-character": [_finish],
    "level-up": [_at("level-up", "borin", "player", "Go up a level", hit_points="d8")],
    "undo-skip": [_undo_skip],
    "roll-up": [_at("roll-up", "", "player", "Roll them up")],
    "new-call": [_at("new-call", "", "gm", "Call for the roll", modifier="-2")],
    "answer": [
        _at("table", "", "player", "Roll for Borin"),
        _at("answer", "call borin", "player", "Roll", thrown="17"),
    ],
    "skip": [_at("call", "call", "player", "Skip Borin")],
    "reveal-call": [_reveal_call],
    "end-call": [_at("call", "call", "gm", "End the call")],
    "roll-for-the-rest": [_at("call", "call", "gm", "Roll for the rest")],
    "start-clock": [_start_clock],
    "put-clock-away": [_at("table", "", "gm", "Put the clock away")],
    "next-turn": [_at("table", "", "gm", "Next turn")],
    "take-back": [_at("table", "", "gm", "Take back 1 turn")],
    "pass-turns": [_at("pass-turns", "", "gm", "Pass the turns", turns="6")],
    "pass-days": [_at("pass-days", "", "gm", "Begin the day", rest="on")],
    "wandering": [_at("wandering", "", "gm", "Save", every="3")],
    "new-timer": [
        _at("new-timer", "", "player", "Set it", label="Bless", turns="6"),
        _at("new-timer", "", "gm", "Set it", label="Guards", turns="6", hidden="on"),
    ],
    "end-timer": [_at("table", "", "player", "End: Borin's spell")],
    "light": [_at("sheet", "borin", "player", "Light: Torch")],
    "put-out": [_at("sheet", "borin", "player", "Put out: Borin's torch")],
    "dismiss-alerts": [_dismiss_alerts],
    "relight": [_relight],
    "workshop": [_at("workshop", "", "gm", "Save as a new version", name="Springheel")],
}


@dataclass(frozen=True)
class Call:
    who: str
    status: int
    body: object = None

    def body_in(self, scene):
        return self.body(scene) if callable(self.body) else self.body or {}


CALLS = {
    "api:add_character": Call("player", 201, {"name": "Pip"}),
    "api:change_character": Call("player", 200, {"strength": 18}),
    "api:add_item": Call("player", 201, {"name": "Torch"}),
    "api:change_item": Call("player", 200, {"quantity": 3}),
    "api:use_item": Call("player", 200),
    "api:light_item": Call("player", 200),
    "api:advance_clock": Call("gm", 200, {"turns": 3}),
    "api:undo_step": Call("gm", 200),
    "api:start_timer": Call("player", 201, {"label": "Bless", "turns": 6}),
    "api:change_light": Call("player", 200, {"running": False}),
    "api:end_timer": Call("player", 200),
    "api:remove_item": Call("player", 200),
    "api:reveal_character": Call("gm", 200),
    "api:transfer": Call(
        "player", 200, lambda s: {"from": s["cart"], "to": s["borin"], "coins": {"gp": 5}}
    ),
    "api:divide": Call("player", 200, lambda scene: {"shares": {scene["borin"]: "1"}}),
    "api:buy": Call("player", 200, {"items": [{"name": "Torch", "price": 0}]}),
    "api:sell": Call("player", 200, lambda scene: {"items": {scene["torches"]: 1}, "price": 3}),
    "api:award_experience": Call("gm", 200, lambda s: {"characters": [s["borin"]], "each": 5}),
    "api:request_jump": Call(
        "player", 201, lambda scene: {"character": scene["borin"], "kind": "running", "gap": 5}
    ),
    "api:confirm_jump": Call("gm", 200),
    "api:decline_jump": Call("gm", 200),
    "api:withdraw_jump": Call("player", 200),
    "api:void_jump": Call("gm", 200, {"reason": "Cocked"}),
    "api:make_roll": Call("player", 201, {"dice": "2d6>=7"}),
    "api:void_roll": Call("gm", 200, {"reason": "Cocked"}),
    "api:make_call": Call("gm", 201, lambda s: {"characters": [s["borin"]], "named": "borin"}),
    "api:answer_call": Call("player", 200),
    "api:add_obstacle": Call("gm", 201, {"name": "Pit", "gap": 5}),
    "api:show_obstacle": Call("gm", 200),
    "api:move_characters": Call("gm", 200, lambda s: {"characters": [s["borin"]], "place": "far"}),
    "api:throw_gear": Call(
        "player", 200, lambda s: {"character": s["borin"], "items": {s["torches"]: 1}}
    ),
    "api:call_on_characters": Call("gm", 200, lambda scene: {"characters": [scene["borin"]]}),
    "api:roll_for_characters": Call("gm", 200, lambda scene: {"characters": [scene["borin"]]}),
}
