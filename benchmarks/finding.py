"""The figures of docs/annotating.md: `python -m benchmarks.finding DATA_FOLDER [--gilda]`."""

import argparse
import json
import statistics
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks import corpora
from benchmarks.figures import hardware, publish, table
from benchmarks.peers.environment import CACHE, peers_python
from benchmarks.peers.worker import CLOCKS, stopwatch, work
from nosolink import Annotation, Candidate, Link, Linker, Part
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Document
from nosolink.eval.finding import FindingScores, evaluate_finding, score_finding
from recipe.spans import CONDITIONS, fifth, read_spans

PAGE = "docs/annotating.md"
CLINICAL = {
    "Chia, conditions": ("Chia", CONDITIONS),
    "MACCROBAT, diseases": ("MACCROBAT", {"Disease_disorder"}),
    "MACCROBAT, diseases, signs and symptoms": ("MACCROBAT", CONDITIONS),
    "MedMentions, diseases and symptoms": ("MedMentions", CONDITIONS),
}


def accuracy(name: str, scores: Sequence[FindingScores]) -> list[str]:
    keys = ("span_precision", "span_recall", "span_f1", "document_f1")
    return [name, *(" / ".join(f"{100 * s.rates[key].value:.1f}" for s in scores) for key in keys)]


def clinical(linker: Linker, documents: Sequence[Document], types: set[str]) -> list[str]:
    """A condition counts as negated if any span that overlaps it is."""
    total, pairs = 0, []
    found = linker.annotate_many([document.text for document in documents])
    for document, spans in zip(documents, found, strict=True):
        for gold in (a for a in document.annotations if a.type in types):
            total += 1
            if said := [s.assertion for s in spans if s.start < gold.end and gold.start < s.end]:
                pairs.append(("negated" in gold.parts, "negated" in said))
    negated, both = sum(gold for gold, _ in pairs), sum(map(all, pairs))
    negation = f"{200 * both / sum(map(sum, pairs)):.1f}" if negated else "-"
    return [f"{total:,}", f"{100 * len(pairs) / total:.1f}", negation]


def speeds(linker: Linker, texts: list[str], clock: str) -> list[list[str]]:
    """The median of three runs, each with the caches of words emptied."""
    linker.annotate_many(texts[:100])
    seconds = stopwatch(clock)
    calls: dict[str, tuple[Callable[[list[str]], object], list[str]]] = {
        "`annotate_many`": (linker.annotate_many, texts),
        "`annotate`, one at a time": (lambda some: list(map(linker.annotate, some)), texts[:200]),
    }
    return [
        [name, f"{len(some) / statistics.median(seconds(call, some) for _ in range(3)):,.0f}"]
        for name, (call, some) in calls.items()
    ]


def gilda(
    linker: Linker, tests: Sequence[Sequence[Document]], cache: Path, clock: str
) -> tuple[list[FindingScores], float]:
    """Its scores and its abstracts a second, given the same names."""
    vocabulary, texts = linker.index.vocabulary, [d.text for test in tests for d in test]
    with tempfile.TemporaryDirectory() as name:
        scratch, python = Path(name), peers_python(cache)
        (scratch / "names.json").write_text(json.dumps([(c.id, c.names, []) for c in vocabulary]))
        job = {"tool": "gilda", "folder": scratch, "clock": clock}
        work("build", scratch, python, sources=scratch, **job)
        done = work("annotate", scratch, python, texts=texts, **job)
    found = (
        [Annotation(a, b, Link("", 1, (Part("", Candidate(i, "", "", 1)),))) for a, b, i in spans]
        for spans in done["spans"]
    )
    scores = [score_finding(test, [next(found) for _ in test], vocabulary) for test in tests]
    return scores, len(texts) / done["seconds"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the data folder")
    parser.add_argument("--gilda", action="store_true", help="run Gilda's annotate too")
    parser.add_argument("--cache", type=Path, default=CACHE, help="for Gilda")
    parser.add_argument("--clock", choices=CLOCKS, default="wall")
    arguments = parser.parse_args()
    linker = Linker.load()
    tests = [read_corpus(corpus.test) for corpus in corpora.corpora(arguments.data)]
    rows = [accuracy("nosolink", [evaluate_finding(linker, test) for test in tests])]
    rates = speeds(linker, [d.text for test in tests for d in test], arguments.clock)
    if arguments.gilda:
        scores, rate = gilda(linker, tests, arguments.cache, arguments.clock)
        rows.append(accuracy("Gilda", scores))
        rates.append(["Gilda's `annotate`", f"{rate:,.0f}"])
    header = ["NCBI / BC5CDR, %", "Span precision", "Span recall", "Span F1", "End-to-end F1"]
    publish(PAGE, "abstracts", table(header, rows))

    spans = read_spans(arguments.data)
    rows = [
        [label, *clinical(linker, [d for d in spans[name] if fifth(d) == 0], types)]
        for label, (name, types) in CLINICAL.items()
    ]
    publish(PAGE, "clinical", table(["", "Marked", "Overlapped, %", "Negation F1"], rows))
    per = "a second" if arguments.clock == "wall" else "a second of processor time"
    publish(PAGE, "speed", table([hardware(), f"Abstracts {per}"], rates))


if __name__ == "__main__":
    main()
