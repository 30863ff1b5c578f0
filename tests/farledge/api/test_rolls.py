import pytest

from tests.cast import bot_for


def test_any_dice_are_rolled_listed_and_voided(cast):
    player, gm = bot_for(cast.player), bot_for(cast.gm)
    made = player("rolls", {"dice": "4d6kh3>=15 for Strength", "client_seed": "mine"})
    roll = made.json()
    kept = [die["face"] for die in roll["dice"] if die["kept"]]
    assert (made.status_code, len(roll["dice"]), len(kept), roll["total"]) == (201, 4, 3, sum(kept))
    assert (roll["success"], roll["chance"]) == (sum(kept) >= 15, "25/108")
    assert (roll["label"], roll["character"], roll["status"]) == ("for Strength", None, "rolled")
    plain = player("rolls", {"dice": "100d100"}).json()
    assert (plain["success"], plain["chance"], len(plain["dice"])) == (None, None, 100)
    assert player("rolls").json()["items"] == [plain, roll]
    assert player(f"rolls?before={plain['id']}").json()["items"] == [roll]
    assert gm(f"rolls/{roll['id']}/void", {}).status_code == 422
    voids = [gm(f"rolls/{roll['id']}/void", {"reason": "Cocked"}) for _ in range(2)]
    assert [(v.status_code, v.json()["status"]) for v in voids] == [(200, "void"), (409, "void")]


def test_the_sheet_takes_scores_and_named_rolls_and_rolls_them(cast):
    player, ann = bot_for(cast.player), cast.ann.ref
    change = {"wisdom": 13, "rolls": [{"name": "Open locks", "dice": "d%<=25"}]}
    assert player(f"characters/{ann}", change, "PATCH").json()["sheet"].items() >= change.items()
    asked = ({"check": "Wisdom", "modifier": 2}, {"named": "Open locks"})
    assert [player("rolls", {"character": ann, **each}).json()["chance"] for each in asked] == [
        "3/4",
        "1/4",
    ]
    assert bot_for(cast.other)("rolls", {"character": ann, "check": "save"}).status_code == 403


def test_secret_is_blind_for_a_player_and_hidden_for_a_gm(cast):
    player, gm = bot_for(cast.player), bot_for(cast.gm)
    blind, secret = (who("rolls", {"dice": "d6<=2", "secret": True}).json() for who in (player, gm))
    assert (blind["total"], blind["dice"], blind["success"], blind["chance"]) == (
        None,
        [],
        None,
        "1/3",
    )
    assert gm(f"rolls/{blind['id']}").json()["total"] in range(1, 7)
    assert player(f"rolls/{secret['id']}").status_code == 404
    assert player("rolls").json()["items"] == [blind]


def test_a_retry_with_another_random_value_is_still_a_repeat(cast):
    player, key = bot_for(cast.player), {"Idempotency-Key": "k"}
    first, again = (player("rolls", {"dice": "d20", "client_seed": s}, **key) for s in "ab")
    assert (again.status_code, again.json()) == (201, first.json())
    assert player("rolls", {"dice": "d6"}, **key).status_code == 422


@pytest.mark.parametrize(
    ("path", "body", "detail"),
    [
        ("rolls", {}, "Give one thing to roll"),
        ("rolls", {"dice": "d6", "check": "save"}, "Give one thing to roll"),
        ("rolls", {"check": "save"}, "it needs a character"),
        ("rolls", {"check": "luck"}, "check: This should be 'save', 'strength'"),
        ("rolls", {"dice": "2d"}, "the number of sides is missing"),
        ("rolls", {"dice": "d6", "modifier": 101}, "from -100 to 100"),
        ("chance?dice=2d6", None, "Give a target"),
        ("chance?dice=11d100>9", None, "up to 600 sides"),
    ],
)
def test_bad_input_names_its_cause(cast, path, body, detail):
    response = bot_for(cast.player)(path, body)
    assert (response.status_code, detail in response.json()["detail"]) == (422, True)


def test_the_chance_of_any_dice(cast):
    assert bot_for(cast.player)("chance?dice=2d20kl1%2B2>=12").json() == {"chance": "121/400"}
