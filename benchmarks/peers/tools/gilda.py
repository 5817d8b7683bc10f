"""Gilda: a dictionary look-up over spelling variants. It has no call for many strings."""

from collections.abc import Callable
from pathlib import Path

from gilda import Grounder, Term, dump_terms
from gilda.process import normalize

from benchmarks.peers.tools import Tool, read_names


def build(sources: Path, folder: Path) -> None:
    terms = []
    for id_, (name, *synonyms), mentions in read_names(sources):
        prefix, number = id_.split(":") if ":" in id_ else ("MESH", id_)  # MEDIC's root is "C"
        for status, texts in {"name": [name], "synonym": synonyms, "curated": mentions}.items():
            for text in texts:
                terms.append(Term(normalize(text), text, prefix, number, name, status, "medic"))
    dump_terms(terms, folder / "terms.tsv.gz")


def load(folder: Path) -> Tool:
    ground = Grounder(folder / "terms.tsv.gz").ground
    return Tool(
        ground,
        lambda texts: list(map(ground, texts)),
        lambda texts: [[f"{m.term.db}:{m.term.id}" for m in ground(text)[:1]] for text in texts],
    )


def annotator(folder: Path) -> Callable[[str], list[tuple[int, int, str]]]:
    """Each span's start, end and best id, without the models that Gilda would download."""
    from gilda.ner import annotate

    grounder = Grounder(folder / "terms.tsv.gz")
    grounder.gilda_disambiguators, grounder.adeft_disambiguators = {}, {}
    return lambda text: [
        (found.start, found.end, f"{found.matches[0].term.db}:{found.matches[0].term.id}")
        for found in annotate(text, grounder=grounder)
    ]
