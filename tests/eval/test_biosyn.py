"""BioSyn's protocol."""

import shutil

import pytest

from nosolink import NosolinkError
from nosolink.encoder import load_encoder
from nosolink.eval import biosyn

DICTIONARY = """\
D9||disease wilson
D1|100||wilson disease
D2||breast cancer
D3||ovarian cancer
D4||pneumonia
"""
QUERIES = """\
1||0|1||Disease||wilson disease||100
1||0|1||Disease||breast cancer|ovarian cancer||D3+D2
1||0|1||Disease||breast cancer|pneumonia||D2|D3
1||0|1||Disease||pneumonia||D8
"""


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "corpus"
    (folder / "processed_test").mkdir(parents=True)
    (folder / "test_dictionary.txt").write_text(DICTIONARY)
    (folder / "processed_test" / "1.concept").write_text(QUERIES)
    return folder


@pytest.mark.parametrize("rank", [biosyn.evaluate_encoder, biosyn.evaluate_linker])
def test_every_part_needs_a_row_that_shares_an_id(folder, rank):
    assert rank(load_encoder(), biosyn.Dataset.read(folder)) == {1: 2 / 4, 5: 3 / 4}


def test_an_archive_reads_like_its_folder(folder):
    archive = shutil.make_archive(folder, "gztar", folder.parent, folder.name)
    assert biosyn.Dataset.read(archive) == biosyn.Dataset.read(folder)


def test_bad_files_are_named(folder):
    with pytest.raises(NosolinkError, match=r"expected dev_dictionary\.txt"):
        biosyn.Dataset.read(folder, "dev")
    with pytest.raises(NosolinkError, match="not a folder or tar archive"):
        biosyn.Dataset.read(folder / "test_dictionary.txt")
    (folder / "processed_test" / "2.concept").write_text("\npneumonia||D4\n")
    with pytest.raises(NosolinkError, match=r"2\.concept, line 2"):
        biosyn.Dataset.read(folder)


def test_biosyns_own_predictions_get_its_published_scores(data):
    from benchmarks.corpora import biosyn_predictions

    scores = biosyn.evaluate_published(biosyn_predictions(data))
    assert {k: round(100 * score, 2) for k, score in scores.items()} == {1: 91.15, 5: 93.85}
