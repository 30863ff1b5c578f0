from django.urls import URLPattern, URLResolver, include, path

from jumps.clock import views as clock_views
from jumps.dice import views as dice_views
from jumps.jump import views as jump_views
from jumps.obstacles import views as obstacle_views
from jumps.rolls import views as roll_views
from jumps.rules import views as rule_views
from jumps.sharing import views as sharing_views

on_a_jump = [
    path("", jump_views.jump, name="jump"),
    path("confirm/", roll_views.confirm, name="confirm"),
    path("ruling/", jump_views.confirm_with_ruling, name="rule-on"),
    path("decline/", roll_views.decline, name="decline"),
    path("withdraw/", roll_views.withdraw, name="withdraw"),
    path("dismiss/", roll_views.dismiss, name="dismiss"),
    path("void/", roll_views.void, name="void"),
    path("correct/", jump_views.correct, name="correct"),
    path("again/", roll_views.roll_again, name="roll-again"),
    path("reveal/", roll_views.reveal, name="reveal-jump"),
    path("share/", sharing_views.share_roll, name="share-roll"),
]

at_an_obstacle = [
    path("", obstacle_views.board, name="obstacle"),
    path("edit/", obstacle_views.edit, name="edit-obstacle"),
    path("roll/", obstacle_views.roll_for, name="roll-for"),
    path("call/", obstacle_views.call_on_them, name="call-on"),
    path("again/", obstacle_views.cross_again, name="cross-again"),
    path("reveal/", obstacle_views.reveal, name="reveal-gap"),
    path("call/<ref:character_ref>/end/", obstacle_views.end_call, name="end-jump-call"),
    path("show/", obstacle_views.show, name="show-obstacle"),
    path("discard/", obstacle_views.discard, name="discard-obstacle"),
    path("put-away/", obstacle_views.put_away, name="put-away"),
    path("bring-back/", obstacle_views.bring_back, name="bring-back"),
    path("recap/", obstacle_views.recap, name="recap"),
    path("recap/<id:crossing>/", obstacle_views.recap, name="recap-of"),
    path("recap/<id:crossing>/share/", sharing_views.share_crossing, name="share-crossing"),
    path("move/", obstacle_views.move, name="move-at"),
    path("throw/<ref:character_ref>/", obstacle_views.throw, name="throw"),
    path("left/<ref:item_ref>/", obstacle_views.pick_up, name="pick-up"),
]

on_a_call = [
    path("", dice_views.call_page, name="call"),
    path("roll/", dice_views.roll_for_the_rest, name="roll-for-the-rest"),
    path("end/", dice_views.end_call, name="end-call"),
    path("reveal/", dice_views.reveal_call, name="reveal-call"),
    path("<ref:character_ref>/", dice_views.answer, name="answer"),
    path("<ref:character_ref>/skip/", dice_views.skip, name="skip"),
    path("<ref:character_ref>/undo/", dice_views.undo_skip, name="undo-skip"),
]

on_the_clock = [
    path("start/", clock_views.show, {"shown": True}, name="start-clock"),
    path("put-away/", clock_views.show, {"shown": False}, name="put-clock-away"),
    path("next/", clock_views.next_turn, name="next-turn"),
    path("turns/", clock_views.turns, name="pass-turns"),
    path("days/", clock_views.days, name="pass-days"),
    path("take-back/", clock_views.take_back, name="take-back"),
    path("got-it/", clock_views.dismiss_alerts, name="dismiss-alerts"),
    path("wandering/", clock_views.wandering, name="wandering"),
    path("timers/new/", clock_views.new_timer, name="new-timer"),
    path("timers/<ref:ref>/end/", clock_views.end_timer, name="end-timer"),
    path("timers/<ref:ref>/put-out/", clock_views.set_burning, {"burning": False}, name="put-out"),
    path("timers/<ref:ref>/relight/", clock_views.set_burning, {"burning": True}, name="relight"),
]

for_a_character = [
    path("roll/", dice_views.from_the_sheet, name="sheet-roll"),
    path("items/<ref:item_ref>/light/", clock_views.light, name="light"),
    path("finish/", dice_views.finish, name="finish-character"),
    path("level/", dice_views.level_up, name="level-up"),
    path("jump/", jump_views.ask, name="ask"),
    path("jump/<ref:obstacle_ref>/", jump_views.ask, name="ask-at"),
]

in_a_campaign: list[URLPattern | URLResolver] = [
    path("characters/<ref:ref>/", include(for_a_character)),
    path("jumps/<ref:ref>/", include(on_a_jump)),
    path("characters/creatures/", dice_views.new_creatures, name="new-creatures"),
    path("characters/roll-up/", dice_views.roll_up, name="roll-up"),
    path("dice/", dice_views.box, name="dice"),
    path("dice/hint/", dice_views.hint, name="dice-hint"),
    path("dice/named/", dice_views.own_rolls, name="own-rolls"),
    path("rolls/<ref:ref>/", dice_views.roll, name="roll"),
    path("calls/new/", dice_views.new_call, name="new-call"),
    path("calls/<ref:ref>/", include(on_a_call)),
    path("clock/", include(on_the_clock)),
    path("obstacles/", obstacle_views.listing, name="obstacles"),
    path("obstacles/new/", obstacle_views.new, name="new-obstacle"),
    path("obstacles/<ref:ref>/", include(at_an_obstacle)),
    path("links/", sharing_views.listing, name="public-links"),
    path("links/<id:link_id>/revoke/", sharing_views.revoke, name="revoke-link"),
    path("rules/", rule_views.rules, name="rules"),
    path("rules/<id:number>/", rule_views.rules, name="rule-version"),
    path("rules/<id:number>.toml", rule_views.download, name="download-rule"),
    path("rules/workshop/", rule_views.workshop, name="workshop"),
    path("rules/compare/", rule_views.compare, name="compare"),
]

urlpatterns = [path("campaigns/<id:campaign_id>/", include(in_a_campaign))]
