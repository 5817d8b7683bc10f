"""What the page shows and downloads for names and for running text."""

import pytest

from nosolink import Concept
from nosolink.data.tables.cells import defused
from nosolink.formats.columns import COLUMNS, detail_cells, detail_columns, result_cells
from nosolink.indexer import build_index, save_index

NOTE = [
    "😷👩‍⚕️ Has pneumonia <i id=made>today</i>.",
    "",
    "No hypertension. Possible Wilson disease. 😷 Her mother had breast cancer, but no pneumonia.",
]


def test_a_concept_appears_as_one_types(page):
    page.wait("#mentions").send_keys("breast cancer")
    page.shows("breast cancer", "Breast Neoplasms", "Breast Cancer", "under Neoplasms", "%")
    assert page.wait(".picker li", "Ovarian Neoplasms")


def test_the_table_has_a_row_for_every_line_and_runs_no_formula(page, tiny):
    lines = ["pnuemonia", "", 'β "cancer", breast', "=1+1", "@x", "-1", "-", "pnuemonia"]
    lines += ["breast and ovarian cancer", "Wilson disease"]
    page.paste(lines)
    page.row("Wilson")
    header, *rows = page.download("#save-table", "links.csv")
    assert header == ["mention", *COLUMNS, "error", *detail_columns(), "corrected"]
    assert [row[0] for row in rows] == list(map(defused, lines))
    for row, link in zip(rows, tiny.link_many(lines), strict=True):
        assert [*row[1:3], float(row[3] or 0), *row[4:6]] == result_cells(link)
        assert row[7:-1] == detail_cells(link)


def test_reasons_exclusions_and_qualifiers_are_shown_and_downloaded(page, tiny):
    shown = {
        "stage IV breast cancer": ["broader", "set aside", "stage iv"],
        "?pneumonia": ["uncertain"],
        "mother had hypertension": ["No concept: family history", "MESH:D006973"],
        "no pneumonia": ["No concept: negated", "MESH:D011014"],
        "TBD": ["No concept: placeholder"],
    }
    page.paste(shown)
    page.row("TBD")
    for mention, words in shown.items():
        page.shows(mention, *words)
    table = page.download("#save-table", "links.csv")[1:]
    assert [row[7:-1] for row in table] == list(map(detail_cells, tiny.link_many(shown)))


def test_a_paragraph_is_shown_with_its_diseases_marked(page):
    page.paste(NOTE)
    page.wait("#summary", "1 present · 1 uncertain · 2 negated · 1 family")
    assert page.all("#as-text:checked") and not page.all("#made")
    assert page.wait("#marked").get_property("textContent") == "\n".join(NOTE) + "\n"
    assert [(mark.text, mark.get_attribute("data-label")) for mark in page.all("mark")] == [
        ("pneumonia", ""),
        ("hypertension", "negated"),
        ("Wilson disease", "uncertain"),
        ("breast cancer", "family"),
        ("pneumonia", "negated"),
    ]
    assert "1 present 1 negated" in page.row("MESH:D011014").text.replace("\n", " ")
    page.wait("mark", "Wilson").click()
    assert "MESH:D006527" in page.wait("tbody:focus").text


def test_a_paragraphs_mentions_are_corrected_and_downloaded(page):
    page.paste(NOTE)
    page.choose("Wilson disease", "atopic eczema", "Dermatitis")
    page.wait("mark[title*='MESH:D003876']", "Wilson")
    header, *cells = page.download("#save-table", "mentions.csv")
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert all("\n".join(NOTE)[int(r["start"]) : int(r["end"])] == r["mention"] for r in rows)
    assert [(r["concept_id"], r["assertion"], r["corrected"]) for r in rows[1:3]] == [
        ("MESH:D006973", "negated", ""),
        ("MESH:D003876", "uncertain", "yes"),
    ]
    page.select("#to", "MONDO")
    page.wait("mark[data-label='no id']", "pneumonia")


def test_the_users_choice_of_names_or_text_holds_but_is_questioned(page):
    page.wait("#as-names").click()
    page.paste(NOTE)
    page.wait("#mismatch", "looks like running text")
    assert not page.all("mark")
    page.wait("#switch").click()
    page.wait("mark")
    assert not page.all("#mismatch")[0].is_displayed()


def test_names_with_full_stops_are_a_list_and_a_text_may_have_no_disease(page):
    page.paste(["St. Louis encephalitis", "C. difficile colitis", "pneumonia, unspec."])
    page.wait("#summary", "of 3 linked")
    page.paste(["We met on Monday. It was sunny."])
    page.wait("#summary", "No disease found")


def test_a_choice_holds_in_every_id_space(page):
    page.paste(["Wilson disease", "tumors", "copper trouble"])
    page.choose("copper trouble", "wilson", "Hepatolenticular")
    page.select("#to", "MONDO")
    page.shows("copper trouble", "MONDO:0010200", "Your choice")
    assert "No concept: no mapping; the nearest is Neoplasms" in page.row("tumors").text
    assert page.download("#save-table", "links.csv")[1][1] == "MONDO:0010200"
    page.select("#to", "Default")
    page.shows("copper trouble", "MESH:D006527", "Your choice")


def test_no_mapping_is_not_confirmed_as_no_concept(page):
    page.select("#to", "MONDO")
    page.paste(["tumors", "Wilson disease"])
    page.shows("tumors", "no mapping")
    page.click("td.mention", "tumors")
    page.press("y", "y")
    page.shows("Wilson disease", "Your choice")
    rows = page.download("#save-corrections", "corrections.csv")
    assert [row[0] for row in rows[1:]] == ["Wilson disease"]


def test_a_server_with_an_id_space_and_a_roll_up(page, serving, tiny_folder):
    with serving("--index", tiny_folder, "--to", "MESH", "--roll-up", "MESH:D009369") as server:
        page.open(server.url)
        assert [option.text for option in page.all("#to option")] == ["MESH", "MONDO", "OMIM"]
        page.paste(["breast cancer"])
        page.row("Rolls up to Neoplasms")
        page.wait(".picker li", "under Neoplasms")
        header, row = page.download("#save-table", "links.csv")
    assert (header[7:-1], row[-3:-1]) == (
        [*detail_columns(roll_up=True)],
        ["MESH:D009369", "Neoplasms"],
    )


def test_a_long_list_with_an_overlong_line(page):
    page.paste(["x" * 1001, *(f"pneumonia {number}" for number in range(1100))])
    page.wait("#summary", "of 1,101")
    assert "over the limit of 1,000" in page.row("xxx").text
    drawn = len(page.texts())
    page.click("#more")
    assert drawn < len(page.texts()) < 1000
    assert len(page.download("#save-table", "links.csv")) == 1102


def test_markup_stays_text_and_a_stopped_server_is_reported(page, serving, concepts, tmp_path):
    markup = "<i id=made>gout</i>"
    odd = Concept("X:<i id=made>/1", (markup,), parents=("<i id=made>",))
    save_index(build_index([*concepts, odd]), tmp_path / "index")
    with serving("--index", tmp_path / "index") as server:
        page.open(server.url)
        page.paste([markup])
        assert page.row("under <i id=made>").text.count(markup) == 2
        page.wait(".picker li", markup)
        assert not page.all("#made")
    page.paste(["pneumonia"])
    page.wait("#away", "does not answer")


@pytest.mark.parametrize(("path", "text"), [("/", "concepts"), ("/docs", "/concepts/{id}")])
def test_nothing_is_loaded_from_elsewhere(page, url, path, text):
    page.browser.get(url + path)
    page.until(lambda _: text in page.wait("body").text.replace("\u200b", "").replace("\n", ""))
    script = "return performance.getEntriesByType('resource').map(entry => entry.name)"
    loaded = page.browser.execute_script(script)
    assert loaded and all(address.startswith(url) for address in loaded)
