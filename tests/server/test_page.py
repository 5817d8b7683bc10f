"""The page, in a headless Chromium."""

import csv
import os
import shutil

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from nosolink import Concept, Linker
from nosolink.data.tables.cells import defused
from nosolink.formats.columns import COLUMNS, detail_cells, detail_columns, result_cells
from nosolink.indexer import build_index, save_index

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-size=1300,1000",
]
ROWS = "tbody > tr:first-child"
NOTE = [
    "😷👩‍⚕️ Has pneumonia <i id=made>today</i>.",
    "",
    "No hypertension. Possible Wilson disease. 😷 Her mother had breast cancer, but no pneumonia.",
]

pytestmark = pytest.mark.skipif(
    not (CHROMIUM and DRIVER), reason="chromium and chromedriver are not on PATH"
)


class Page:
    def __init__(self, browser, downloads):
        self.browser, self.downloads = browser, downloads
        stale = [StaleElementReferenceException]
        self.until = WebDriverWait(browser, 30, 0.05, ignored_exceptions=stale).until

    def open(self, url):
        self.browser.get(url)
        self.wait("#about", "concepts")

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def wait(self, selector, text=""):
        """The first such element that shows the text."""
        return self.until(lambda _: next((e for e in self.all(selector) if text in e.text), None))

    def paste(self, lines):
        self.wait("#mentions").click()
        self.browser.execute_cdp_cmd("Input.insertText", {"text": "\r\n".join(lines) + "\r\n"})

    def choose(self, mention, query, name, action="use"):
        self.wait(ROWS, mention).find_element("css selector", ".change").click()
        self.wait(".picker li")
        self.wait(".picker input").click()
        first = self.wait(".picker li")
        self.browser.execute_cdp_cmd("Input.insertText", {"text": query})
        self.until(lambda _: first not in self.all(".picker li"))
        self.wait(".picker li", name).find_element("css selector", f".{action}").click()

    def download(self, button, name):
        self.wait(button).click()
        self.until(lambda _: (path := self.downloads / name).exists() and path.stat().st_size)
        with (self.downloads / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, "--no-sandbox"] if root else FLAGS:
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
        yield browser


@pytest.fixture
def page(browser, url, tmp_path):
    behavior = {"behavior": "allow", "downloadPath": str(tmp_path)}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", behavior)
    page = Page(browser, tmp_path)
    page.open(url)
    yield page
    errors = [e["message"] for e in browser.get_log("browser") if e["source"] != "network"]
    assert [error for error in errors if "does not answer" not in error] == []


def test_a_concept_appears_as_one_types(page):
    page.wait("#mentions").send_keys("breast cancer")
    row = page.wait(ROWS, "under Neoplasms").text
    assert "Breast Neoplasms" in row and "Breast Cancer" in row and "%" in row
    assert page.wait(".picker li", "Ovarian Neoplasms")


def test_ids_link_to_mesh_and_omim(page):
    page.paste(["Wilson disease"])
    page.wait(ROWS, "Hepatolenticular")
    assert [link.get_attribute("href") for link in page.all(f"{ROWS} a")] == [
        "https://meshb.nlm.nih.gov/record/ui?ui=D006527",
        "https://omim.org/entry/277900",
    ]


def test_the_table_has_a_row_for_every_line_and_runs_no_formula(page, tiny):
    lines = ["pnuemonia", "", 'β "cancer", breast', "=1+1", "@x", "-1", "-", "pnuemonia"]
    lines += ["breast and ovarian cancer", "Wilson disease"]
    page.paste(lines)
    page.wait(ROWS, "Wilson")
    header, *rows = page.download("#save-table", "links.csv")
    assert header == ["mention", *COLUMNS, "corrected", *detail_columns()]
    assert [row[0] for row in rows] == list(map(defused, lines))
    for row, link in zip(rows, tiny.link_many(lines), strict=True):
        assert [*row[1:3], float(row[3] or 0), *row[4:6]] == result_cells(link)
        assert row[7:] == detail_cells(link)


def test_reasons_exclusions_and_qualifiers_are_shown_and_downloaded(page, tiny):
    shown = {
        "stage IV breast cancer": ["broader", "set aside", "stage iv"],
        "?pneumonia": ["uncertain"],
        "mother had hypertension": ["No concept: family history", "MESH:D006973"],
        "no pneumonia": ["No concept: negated", "MESH:D011014"],
        "TBD": ["No concept: placeholder"],
    }
    page.paste(shown)
    page.wait(ROWS, "TBD")
    for row, words in zip(page.all(ROWS), shown.values(), strict=True):
        assert all(word in row.text for word in words), row.text
    table = page.download("#save-table", "links.csv")[1:]
    assert [row[7:] for row in table] == list(map(detail_cells, tiny.link_many(shown)))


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
    assert "1 present 1 negated" in page.wait(ROWS, "MESH:D011014").text.replace("\n", " ")
    page.wait("mark", "Wilson").click()
    assert "MESH:D006527" in page.wait("tbody:focus").text


def test_a_paragraphs_mentions_are_corrected_and_downloaded(page):
    page.paste(NOTE)
    page.choose("Wilson disease", "atopic eczema", "Dermatitis")
    assert "MESH:D003876" in page.wait("mark", "Wilson").get_attribute("title")
    header, *cells = page.download("#save-table", "mentions.csv")
    rows = [dict(zip(header, row, strict=True)) for row in cells]
    assert all("\n".join(NOTE)[int(r["start"]) : int(r["end"])] == r["mention"] for r in rows)
    assert [(r["concept_id"], r["assertion"], r["corrected"]) for r in rows[1:3]] == [
        ("MESH:D006973", "negated", ""),
        ("MESH:D003876", "uncertain", "yes"),
    ]
    Select(page.wait("#to")).select_by_value("MONDO")
    page.wait(ROWS, "MONDO:0010200")
    assert page.wait("mark").get_attribute("data-label") == "no id"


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
    page.wait("#mentions").clear()
    page.paste(["We met on Monday. It was sunny."])
    page.wait("#summary", "No disease found")


def test_each_id_space_has_its_own_answers_and_corrections(page):
    page.paste(["Wilson disease", "tumors"])
    page.choose("tumors", "pneumonia", "Pneumonia")
    Select(page.wait("#to")).select_by_value("MONDO")
    href = page.wait(f"{ROWS} a", "MONDO:0010200").get_attribute("href")
    assert href == "https://purl.obolibrary.org/obo/MONDO_0010200"
    assert "No concept: no mapping; the nearest is Neoplasms" in page.wait(ROWS, "tumors").text
    assert page.download("#save-table", "links.csv")[1][1] == "MONDO:0010200"
    Select(page.wait("#to")).select_by_value("")
    assert "MESH:D011014" in page.wait(ROWS, "Your choice").text


def test_a_server_with_an_id_space_and_a_roll_up(page, serving, tiny_folder):
    with serving("--index", tiny_folder, "--to", "MESH", "--roll-up", "MESH:D009369") as server:
        page.open(server.url)
        assert [option.text for option in page.all("#to option")] == ["MESH", "MONDO", "OMIM"]
        page.paste(["breast cancer"])
        page.wait(ROWS, "Rolls up to Neoplasms")
        page.wait(".picker li", "under Neoplasms")
        header, row = page.download("#save-table", "links.csv")
    assert (header[7:], row[-2:]) == (
        [*detail_columns(roll_up=True)],
        ["MESH:D009369", "Neoplasms"],
    )


def test_corrections_reach_an_index(page, run, tiny_folder, tmp_path):
    page.paste(["+ve chest film, wet", "breast cancer", "tumors", "eczema"])
    page.choose("+ve chest", "lung inflammation", "Pneumonia")
    page.choose("breast cancer", "d010051", "Ovarian Neoplasms", "add")
    page.choose("eczema", "hypertension", "Hypertension")
    page.wait(ROWS, "eczema").find_element("css selector", ".undo").click()
    page.wait(ROWS, "tumors").find_element("css selector", ".change").click()
    page.wait(".none").click()

    table = page.download("#save-table", "links.csv")[1:]
    both = "MESH:D001943|MESH:D010051"
    assert [row[1] for row in table[:3]] == ["MESH:D011014", both, ""]
    assert [row[6] for row in table] == ["yes", "yes", "yes", ""]
    assert [row[7:10] for row in table[1:3]] == [
        ["", "present|present", "exact|exact"],
        ["corrected", "", ""],
    ]
    assert page.download("#save-corrections", "corrections.csv") == [
        ["mention", "id"],
        ["'+ve chest film, wet", "MESH:D011014"],
        ["breast cancer", both],
    ]
    index = shutil.copytree(tiny_folder, tmp_path / "index")
    assert run("add", index, tmp_path / "corrections.csv").returncode == 0
    links = Linker.load(index).link_many(["+ve chest film, wet", "breast cancer"])
    assert ["|".join(link.ids) for link in links] == ["MESH:D011014", both]


def test_a_long_list_with_an_overlong_line(page):
    page.paste(["x" * 1001, *(f"pneumonia {number}" for number in range(1100))])
    page.wait("#summary", "of 1,101")
    assert "longer than 1,000 characters" in page.wait(ROWS).text
    drawn = len(page.all(ROWS))
    page.wait("#more").click()
    assert drawn < len(page.all(ROWS)) < 1000
    assert len(page.download("#save-table", "links.csv")) == 1102


def test_the_filter_keeps_what_is_doubtful(page):
    page.paste(["zzzz", "qqqq"])
    page.choose("zzzz", "pneumonia", "Pneumonia")
    page.wait("#doubtful").click()
    assert [row.text.split()[0] for row in page.all(ROWS)] == ["qqqq"]


def test_markup_stays_text_and_a_stopped_server_is_reported(page, serving, concepts, tmp_path):
    markup = "<i id=made>gout</i>"
    odd = Concept("X:<i id=made>/1", (markup,), parents=("<i id=made>",))
    save_index(build_index([*concepts, odd]), tmp_path / "index")
    with serving("--index", tmp_path / "index") as server:
        page.open(server.url)
        page.paste([markup])
        assert page.wait(ROWS, "under <i id=made>").text.count(markup) == 2
        page.wait(".picker li", markup)
        assert not page.all("#made")
    page.paste(["pneumonia"])
    page.wait("#problem", "does not answer")


@pytest.mark.parametrize(("path", "text"), [("/", "concepts"), ("/docs", "/concepts/{id}")])
def test_nothing_is_loaded_from_elsewhere(page, url, path, text):
    page.browser.get(url + path)
    page.until(lambda _: text in page.wait("body").text.replace("\u200b", "").replace("\n", ""))
    script = "return performance.getEntriesByType('resource').map(entry => entry.name)"
    loaded = page.browser.execute_script(script)
    assert loaded and all(address.startswith(url) for address in loaded)
