"""Three corpora of spans without ids: trial criteria, case reports and more abstracts.

They draw boundaries unlike NCBI and BC5CDR, and leave out the "chest" of "chest pain". So the
words that modify a disease are marked as unsure, and the finder may take them or leave them.
"""

import gzip
import tarfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from nosolink.data.documents import Annotation, Document
from nosolink.data.text import normalize
from nosolink.data.word_tables import word_table
from nosolink.finder import NameMatcher
from nosolink.finder.lessons import UNSURE
from nosolink.finder.tokens import Tokens
from recipe.pins import pinned_file

CONDITIONS = {
    *("Condition", "Disease_disorder", "Sign_symptom"),
    *("T047", "T191", "T048", "T184", "T019"),
}
# Findings, injuries and abnormal functions, of which only some are diseases.
_DOUBTFUL = {"T033", "T037", "T046", "T020", "T049", "T190"}
# Chia's marks for criteria that were left unannotated.
_SKIPPED = {
    *("Non-query-able", "Post-eligibility", "Non-representable", "Informed_consent"),
    *("Pregnancy_considerations", "Competing_trial", "Undefined_semantics"),
}
_MODIFIERS = {"Qualifier", "Biological_structure", "Detailed_description"}
_MODIFIERS |= {"T023", "T029", "T079", "T080", "T082", "T169"}
_OTHER_THINGS = {"Drug", "Procedure", "Measurement", "Medication", "Therapeutic_procedure"}
_VAGUE = {"disease", "disorder", "symptom", "condition", "illness", "syndrome", "sign"}


def read_spans(data: Path) -> dict[str, list[Document]]:
    """Each corpus with its own types. A negated annotation has the one part "negated"."""
    return {
        "Chia": _read_brat(pinned_file(data, "chia.tar.xz")),
        "MACCROBAT": _read_brat(pinned_file(data, "maccrobat.tar.xz")),
        "MedMentions": list(_read_conll(pinned_file(data, "medmentions-dev.conll"))),
    }


def fifth(document: Document) -> int:
    """Fifth 0 is never trained on. A trial's inclusion and exclusion criteria stay together."""
    return zlib.crc32(document.id.partition("_")[0].encode()) % 5


def for_training(document: Document, names: NameMatcher) -> Document:
    """With the types that `train_finder` reads, and conditions widened to whole names."""
    tokens = Tokens.of([document.text])
    matches = names.match(tokens)
    starts, ends = tokens.starts[matches.firsts], tokens.ends[matches.lasts]
    marked, unsure, edges = [], [], set()
    for a in document.annotations:
        if a.type in CONDITIONS:
            around = (starts <= a.start) & (ends >= a.end)
            start, end = (
                int(starts[around].min(initial=a.start)),
                int(ends[around].max(initial=a.end)),
            )
            text = document.text[start:end]
            if (key := normalize(text)) not in _placeholders():
                marked.append(Annotation(start, end, text, UNSURE if key in _VAGUE else "Disease"))
                edges.add(start)
    for a in sorted(document.annotations, key=lambda a: -a.end):
        if a.type in _DOUBTFUL | _SKIPPED or (a.type in _MODIFIERS and a.end + 1 in edges):
            unsure.append((a.start, a.end))
            edges.add(a.start)
    # A name that was left unmarked is more often an oversight than no disease, unless it
    # begins a longer term.
    for start, end in zip(
        starts[~matches.short].tolist(), ends[~matches.short].tolist(), strict=True
    ):
        if not any(a.start <= start and end < a.end for a in document.annotations):
            unsure.append((start, end))
    for start, end in unsure:
        end = min([end, *(a.start for a in marked if a.is_disease and start <= a.start)])
        marked.append(Annotation(start, end, document.text[start:end], UNSURE))
    others = (a for a in document.annotations if a.type in _OTHER_THINGS)
    return replace(document, annotations=(*marked, *others))


@cache
def _placeholders() -> set[str]:
    """MACCROBAT counts "healthy" among its signs."""
    return {normalize(text) for text, why in word_table("not_diseases") if why == "placeholder"}


def _read_brat(path: Path) -> list[Document]:
    with tarfile.open(path) as archive:
        members = ((Path(member.name), archive.extractfile(member)) for member in archive)
        files = {name: file.read().decode() for name, file in members if file}
    return [
        _brat_document(name.stem, text, files[name.with_suffix(".ann")].splitlines())
        for name, text in sorted(files.items())
        if name.suffix == ".txt"
    ]


def _brat_document(id_: str, text: str, lines: Iterable[str]) -> Document:
    """Some of Chia's offsets count a line end as one character, and some as two."""
    spans, events, negated = {}, {}, set()
    for line in lines:
        name, body, words = [*line.split("\t"), "", ""][:3]
        kind, *rest = body.replace(";", " ").split() or [""]
        if name.startswith("T"):
            spans[name] = Annotation(int(rest[0]), int(rest[-1]), words, kind)
        elif name.startswith("E"):
            events[name] = kind.partition(":")[2]
        elif kind == "Has_negation":
            negated.add(rest[0].partition(":")[2])
        elif kind == "POLARITY" and rest[1] == "NEG":
            negated.add(rest[0])
    negated = {events.get(name, name) for name in negated}
    text = max(
        (text, text.replace("\r\n", "\n")),
        key=lambda text: sum(text[a.start : a.end] == a.text for a in spans.values()),
    )
    # A span in pieces, as in "renal or hepatic failure", is taken from its first to its last.
    annotations = (
        replace(a, text=text[a.start : a.end], parts=("negated",) * (name in negated))
        for name, a in spans.items()
    )
    return Document(id_, text, tuple(sorted(annotations, key=lambda a: (a.start, -a.end))))


def _read_conll(path: Path) -> Iterator[Document]:
    """The file has tokens alone, so spaces are put where English has them."""
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    for article in content.decode().split("-DOCSTART-")[1:]:
        id_, *rows = article.splitlines()
        text, spans = "", list[Annotation]()
        for word, *_, tag in (row.split("\t") for row in rows if row.strip()):
            attached = word in {*".,;:)]%?-/", "'s"} or text[-1:] in "([-/"
            text += word if attached else f" {word}"
            if tag.startswith("B-"):
                spans.append(Annotation(len(text) - len(word), len(text), word, tag[2:6]))
            elif tag.startswith("I-") and spans:
                spans[-1] = replace(spans[-1], end=len(text), text=text[spans[-1].start :])
        yield Document(id_.strip(" ()"), text, tuple(spans))
