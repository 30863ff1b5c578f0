import io

from django.core.files.uploadedfile import SimpleUploadedFile

from jumps.rules.forms import form_values
from jumps.rules.rulefile import PRESETS, preset
from jumps.rules.services import save_rule
from tests.cast import client_for, text_of
from tests.pages import open_page


def save(cast, **edits):
    values = {**form_values(preset("strength")), "save": "", "replacing": 1, **edits}
    return client_for(cast.gm).post(cast.url("workshop"), values)


def test_saving_makes_a_version_and_old_rolls_keep_theirs(cast):
    old, pending = cast.roll(), cast.ask()
    assert save(cast, **{"rows.2.running": "3d6"}).status_code == 302
    gm = client_for(cast.gm)
    assert "rows 7–15 running 2d4+7 → 3d6" in text_of(gm.get(cast.url("history")))
    assert "“Strength”, version 1" in text_of(gm.get(old.get_absolute_url()))
    assert "Changed since the request" in text_of(gm.get(pending.get_absolute_url()))
    assert cast.verified().replayed == 1


def test_a_fault_is_shown_on_its_field_and_edits_stay(cast):
    response = save(cast, name="Mine", **{"rows.2.running": "9999999d999999999"})
    assert list(response.context["form"].errors) == ["rows.2.running"]
    assert 'value="Mine"' in text_of(response)
    assert cast.campaign.rule_versions.count() == 1


def test_one_gm_does_not_silently_replace_anothers_rule(cast):
    save_rule(cast.gm, rule=preset("dsg"))
    assert "was saved after you began" in text_of(save(cast, name="Mine"))
    assert save(cast, name="Mine", replacing=2).status_code == 302


def test_a_downloaded_rule_uploads_into_the_form(cast):
    save_rule(cast.gm, rule=preset("wsg"))
    gm = client_for(cast.gm)
    file = SimpleUploadedFile("rule.toml", gm.get(cast.url("download-rule", 1)).content)
    assert gm.post(cast.url("workshop"), {"upload": "", "file": file}).context[
        "form"
    ].rule == preset("strength")


def test_every_preset_goes_through_the_whole_flow(cast):
    player, rolls = client_for(cast.player), 0
    for name in reversed(PRESETS):
        rule = save_rule(cast.gm, rule=preset(name)).rule
        assert rule.source in text_of(player.get(cast.url("rules")))
        for kind in rule.kinds:
            assert f"{kind.capitalize()} jump" in text_of(player.get(cast.ann.get_absolute_url()))
            page = player.post(cast.url("ask", cast.ann), {"kind": kind, "gap": 2, "preview": ""})
            assert "% safe" in text_of(page)
            jump, rolls = cast.roll(gap=2, kind=kind), rolls + 1
            assert "chart leap" in text_of(player.get(jump.get_absolute_url()))
    assert cast.verified().replayed == rolls == 9


def test_a_posted_link_to_a_comparison_still_opens(cast):
    link = cast.url("compare") + "?rules=dsg"
    opened = [open_page(member, link).path for member in (cast.gm, cast.player)]
    assert opened == [cast.url("workshop"), cast.url("rules")]


def test_a_new_row_finds_its_place_but_a_slip_is_named(cast):
    assert list(save(cast, **{"load.1.up_to": "50"}).context["form"].errors) == ["load.1.up_to"]
    save(cast, **{"load.4.up_to": "125", "load.4.feet": "-1.5", "sizes.large.die": "d8"})
    rule = cast.campaign.rule_versions.latest().rule
    assert ([band.up_to for band in rule.load], rule.sizes["large"].die) == (
        [75, 100, 125, 150, 300],
        8,
    )


def test_a_change_of_preset_is_told_briefly(cast):
    save_rule(cast.gm, rule=preset("wsg"))
    assert "version 2, in place of Strength, with " in text_of(
        client_for(cast.gm).get(cast.url("history"))
    )


def test_an_unsaved_draft_is_charted_against_any_rule(cast):
    workshop = open_page(cast.gm, cast.url("workshop"))
    typed = {"rows.2.running": "1d4+10", "chart-other": "movement", "chart-gap": "13"}
    page = workshop.press("Show the effect", **typed)
    assert page.soup.select_one("#effect [role=img]")["aria-label"].startswith("Draft: 11–14 ft")
    assert [each.text for each in page.soup.select(".spans .number div")][:1] == ["59%"]
    assert page.soup.select_one(".key.other").text == "Movement"
    assert cast.campaign.rule_versions.count() == 1


def test_a_bad_gap_for_the_chart_is_named_and_does_not_stop_a_save(cast):
    workshop, typed = open_page(cast.gm, cast.url("workshop")), {"chart-gap": "wide"}
    assert "Gap, ft :" in workshop.press("Show the effect", **typed).text
    workshop.press("Save as a new version", name="Ours", **typed)
    assert cast.campaign.rule_versions.count() == 2


def test_a_folded_section_opens_for_a_fault_in_it(cast):
    def opened(page):
        return [each.contents[0].strip() for each in page.soup.select(".card[open] > summary")]

    workshop = open_page(cast.gm, cast.url("workshop"))
    assert opened(workshop) == []
    wrong = {"load.0.feet": "x", "armor.plate": "x"}
    assert opened(workshop.press("Save as a new version", **wrong)) == ["Load", "Modifiers"]
    assert opened(workshop.press("Check and add a row")) == ["Dice"]


def test_a_preset_whose_figures_are_changed_is_only_based_on_its_source(cast):
    def save(**typed):
        return open_page(cast.gm, cast.url("workshop")).press("Save as a new version", **typed).text

    assert "Based on" not in save(name="Springheel")
    assert "Based on: A Swords & Wizardry house rule" in save(**{"rows.2.running": "3d4+7"})
    assert "Based on" not in save(credit="Our own.")


def draft_of(page):
    return page.form("Save as a new version").values["name"]


def test_a_draft_is_kept_through_a_bad_file_and_leaving_until_it_is_discarded(cast):
    page = open_page(cast.gm, cast.url("workshop"))
    untouched = open_page(page.client, cast.url("workshop")).form("Show the effect")
    refused = page.press("Load it", name="Springheel", run_up="far", file=io.BytesIO(b"= no"))
    assert ("not valid TOML" in refused.text, draft_of(refused)) == (True, "Springheel")
    untouched.send()  # another tab, catching up with the campaign
    open_page(page.client, cast.url("workshop") + "?start=dsg")
    back = open_page(page.client, cast.url("workshop"))
    assert (draft_of(back), back.form("Load it").values["run_up"]) == ("Springheel", "far")
    assert draft_of(back.press("Discard it")) == "Strength"


def test_a_draft_ends_when_it_is_saved_or_undone_and_knows_what_it_replaces(cast):
    def again():
        return open_page(page.client, cast.url("workshop"))

    page = open_page(cast.gm, cast.url("workshop"))
    for name in ("Springheel", "Strength"):
        page = page.press("Show the effect", name=name)
        assert ("left unsaved" in again().text) == (name == "Springheel")
    page.press("Show the effect", name="Springheel")
    save_rule(cast.gm, rule=preset("dsg"))
    refused = again().press("Save as a new version")
    assert "was saved after you began" in refused.text
    assert "is now in force" in refused.press("Save as a new version").text
    assert "left unsaved" not in again().text


def test_a_draft_that_was_begun_from_a_preset_is_there_on_reloading(cast):
    def at(start):
        return open_page(page.client, f"{cast.url('workshop')}?start={start}")

    page = open_page(cast.gm, cast.url("workshop") + "?start=wsg")
    page.press("Show the effect", name="Springheel")
    assert draft_of(at("wsg")) == "Springheel"
    assert "Any change here will replace the draft" in at("dsg").text


def test_an_old_tab_that_catches_up_leaves_a_newer_draft_alone(cast):
    def again():
        return open_page(old.client, cast.url("workshop"))

    old = open_page(cast.gm, cast.url("workshop")).press("Show the effect", name="Old")
    again().press("Show the effect", name="Newer")
    old.press("Show the effect")
    assert draft_of(again()) == "Newer"
    again().press("Discard it")
    old.press("Show the effect")
    assert draft_of(again()) == "Strength"
