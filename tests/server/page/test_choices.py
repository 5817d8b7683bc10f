"""Making, finding, taking back and downloading choices."""

import shutil

from selenium.webdriver import Keys

from nosolink import Linker


def test_undo_brings_back_the_choice_before(page):
    page.paste(["zzzz", "qqqq"])
    page.choose("zzzz", "pneumonia", "Pneumonia")
    page.choose("zzzz", "hypertension", "Hypertension")
    page.use("zzzz", "Undo")
    page.shows("zzzz", "Pneumonia", "Your choice")
    page.use("zzzz", "Undo")
    page.shows("zzzz", "No concept:")
    page.wait("#save-corrections:disabled")


def test_undo_works_under_doubtful_only(page):
    page.paste(["zzzz", "Pneumonia", "qqqq"])
    page.click("#doubtful")
    page.lists(["zzzz", "qqqq"])
    page.choose("zzzz", "pneumonia", "Pneumonia")
    page.use("zzzz", "Undo")
    page.shows("zzzz", "No concept:")

    page.choose("zzzz", "pneumonia", "Pneumonia")
    page.reload()
    page.lists(["qqqq"])
    page.click("#undo")
    page.lists(["zzzz", "qqqq"])
    assert page.all("#doubtful:checked")


def test_both_commands_take_the_downloaded_corrections(page, command, tiny_folder, tmp_path):
    odd = ["+ve chest film, wet", "???", "'=x", 'two\n"lines"; or\tmore']
    page.paste([*odd[:3], '"two\n""lines""; or\tmore"', "breast cancer", "tumors", "eczema"])
    for mention in odd:
        page.choose(mention[:3], "lung inflammation", "Pneumonia")
    page.choose("breast cancer", "d010051", "Ovarian Neoplasms", "Add")
    page.use("tumors", "Change")
    page.click(".none")

    both = ["MESH:D001943", "MESH:D010051"]
    table = page.download("#save-table", "links.csv")[1:]
    assert [(row[1], row[7], row[-1]) for row in table[4:6]] == [
        ("|".join(both), "", "yes"),
        ("", "corrected", "yes"),
    ]
    assert table[6][-1] == ""

    file = page.fetch("#save-corrections", "corrections.csv")
    index = shutil.copytree(tiny_folder, tmp_path / "index")
    assert not command("add", index, file)[0]
    for linker in (Linker.load(index), Linker.load(tiny_folder, corrections=file)):
        links = linker.link_many([*odd, "breast cancer", "tumors"])
        assert [link.ids for link in links] == [*[["MESH:D011014"]] * 4, both, []]


def test_choices_for_an_earlier_list_can_be_seen_and_removed(page):
    page.paste(["zzzz", "qqqq"])
    page.choose("zzzz", "pneumonia", "Pneumonia")
    page.choose("qqqq", "hypertension", "Hypertension")
    page.paste(["tumors"])
    page.lists(["tumors"])
    page.click("#show-choices")
    assert "zzzz" in page.wait("#ledger li", "Pneumonia").text
    page.click("#ledger li", "zzzz", "button")
    page.until(lambda _: len(page.all("#ledger li")) == 1)
    page.click("#ledger-close")
    assert page.download("#save-corrections", "corrections.csv")[1:] == [["qqqq", "MESH:D006973"]]


def test_a_choice_shows_in_the_rows_that_it_answers_too(page):
    page.paste(["Wet lung", "wet  LUNG", "wet lung+"])
    page.choose("Wet lung", "hypertension", "Hypertension")
    page.shows("wet LUNG", "Hypertension", "Corrected")
    assert "Hypertension" not in page.row("wet lung+").text


def test_the_finder_completes_names_and_refuses_unknown_ids(page):
    page.paste(["zzzz", "qqqq"])
    page.find("zzzz", "alz")
    page.until(lambda _: page.texts(".picker li strong") == ["Alzheimer Disease"])
    page.find("qqqq", "MESH:D999999")
    message, box = page.wait(".picker .message", "No such id"), page.wait(".picker input")
    assert 0 < message.rect["y"] - box.rect["y"] < 60 and not page.all(".picker li")


def test_a_list_is_reviewed_from_the_keyboard(page):
    page.paste(["zzzz", "qqqq", "xxxx", "pnuemonia"])
    page.select("#order", "As in the input")
    page.lists(["zzzz", "qqqq", "xxxx", "pnuemonia"])
    page.click("#mentions")
    page.press(Keys.ESCAPE, "n", Keys.ENTER, "neopl", Keys.DOWN, Keys.ENTER)
    page.shows("qqqq", "Your choice")
    page.press("j", "y")
    page.shows("pnuemonia", "Your choice")
    page.press("k", "n")
    page.shows("xxxx", "Your choice")
    page.press("u")
    page.shows("xxxx", "No concept:")
    rows = dict(page.download("#save-corrections", "corrections.csv")[1:])
    assert rows.pop("qqqq") in ("MESH:D001943", "MESH:D010051")
    assert rows == {"zzzz": "", "pnuemonia": "MESH:D011014"}
    page.press("/", "pnue")
    page.lists(["pnuemonia"])
