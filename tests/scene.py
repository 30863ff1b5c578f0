"""A campaign with one of everything, and every route with who may use it."""

from dataclasses import dataclass

from django.urls import URLResolver, get_resolver, reverse

from campaign.accounts.services import create_account, make_token, setup_code
from campaign.accounts.views import reset_path
from campaign.campaigns.services import change_settings
from campaign.gear.removing import delete_item
from campaign.gear.services import add_item, split_stack
from campaign.people.services import make_invite
from campaign.sheets.services import update_character
from campaign.sheets.sheet import NamedRoll
from campaign.treasure.coins import coins
from farledge.notifications import unsubscribing
from jumps.clock import timers
from jumps.clock.lookups import clock_of
from jumps.clock.services import pass_turns
from jumps.obstacles import moving
from jumps.obstacles.services import call_on
from jumps.sharing.services import share_roll
from tests.factories import item, plate

ANYONE, SIGNED_IN, MEMBER, KEEPER, GM, NOBODY, REQUESTER = range(7)

# A route's name, who may use it, its method, and which of the scene's things it names.
ROUTES = """
work SIGNED_IN GET | stop-work SIGNED_IN POST
download-backup NOBODY GET | resume-notices NOBODY POST
undelete-campaign GM POST id | purge-campaign GM GET id
home SIGNED_IN GET | news SIGNED_IN GET | sample SIGNED_IN POST | import-campaign SIGNED_IN GET
account SIGNED_IN GET | password SIGNED_IN GET | tokens SIGNED_IN GET | delete-account SIGNED_IN GET
revoke-token NOBODY POST token | reset-link NOBODY GET | sign-up NOBODY GET | setup ANYONE GET setup
sign-in ANYONE GET | sign-out SIGNED_IN POST | join ANYONE GET code | live ANYONE GET
reset-password ANYONE GET uid reset | unsubscribe ANYONE GET user stop | shared ANYONE GET public
test-webhook GM POST id | forget-skipped GM POST id | remind GM POST id player
own-sheet MEMBER GET id
caught-up MEMBER POST id | night MEMBER GET id number | public-links MEMBER GET id
share-roll MEMBER POST id save | share-crossing MEMBER POST id chasm number
revoke-link KEEPER POST id link
table MEMBER GET id | campaign-news MEMBER GET id | people MEMBER GET id | leave MEMBER GET id
settings GM GET id | start-night GM GET id | delete-campaign GM GET id | export GM GET id
webhook GM GET id | remove-webhook GM POST id | invite GM POST id | revoke-invite GM POST id invite
invite-to-seat GM POST id other | promote GM POST id other | demote GM POST id other
remove-member GM GET id other
new-character MEMBER GET id | new-creatures GM GET id | import-characters MEMBER GET id
read-import-again MEMBER POST id
review-import MEMBER POST id | sheet MEMBER GET id borin | download-character MEMBER GET id borin
edit-character KEEPER GET id borin | reveal-character GM POST id borin
share-things KEEPER POST id borin | pins KEEPER GET id borin | arrive KEEPER POST id borin
older-rolls MEMBER GET id | treasure MEMBER GET id
clear-creatures GM POST id | bring-back-creatures GM POST id
total KEEPER GET id borin | add-item KEEPER GET id borin | quick-edit KEEPER POST id borin
item KEEPER GET id borin item | delete-item KEEPER POST id borin item | ask KEEPER GET id borin
ask-at KEEPER GET id borin chasm | retire KEEPER POST id borin | mark-dead KEEPER POST id borin
revive KEEPER POST id borin | count KEEPER GET id borin hp | add-list KEEPER GET id borin
sell KEEPER GET id borin
move-things KEEPER GET id borin | divide KEEPER GET id cart
undo-removal KEEPER POST id borin removal | party MEMBER GET id | experience GM GET id
new-stash MEMBER GET id | new-animal MEMBER GET id | item-names MEMBER GET id
jump MEMBER GET id rolled | confirm GM POST id pending | rule-on GM GET id pending
decline GM GET id pending | withdraw KEEPER POST id pending | void GM GET id rolled
dismiss REQUESTER POST id pending
correct GM GET id rolled | roll-again GM POST id rolled | reveal-jump GM POST id rolled
obstacles MEMBER GET id | new-obstacle GM GET id | obstacle MEMBER GET id chasm
edit-obstacle GM GET id chasm | roll-for GM POST id chasm | call-on GM POST id chasm
cross-again GM POST id chasm | reveal-gap GM POST id chasm | put-away GM GET id chasm
show-obstacle GM POST id chasm | discard-obstacle GM GET id chasm | move-at GM GET id chasm
throw KEEPER GET id chasm borin | end-jump-call KEEPER POST id chasm borin
recap MEMBER GET id chasm | recap-of MEMBER GET id chasm number
bring-back GM POST id chasm | pick-up MEMBER GET id chasm left
dice MEMBER GET id | dice-hint MEMBER GET id | roll MEMBER GET id save | roll-up MEMBER GET id
sheet-roll KEEPER GET id borin | new-call GM GET id | call MEMBER GET id call
answer KEEPER GET id call borin | skip KEEPER POST id call borin | end-call GM POST id call
roll-for-the-rest GM POST id call | reveal-call GM POST id call
undo-skip KEEPER POST id call borin | own-rolls GM GET id | finish-character KEEPER GET id borin
level-up KEEPER GET id borin
named-rolls KEEPER GET id borin | usual-rolls KEEPER POST id borin
start-clock GM POST id | put-clock-away GM POST id | next-turn GM POST id | take-back GM POST id
pass-turns GM GET id | pass-days GM GET id | wandering GM GET id | new-timer MEMBER GET id
light KEEPER POST id borin torches | put-out KEEPER POST id torch | relight KEEPER POST id torch
end-timer KEEPER POST id spell | dismiss-alerts GM POST id
history MEMBER GET id | entry MEMBER GET id number | audit GM GET id | fairness MEMBER GET id
nights MEMBER GET id | rename-night GM GET id number | receipts MEMBER GET id | verify MEMBER GET id
history-csv MEMBER GET id | history-jsonl MEMBER GET id
rules MEMBER GET id | rule-version MEMBER GET id number | download-rule MEMBER GET id number
workshop GM GET id | compare MEMBER GET id
api:openapi-json ANYONE GET | api:openapi-view ANYONE GET | api:api-root ANYONE GET
api:list_campaigns SIGNED_IN GET | api:read_history MEMBER GET id
api:list_characters MEMBER GET id | api:add_character MEMBER POST id
api:get_character MEMBER GET id borin | api:change_character KEEPER PATCH id borin
api:add_item KEEPER POST id borin | api:change_item KEEPER PATCH id borin item
api:use_item KEEPER POST id borin item
api:remove_item KEEPER DELETE id borin item | api:get_odds MEMBER GET id borin
api:reveal_character GM POST id hoard | api:get_party MEMBER GET id | api:transfer KEEPER POST id
api:buy KEEPER POST id borin | api:sell KEEPER POST id borin
api:divide KEEPER POST id cart | api:award_experience GM POST id
api:request_jump KEEPER POST id | api:list_jumps MEMBER GET id | api:get_jump MEMBER GET id rolled
api:confirm_jump GM POST id pending | api:decline_jump GM POST id pending
api:withdraw_jump KEEPER POST id pending | api:void_jump GM POST id rolled
api:get_chance MEMBER GET id | api:make_roll MEMBER POST id | api:list_rolls MEMBER GET id
api:get_roll MEMBER GET id save | api:void_roll GM POST id save
api:make_call GM POST id | api:get_call MEMBER GET id call | api:answer_call MEMBER POST id call
api:list_obstacles MEMBER GET id | api:add_obstacle GM POST id
api:get_obstacle MEMBER GET id chasm | api:call_on_characters GM POST id chasm
api:roll_for_characters GM POST id chasm | api:show_obstacle GM POST id draft
api:move_characters GM POST id chasm | api:throw_gear KEEPER POST id chasm
api:get_clock MEMBER GET id | api:advance_clock GM POST id | api:undo_step GM POST id
api:light_item KEEPER POST id borin torches | api:start_timer MEMBER POST id
api:change_light KEEPER PATCH id torch | api:end_timer KEEPER DELETE id spell
"""


@dataclass(frozen=True)
class Route:
    name: str
    who: int
    method: str
    things: tuple[str, ...]

    @property
    def is_api(self):
        return self.name.startswith("api:") and self.who != ANYONE

    def path(self, scene):
        return reverse(self.name, args=[scene[thing] for thing in self.things])


EXPECTED = [
    Route(name, globals()[who], method, tuple(things))
    for name, who, method, *things in map(str.split, ROUTES.strip().replace("|", "\n").splitlines())
]


def route_names(patterns=None, prefix=""):
    for pattern in patterns or get_resolver().url_patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else prefix
            yield from route_names(pattern.url_patterns, inner)
        else:
            yield f"{prefix}{pattern.name}"


def set_scene(cast, name="Borin"):
    change_settings(cast.gm, typed_dice=True, allows_links=True)
    borin = cast.add(
        name,
        plate(),
        item(f"{name}'s pack", 5, item("Loot", 40)),
        rolls=(NamedRoll(name, "d%<=25"),),
        hp=9,
        max_hp=12,
    )
    cart = cast.stash(f"{name}'s cart", coins("gp", 400), by=cast.player)
    hoard = cast.stash(f"{name}'s hoard", coins("gp", 4000), hidden=True)
    torches = add_item(cast.player, character=borin, item=item("Torch", 0, quantity=6))
    split_stack(cast.player, character=borin, ref=torches.ref, quantity=2)
    litter = add_item(cast.player, character=borin, item=item("Litter", 0))
    delete_item(cast.player, character=borin, ref=litter.ref)
    chasm = cast.obstacle(10, f"{name}'s chasm", description=f"{name} sees water.", depth=30)
    draft = cast.obstacle(name=f"{name}'s trap", draft=True, gm_notes=name)
    pack = borin.items.get(container=True)
    rolled = cast.roll(borin, obstacle=chasm, drops={pack.ref: 1}, note=name)
    moving.move_people(cast.gm, obstacle=chasm, characters=[borin], place="near", how=name)
    update_character(cast.gm, character=borin, hp=9)
    call_on(cast.gm, obstacle=chasm, characters=[borin])
    rope = add_item(cast.player, character=borin, item=item("Rope", 7.5))
    invite = make_invite(cast.gm, days=1)
    make_token(user=(outsider := create_account(username="zed", password="x")), name="bot")
    *_, uid, reset, _ = reset_path(outsider).split("/")
    *_, user, stop, _ = unsubscribing.path_for(outsider).split("/")
    link = share_roll(cast.player, roll=rolled)
    timers.light(cast.player, character=borin, ref=torches.ref)
    timers.start_timer(cast.player, label=f"{name}'s spell", turns=9)
    pass_turns(cast.gm)
    torch, spell = clock_of(cast.campaign).timers
    return {
        "id": cast.gm.campaign_id,
        "borin": borin.ref,
        "item": rope.ref,
        "torches": torches.ref,
        "torch": torch.ref,
        "spell": spell.ref,
        "hp": "hp",
        "removal": borin.removals.get().ref,
        "cart": cart.ref,
        "hoard": hoard.ref,
        "left": pack.ref,
        "chasm": chasm.ref,
        "draft": draft.ref,
        "rolled": rolled.ref,
        "pending": cast.ask(note=name).ref,
        "save": cast.throw(borin, check="save", note=name).ref,
        "call": cast.call(borin, note=name).ref,
        "other": cast.other.ref,
        "player": cast.player.ref,
        "link": link.pk,
        "public": link.code,
        "user": user,
        "stop": stop,
        "invite": invite.pk,
        "code": invite.code,
        "token": outsider.tokens.get().pk,
        "setup": setup_code(),
        "uid": uid,
        "reset": reset,
        "number": 1,
    }
