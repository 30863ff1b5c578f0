import hypothesis
import pytest
import schemathesis
from django.core.signals import request_finished, request_started
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections
from django.test import Client
from schemathesis.checks import not_a_server_error

from campaign.accounts.services import make_token
from campaign.models import ApiToken
from campaign.sheets.services import update_character
from farledge.api import jumps as jump_routes
from farledge.api.urls import api
from tests.cast import client_for
from tests.scene import set_scene


class Bot:
    def __init__(self, member):
        self.token = make_token(user=member.user, name="bot")
        self.client = Client(headers={"Authorization": f"Bearer {self.token}"})
        self.root = f"/api/v1/campaigns/{member.campaign_id}"

    def __call__(self, line, body="", status=200, **options):
        method, path = line.split()
        send = getattr(self.client, method.lower())
        carrying = {} if method == "GET" else {"data": body, "content_type": "application/json"}
        response = send(path if "://" in path else self.root + path, **carrying, **options)
        assert response.status_code == status, response.content
        return response.json()


@pytest.fixture
def gm(cast):
    return Bot(cast.gm)


@pytest.fixture
def player(cast):
    return Bot(cast.player)


def asking(cast, **fields):
    return {"character": cast.ann.ref, "kind": "standing", "gap": 7, **fields}


def test_mistakes_are_answered_in_words(cast, gm, player):
    assert "takes GET" in player("PUT /history", status=405)["detail"]
    assert "an id" in player("POST /jumps", asking(cast, character="Ann"), 422)["detail"]
    assert "no spaces" in player("POST /jumps", asking(cast, client_seed="a b"), 422)["detail"]
    assert "reason" in gm(f"POST /jumps/{cast.roll().ref}/void", status=422)["detail"]


def test_strength_may_be_written_with_its_percentile(cast, player):
    sheet = player(f"PATCH /characters/{cast.ann.ref}", {"strength": "18/76"})["sheet"]
    assert (sheet["strength"], sheet["exceptional"]) == (18, 76)
    assert (
        "exceptional" not in player(f"PATCH /characters/{cast.ann.ref}", {"strength": 9})["sheet"]
    )


def test_a_whole_jump(cast, gm, player):
    (ann,) = player("GET /characters")["items"]
    assert (ann["name"], ann["owner"], ann["load"]) == ("Ann", "pat", "0")
    jump = player("POST /jumps", asking(cast, client_seed="abc"), 201)
    assert jump["odds"] == {
        "name": "Ann",
        "load": "0",
        "can_jump": True,
        "distances": dict.fromkeys("5678", "1/4"),
        "cleared": "1/2",
        "caught": "7/80",
        "fell": "33/80",
    }
    assert "outcome" not in jump
    player("POST /jumps", asking(cast), 409)
    assert [each["id"] for each in gm("GET /jumps?status=pending")["items"]] == [jump["id"]]
    rolled = gm(f"POST /jumps/{jump['id']}/confirm")
    assert rolled["dice"][0] == {
        "sides": 4,
        "face": int(rolled["distance"]) - 4,
        "purpose": "distance",
    }
    assert gm(f"POST /jumps/{jump['id']}/confirm", status=409)["dice"] == rolled["dice"]
    gm(f"POST /jumps/{jump['id']}/void", {}, 422)
    assert gm(f"POST /jumps/{jump['id']}/void", {"reason": "Oops"})["status"] == "void"


def test_changed_odds_need_the_revision_sent_back(cast, gm, player):
    path = f"POST /jumps/{player('POST /jumps', asking(cast), 201)['id']}/confirm"
    update_character(cast.player, character=cast.ann, strength=18)
    stopped = gm(path, status=409)
    assert (stopped["status"], stopped["odds"]["cleared"]) == ("pending", "1")
    assert gm(path, {"revision": stopped["revision"]})["outcome"] == "cleared"


def test_a_retry_never_asks_twice(cast, gm, player):
    key = {"headers": {"Idempotency-Key": "k1"}}
    first = player("POST /jumps", asking(cast), 201, **key)
    gm(f"POST /jumps/{first['id']}/confirm")
    assert player("POST /jumps", asking(cast), 201, **key)["id"] == first["id"]
    player("POST /jumps", asking(cast, gap=3), 422, **key)
    assert len(cast.events("jump.requested")) == 1


def test_only_a_gm_asks_in_secret(cast, gm, player):
    player("POST /jumps", asking(cast, secret=True), 403)
    player(f"GET /jumps/{gm('POST /jumps', asking(cast, secret=True), 201)['id']}", status=404)
    assert player("GET /jumps") == {"items": [], "next": None}


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"gap": "wide"}, "gap: “wide” is not a distance"),
        ({"gap": None}, "either a gap"),
        ({"kind": "high"}, "no high jump"),
        ({"gpa": 1}, "gpa: This key is not known"),
        ({"note": "\0"}, "control character"),
    ],
)
def test_bad_input_names_the_cause(cast, player, body, message):
    assert message in player("POST /jumps", asking(cast, **body), 422)["detail"]


def test_sheets_and_equipment(player):
    path = "/characters/" + player("POST /characters", {"name": "Pip", "coins": 100}, 201)["id"]
    anvil = player(f"POST {path}/items", {"name": "Anvil", "weight": "35 kg"}, 201)["items"][-1]
    assert player(f"PATCH {path}", {"strength": 17})["load"] == "87.16"
    assert player(f"GET {path}/odds?kind=running&gap=12")["formula"] == "2d4+8"
    assert player(f"PATCH {path}/items/{anvil['id']}", {"dropped": True})["load"] == "10"
    assert len(player(f"DELETE {path}/items/{anvil['id']}")["items"]) == 1


def test_obstacles(cast, gm, player):
    path = (
        "/obstacles/" + gm("POST /obstacles", {"name": "Pit", "gap": 2, "hidden": True}, 201)["id"]
    )
    assert (
        gm(f"POST {path}/roll", {"characters": [cast.ann.ref]})["rolled"][0]["outcome"] == "cleared"
    )
    board = player(f"GET {path}")
    assert (board["gap"], board["board"][0]["state"]) == (None, "cleared")
    assert player(f"GET /jumps/{board['board'][0]['jump']}").keys().isdisjoint({"dice", "distance"})


def test_lists_go_on_from_where_they_left_off(cast, player, monkeypatch):
    monkeypatch.setattr(jump_routes, "PAGE", 2)
    refs = [cast.roll().ref for _ in range(3)]
    page = player("GET /jumps")
    assert [each["id"] for each in page["items"] + player(f"GET {page['next']}")["items"]] == refs[
        ::-1
    ]
    (last,) = player(f"GET /history?after={cast.campaign.revision - 1}")["items"]
    assert last["hash"] == cast.campaign.head


def test_a_token_is_stored_hashed_and_can_be_revoked(cast, player):
    stored = ApiToken.objects.get()
    assert player.token not in vars(stored).values()
    client_for(cast.player).post(f"/account/tokens/{stored.pk}/revoke/")
    player("GET /jumps", status=401)


def test_a_browsers_session_is_no_token(cast):
    assert client_for(cast.gm).get("/api/v1/campaigns").status_code == 401


@pytest.fixture
def described(cast, gm):
    schema = schemathesis.openapi.from_dict(api.get_openapi_schema())
    schema.app = get_wsgi_application()
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schema, set_scene(cast), gm.token
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def test_schemathesis_finds_no_server_error(described):
    schema, scene, token = described
    real = {
        "campaign_id": scene["id"],
        "character": scene["borin"],
        "item": scene["item"],
        "jump": scene["pending"],
        "obstacle": scene["chasm"],
        "roll": scene["save"],
        "call": scene["call"],
        "timer": scene["torch"],
    }
    statuses = set()
    for operation in (result.ok() for result in schema.get_all_operations()):
        cases = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]

        @hypothesis.settings(max_examples=25)
        @hypothesis.given(hypothesis.strategies.one_of(cases))
        def call(case):
            # Generated ids would only ever get 404.
            case.path_parameters = {name: real[name] for name in case.path_parameters or ()}
            if isinstance(case.body, dict) and "character" in case.body:
                case.body["character"] = scene["borin"]
            response = case.call(headers={"Authorization": f"Bearer {token}"})
            statuses.add(response.status_code)
            case.validate_response(response, checks=[not_a_server_error])

        call()
    assert statuses >= {200, 201, 409, 422}


def test_operations_keep_their_ids(client, db):
    paths = client.get("/api/v1/openapi.json").json()["paths"]
    jumps = paths["/api/v1/campaigns/{campaign_id}/jumps"]
    assert jumps["post"]["operationId"] == "jumps_api_jumps_request_jump"
