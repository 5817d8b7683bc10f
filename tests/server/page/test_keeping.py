"""Nothing is lost to a reload, to Back, to another tab, or to the server's end."""

import pytest

from nosolink import Concept
from nosolink.data.corrections import read_corrections
from nosolink.indexer import build_index, save_index


def rows(file):
    return {row.mention: row.ids for row in read_corrections(file)}


def port(server):
    return server.url.rpartition(":")[2]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "corrections.csv"


def test_a_reload_and_back_lose_nothing_and_one_button_clears_all(page, url):
    page.paste(["zzzz", "qqqq"])
    page.choose("zzzz", "pneumonia", "Pneumonia")
    page.reload()
    page.shows("zzzz", "Pneumonia", "Your choice")
    page.browser.get(f"{url}/health")
    page.browser.back()
    page.shows("zzzz", "Pneumonia", "Your choice")
    assert page.wait("#mentions").get_property("value") == "zzzz\nqqqq\n"

    page.click("#clear")
    page.browser.switch_to.alert.accept()
    page.wait("#empty")
    page.reload()
    assert page.wait("#mentions").get_property("value") == ""
    page.paste(["zzzz"])
    page.shows("zzzz", "No concept:")


def test_tabs_keep_their_own_lists_and_share_their_choices(page, url):
    first = page.browser.current_window_handle
    page.paste(["zzzz", "qqqq"])
    page.choose("zzzz", "pneumonia", "Pneumonia")
    page.open_tab(url)
    page.shows("zzzz", "Pneumonia")  # a new tab starts where the last one was
    page.paste(["qqqq", "xxxx"])
    page.lists(["qqqq", "xxxx"])
    page.choose("qqqq", "hypertension", "Hypertension")
    page.browser.switch_to.window(first)
    page.shows("qqqq", "Hypertension")
    page.reload()
    page.shows("zzzz", "Pneumonia")
    page.shows("qqqq", "Hypertension")


def test_the_page_resumes_with_the_answers_of_another_index(blank, serving, tiny_folder, tmp_path):
    page, other = blank, tmp_path / "other"
    save_index(build_index([Concept("X:1", ("Pneumonia",)), Concept("X:2", ("Gout",))]), other)
    with serving("--index", tiny_folder) as server:
        page.open(server.url)
        page.paste(["Pneumonia", "zzzz"])
        page.choose("zzzz", "hypertension", "Hypertension")
    page.wait("#away", "does not answer")
    with serving("--index", other, "--port", port(server)):
        page.shows("Pneumonia", "X:1")
        page.shows("zzzz", "MESH:D006973", "not in this vocabulary")
        page.wait("#about", "2 concepts")
        assert page.download("#save-corrections", "corrections.csv")[1:] == []
        page.wait("#problem", "Left out: 1 choice")
    with serving("--index", tiny_folder, "--port", port(server)):
        page.shows("zzzz", "Hypertension")
        page.until(lambda _: not page.all("#away")[0].is_displayed())


def test_choices_go_to_the_file_even_if_the_server_was_away(blank, serving, tiny_folder, file):
    page, options = blank, ("--index", tiny_folder, "--corrections", file)
    with serving(*options) as server:
        page.open(server.url)
        page.paste(["zzzz", "qqqq"])
        page.choose("zzzz", "pneumonia", "Pneumonia")
        page.shows("zzzz", "Saved")
        server.kill()
    assert rows(file) == {"zzzz": ("MESH:D011014",)}
    page.use("qqqq", "Confirm")
    page.shows("qqqq", "Not saved yet")
    with serving(*options, "--port", port(server)):
        page.shows("qqqq", "Saved")
        assert rows(file) == {"zzzz": ("MESH:D011014",), "qqqq": ()}
        page.use("zzzz", "Undo")
        page.shows("zzzz", "No concept:")
        assert rows(file) == {"qqqq": ()}


def test_two_tabs_and_an_editor_share_the_file(blank, serving, tiny_folder, file):
    page, first = blank, blank.browser.current_window_handle
    with serving("--index", tiny_folder, "--corrections", file) as server:
        page.open(server.url)
        page.paste(["zzzz", "qqqq", "xxxx"])
        page.lists(["zzzz", "qqqq", "xxxx"])
        page.open_tab(server.url)
        page.choose("qqqq", "hypertension", "Hypertension")
        page.browser.switch_to.window(first)
        page.choose("zzzz", "pneumonia", "Pneumonia")
        page.shows("qqqq", "Hypertension", "Saved")
        page.shows("zzzz", "Saved")
        with file.open("a") as editor:
            editor.write("xxxx,MESH:D000544\n")
        page.shows("xxxx", "Alzheimer", "Saved")
        page.use("xxxx", "Remove")
        page.shows("xxxx", "No concept:")
    assert rows(file) == {"qqqq": ("MESH:D006973",), "zzzz": ("MESH:D011014",)}


def test_a_browsers_choices_enter_a_file_only_when_asked(blank, serving, tiny_folder, file):
    page = blank
    with serving("--index", tiny_folder) as server:
        page.open(server.url)
        page.paste(["zzzz", "qqqq"])
        page.choose("zzzz", "pneumonia", "Pneumonia")
    with serving("--index", tiny_folder, "--corrections", file, "--port", port(server)):
        page.wait("#strays", "1 choice that corrections.csv does not")
        page.shows("zzzz", "Pneumonia", "Not saved yet")
        assert rows(file) == {}
        page.click("#save-strays")
        page.shows("zzzz", "Saved")
        assert rows(file) == {"zzzz": ("MESH:D011014",)}


def test_a_broader_answer_stays_so_until_the_curator_says_not(blank, serving, tiny_folder, file):
    page, mention = blank, "stage IV breast cancer"
    with serving("--index", tiny_folder, "--corrections", file) as server:
        page.open(server.url)
        page.paste([mention])
        page.click(".picker button", "Confirm")
        page.shows(mention, "Saved", "broader")
        assert read_corrections(page.fetch("#save-corrections", file.name))[0].match == "broad"
        page.use(mention, "Broader")
        page.until(lambda _: read_corrections(file)[0].match == "exact")
        page.use(mention, "Undo")
        page.until(lambda _: read_corrections(file)[0].match == "broad")
