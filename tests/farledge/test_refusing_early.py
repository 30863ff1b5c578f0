"""What is past a limit is refused before it is built."""

import io
import json
import tracemalloc
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.accounts.services import make_token
from campaign.core.errors import Refused
from campaign.core.json_size import check_json_size
from campaign.importing.detect import read_file
from farledge import archive
from tests import heavy
from tests.cast import client_for
from tests.pages import open_page

JSON = st.recursive(
    st.none() | st.text(',[{"\\a'),
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(st.text(',"\\'), inner, min_size=1),
    max_leaves=10,
)


def megabytes_taken(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] >> 20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("file", "limit"),
    [
        (lambda: heavy.empty_items(2_000_000), "300,000 values"),
        (lambda: heavy.empty_items(400_000), "2,000 items"),
        (lambda: heavy.party_file(60, 2000), "2 MB"),
        (lambda: heavy.party_file(15, 2000), "5,000 items"),
        (lambda: heavy.workbook_of_styles(200_000), "20,000 styles"),
        (lambda: heavy.workbook_of_cells(437_000), "200,000 cells"),
        (lambda: heavy.workbook_of_merges(400_000), "100,000 other"),
        (lambda: heavy.workbook_of_rows(1_600_000), "100,000 rows"),
    ],
)
def test_a_file_is_refused_in_little_memory_and_no_workbook_is_opened(file, limit):
    def refuse():
        with pytest.raises(Refused, match=limit):
            read_file(data)

    data = file()
    with patch("openpyxl.load_workbook") as load_workbook:
        assert megabytes_taken(refuse) < 50
    load_workbook.assert_not_called()


def test_empty_cells_that_are_only_formatted_do_not_count_as_in_use():
    (found,) = read_file(heavy.workbook_of_cells(210_000, b'<c s="0"/>')).found
    assert found.sheet.strength == 12


def test_the_api_refuses_millions_of_values_unparsed(cast, client):
    token, body = make_token(user=cast.gm.user, name="bot"), heavy.empty_items(7_800_000)

    def refuse():
        address = f"/api/v1/campaigns/{cast.gm.campaign_id}/characters"
        reply = client.post(address, body, "application/json", HTTP_AUTHORIZATION=f"Bearer {token}")
        assert (reply.status_code, "300,000 values" in reply.json()["detail"]) == (422, True)

    assert megabytes_taken(refuse) < 100


def test_a_campaign_file_of_millions_of_empty_values_is_refused_unparsed():
    def refuse():
        with pytest.raises(Refused, match="more than the limit"):
            archive.import_campaign(io.BytesIO(heavy.empty_items(7_800_000)), user=None)

    assert megabytes_taken(refuse) < 100


def inner_values(value):
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return sum(1 + inner_values(each) for each in inner)


@given(st.lists(JSON, min_size=2))
def test_only_values_count_against_the_limit_and_never_what_strings_hold(value):
    check_json_size(json.dumps(value), inner_values(value))
    with pytest.raises(Refused):
        check_json_size(json.dumps(value), inner_values(value) - 1)


def test_a_preview_of_200_rows_does_not_grow_with_the_campaign(cast):
    def preview():
        table = heavy.party_table(200).decode()
        return client_for(cast.gm).post(cast.url("import-characters"), {"pasted": table}).content

    heavy.add_sheets(cast.gm, 200)
    among_200 = preview()
    heavy.add_sheets(cast.gm, 799, role="creature")
    assert preview().count(b"<option") == among_200.count(b"<option")
    assert len(among_200) < 1_000_000
    assert among_200.count(b">Update Hero") == 200


def test_a_file_too_long_to_correct_still_imports(cast):
    table = heavy.party_table(51).decode()
    preview = open_page(cast.gm, cast.url("import-characters")).press("Preview", pasted=table)
    assert "correct any mistake in the file itself" in preview.text
    preview.press("Import")
    assert cast.campaign.characters.get(name="Hero 49").strength == 17
