"""Giving every tool the same vocabulary and strings, and running each in turn."""

import json
import shutil
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks import mentions
from benchmarks.corpora import medic, ncbi
from benchmarks.peers.environment import peers_python
from benchmarks.peers.worker import work
from nosolink import Candidate, Link, Linker, Part
from nosolink.data.abbreviations import Abbreviations
from nosolink.data.corpora import labelled_mentions, read_corpus
from nosolink.data.vocabularies import read_vocabulary
from nosolink.eval.evaluation import evaluate, score

Figures = dict[str, float]

OUTSIDE = {"gilda", "scispacy", "text2term"}  # the tools that live in the other environment
ON_CONDITIONS = {"nosolink", "gilda"}  # the others would take minutes a round
MOST_ROUNDS = {"text2term": 3, "bert": 1}
BUILDS = {"scispacy": 1, "bert": 0}
KEPT = "scispacy"  # whose build outlasts the run
CALLS = 300
SHORT_LIST = 256


class Comparison:
    """NCBI's standard set-up. `cache` outlasts the run, and `scratch` does not."""

    def __init__(self, data: Path, cache: Path, scratch: Path, clock: str) -> None:
        self.cache, self.scratch, self.clock = cache, scratch, clock
        corpus = ncbi(data)
        files = [medic(data), corpus.train, corpus.development]
        self.vocabulary, self.test = read_vocabulary(files[0]), read_corpus(corpus.test)
        rows = self._names(files[1:])
        (scratch / "files.json").write_text(json.dumps(list(map(str, files))))
        (scratch / "names.json").write_text(json.dumps(rows))

        names = {text.lower() for _, own, used in rows for text in (*own, *used)}
        articles = mentions.articles(data)
        strings = mentions.distinct(articles)
        known = [text for text in strings if text.lower() in names]
        novel = mentions.unmatched(strings, names)
        others = mentions.distinct(articles, diseases=False)
        self.batches = {"corpus": strings, "unmatched": novel}
        self.conditions = mentions.conditions(data)
        (scratch / "conditions.json").write_text(json.dumps(self.conditions))
        self.pythons: dict[str, str] = {}  # the version that each tool ran on
        self.calls = {"known": known[:CALLS], "novel": novel[:CALLS]}
        self.warm_up = sorted({*others[:200], *(c.name for c in self.vocabulary.concepts[:50])})
        self.warm_up = [text for text in self.warm_up if text not in strings]

    def _names(self, corpora: Sequence[Path]) -> list[tuple[str, tuple[str, ...], list[str]]]:
        """A mention goes to its commonest concept alone, since no peer can weigh its uses."""
        uses: dict[str, Counter[str]] = defaultdict(Counter)
        for text, ids in labelled_mentions(read_corpus(*corpora)):
            if len(ids) == 1 and (concept := self.vocabulary.get(ids[0])):
                uses[text][concept.id] += 1
        used = defaultdict(list)
        for text, counts in uses.items():
            used[counts.most_common(1)[0][0]].append(text)
        return [(concept.id, concept.names, used[concept.id]) for concept in self.vocabulary]

    def run(self, tools: Sequence[str], rounds: int) -> dict[str, Figures]:
        """Each tool's medians. The tools take turns, so that noise falls on all alike."""
        runs: dict[str, list[dict[str, Any]]] = defaultdict(list)
        for turn in range(rounds):
            for tool in tools:
                if turn < MOST_ROUNDS.get(tool, rounds):
                    print(f"round {turn + 1} of {rounds}: {tool}", file=sys.stderr)
                    build = self._kept_build if tool == KEPT else self._build
                    built = build(tool) if turn < BUILDS.get(tool, 3) else {}
                    runs[tool].append(built | self._link(tool, scored=turn == 0))
        answers = {tool: runs[tool][0].pop("ids", None) for tool in tools}
        figures = {
            tool: {key: statistics.median(r[key] for r in done if key in r) for key in done[0]}
            for tool, done in runs.items()
        }
        for tool, ids in answers.items():
            if ids:
                figures[tool]["accuracy"] = self._accuracy(ids)
        linker = Linker.load(self._folder("nosolink"))
        figures["nosolink"]["accuracy_in_context"] = 100 * evaluate(linker, self.test).exact_set
        return figures

    def _python(self, tool: str) -> str:
        return peers_python(self.cache) if tool in OUTSIDE else sys.executable

    def _folder(self, tool: str) -> Path:
        return (self.cache if tool == KEPT else self.scratch) / tool

    def _build(self, tool: str) -> dict[str, Any]:
        shutil.rmtree(self._folder(tool), ignore_errors=True)
        self._folder(tool).mkdir()
        return self._work("build", tool, sources=self.scratch)

    def _kept_build(self, tool: str) -> dict[str, Any]:
        """Only its processor time is worth setting beside the figures of another run."""
        folder, names = self._folder(tool), self.scratch / "names.json"
        record = folder / "build.json"
        if not record.exists():
            print(f"building {folder}, once; it takes ten minutes or so", file=sys.stderr)
            timings = self._build(tool)
            shutil.copy(names, folder)
            record.write_text(json.dumps(timings))
        elif (folder / names.name).read_bytes() != names.read_bytes():
            print(f"{folder} was built from other names; delete it to renew it", file=sys.stderr)
        return {"cpu": json.loads(record.read_bytes())["cpu"]}

    def _link(self, tool: str, *, scored: bool) -> dict[str, Any]:
        batches, warm_up = self.batches, self.warm_up
        expanded = [
            expand(mention.text)
            for document in self.test
            for expand in [Abbreviations(document.text).expand]
            for mention in document.mentions
        ]
        if tool == "bert":
            batches = {name: texts[:SHORT_LIST] for name, texts in batches.items()}
            warm_up, scored = warm_up[:32], False
        job: dict[str, Any] = {"batches": batches, "calls": self.calls, "warm_up": warm_up}
        if tool in ON_CONDITIONS:
            job["conditions"] = self.scratch / "conditions.json"
        figures = self._work("link", tool, **job, scored=expanded if scored else [])
        self.pythons[tool] = figures.pop("python")
        return figures

    def _work(self, task: str, tool: str, **job: Any) -> dict[str, Any]:
        job |= {"tool": tool, "folder": self._folder(tool), "clock": self.clock}
        return work(task, self.scratch, self._python(tool), **job)

    def _accuracy(self, answers: list[list[str]]) -> float:
        parts = (tuple(Part("", Candidate(id_, "", "", 1)) for id_ in ids) for ids in answers)
        links = [[Link(m.text, 1, next(parts)) for m in d.mentions] for d in self.test]
        return 100 * score(self.test, links, self.vocabulary).exact_set
