"""A pickled linker is small where it can be, and is never another index."""

import gc
import pickle
import shutil
import weakref

import pytest

from nosolink import Linker, NosolinkError
from nosolink.indexer import build_index, save_index

TEXTS = ["Wilson disease", "cancer of the ovary"]


def copied(linker, most=None):
    pickled = pickle.dumps(linker)
    assert most is None or len(pickled) < most
    return pickle.loads(pickled)


def test_a_loaded_linker_pickles_as_its_path(tiny_folder, monkeypatch):
    monkeypatch.chdir(tiny_folder.parent)
    linker = Linker.load(tiny_folder.name, exact=True)
    monkeypatch.undo()
    assert copied(copied(linker, 1000), 1000).link_many(TEXTS) == linker.link_many(TEXTS)


def test_a_restricted_linker_stays_restricted(tiny_folder):
    linker = Linker.load(tiny_folder).restrict(branch="MESH:D009369")
    assert copied(copied(linker, 1000), 1000).index.ids == linker.index.ids


def test_a_linker_without_a_folder_pickles_whole(tiny):
    assert copied(tiny).link_many(TEXTS) == tiny.link_many(TEXTS)


def test_the_built_in_linker_pickles_without_a_path(builtin):
    assert b"cache" not in pickle.dumps(builtin)
    assert copied(copied(builtin, 1000), 1000).link_many(TEXTS) == builtin.link_many(TEXTS)


def test_a_changed_folder_is_refused(tiny_folder, concepts, tmp_path):
    folder = shutil.copytree(tiny_folder, tmp_path / "index")
    pickled = pickle.dumps(Linker.load(folder))
    save_index(build_index(concepts[:2]), folder, replace=True)
    with pytest.raises(NosolinkError, match="has changed since this linker was loaded"):
        pickle.loads(pickled)


def test_a_process_loads_a_linker_once_however_often_it_is_sent(tiny_folder, monkeypatch):
    linker, loads = Linker.load(tiny_folder), []
    monkeypatch.setattr(
        "nosolink.search.linker.load_index", lambda folder: loads.append(folder) or linker.index
    )
    for _ in range(3):
        assert copied(linker.link_many)(TEXTS) == linker.link_many(TEXTS)
    assert len(loads) == 1


def test_linkers_of_one_index_are_told_apart_and_few_are_kept(tiny_folder):
    plain = Linker.load(tiny_folder)
    first = weakref.ref(copied(plain))
    for id_ in plain.index.ids:
        assert copied(plain.with_corrections({"it": id_})).link("it").ids == [id_]
    gc.collect()
    assert first() is None
