from campaign.treasure.coins import coins
from tests.cast import fresh, text_of
from tests.clock import later
from tests.pages import open_page


def tap(cast, who, path, label, here=None):
    form = open_page(who, path).form(label)
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{here or path}"}
    return lambda: form.post(headers=headers)


def test_an_action_is_answered_with_its_page_and_a_repeat_acts_once(cast):
    borin = cast.add("Borin", hp=9, max_hp=12)
    damage = tap(cast, cast.player, borin.get_absolute_url(), "Take 1 damage")
    for answer in (damage(), damage()):
        assert (answer.status_code, answer["Cache-Control"]) == (200, "no-store")
        assert 'data-tally="8"' in text_of(answer)
    assert fresh(borin).hp == 8


def test_a_refusal_is_told_once_in_the_same_answer(cast):
    cast.add("Borin", coins("gp", 1))
    board = cast.obstacle().get_absolute_url()
    form = open_page(cast.gm, board).form("Call on them").filled(who=None)
    headers = {"HX-Request": "true", "HX-Current-URL": f"http://testserver{board}"}
    assert "Choose at least one character." in text_of(form.post(headers=headers))
    assert open_page(form.client, board).notices == []


def test_an_action_that_leads_elsewhere_moves_the_browser(cast):
    cast.ask()
    answer = tap(cast, cast.gm, cast.url("table"), "Confirm", here=cast.url("party"))()
    assert (answer["HX-Redirect"], answer.content) == (cast.url("table"), b"")


def test_what_was_missed_goes_away_however_long_its_page_was_open(cast):
    cast.roll(obstacle=cast.obstacle())
    with later(hours=2):
        got_it = tap(cast, cast.other, cast.url("table"), "Got it")
    with later(hours=4):
        assert '<div id="missed" hx-swap-oob="true"></div>' in text_of(got_it())
