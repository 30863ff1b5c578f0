from django.urls import URLPattern, URLResolver, include, path

from jumps.views import asking, calls, dice, jump, links, moving, obstacles, rolls, rules

on_a_jump = [
    path("", jump.jump, name="jump"),
    path("confirm/", rolls.confirm, name="confirm"),
    path("ruling/", jump.confirm_with_ruling, name="rule-on"),
    path("decline/", rolls.decline, name="decline"),
    path("withdraw/", rolls.withdraw, name="withdraw"),
    path("dismiss/", rolls.dismiss, name="dismiss"),
    path("void/", rolls.void, name="void"),
    path("correct/", jump.correct, name="correct"),
    path("again/", rolls.roll_again, name="roll-again"),
    path("reveal/", rolls.reveal, name="reveal-jump"),
    path("share/", links.share_roll, name="share-roll"),
]

at_an_obstacle = [
    path("", obstacles.board, name="obstacle"),
    path("edit/", obstacles.edit, name="edit-obstacle"),
    path("roll/", obstacles.roll, name="roll-for"),
    path("call/", obstacles.call, name="call-on"),
    path("again/", obstacles.cross_again, name="cross-again"),
    path("reveal/", obstacles.reveal, name="reveal-gap"),
    path("call/<ref:character_ref>/end/", obstacles.end_call, name="end-jump-call"),
    path("show/", obstacles.show, name="show-obstacle"),
    path("discard/", obstacles.discard, name="discard-obstacle"),
    path("put-away/", obstacles.put_away, name="put-away"),
    path("bring-back/", obstacles.bring_back, name="bring-back"),
    path("recap/", obstacles.recap, name="recap"),
    path("recap/<id:crossing>/", obstacles.recap, name="recap-of"),
    path("recap/<id:crossing>/share/", links.share_crossing, name="share-crossing"),
    path("move/", moving.move, name="move-at"),
    path("throw/<ref:character_ref>/", moving.throw, name="throw"),
    path("drop/<ref:character_ref>/", moving.drop, name="drop-at"),
    path("left/<ref:item_ref>/", moving.pick_up, name="pick-up"),
]

on_a_call = [
    path("", calls.board, name="call"),
    path("roll/", calls.roll_for_the_rest, name="roll-for-the-rest"),
    path("end/", calls.end, name="end-call"),
    path("reveal/", calls.reveal, name="reveal-call"),
    path("<ref:character_ref>/", calls.answer, name="answer"),
    path("<ref:character_ref>/skip/", calls.skip, name="skip"),
]

for_a_character = [
    path("roll/", dice.from_the_sheet, name="sheet-roll"),
    path("jump/", asking.ask, name="ask"),
    path("jump/<ref:obstacle_ref>/", asking.ask, name="ask-at"),
]

in_a_campaign: list[URLPattern | URLResolver] = [
    path("characters/<ref:ref>/", include(for_a_character)),
    path("jumps/<ref:ref>/", include(on_a_jump)),
    path("characters/roll-up/", dice.roll_up, name="roll-up"),
    path("dice/", dice.box, name="dice"),
    path("dice/hint/", dice.hint, name="dice-hint"),
    path("rolls/<ref:ref>/", dice.roll, name="roll"),
    path("calls/new/", calls.new, name="new-call"),
    path("calls/<ref:ref>/", include(on_a_call)),
    path("obstacles/", obstacles.listing, name="obstacles"),
    path("obstacles/new/", obstacles.new, name="new-obstacle"),
    path("obstacles/<ref:ref>/", include(at_an_obstacle)),
    path("links/", links.listing, name="public-links"),
    path("links/<id:link_id>/revoke/", links.revoke, name="revoke-link"),
    path("rules/", rules.rules, name="rules"),
    path("rules/<id:number>/", rules.rules, name="rule-version"),
    path("rules/<id:number>.toml", rules.download, name="download-rule"),
    path("rules/workshop/", rules.workshop, name="workshop"),
    path("rules/compare/", rules.compare, name="compare"),
]

urlpatterns = [path("campaigns/<id:campaign_id>/", include(in_a_campaign))]
