"""The index, strings and articles that the sections share."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks import mentions
from benchmarks.corpora import medic, ncbi
from benchmarks.peers.worker import work
from nosolink import Linker


def generated(texts: Sequence[str]) -> Iterator[str]:
    """Endless distinct strings, each a real one with a word of another put into it."""
    rng, met = random.Random(0), set(texts)
    while True:
        words = rng.choice(texts).split()
        words.insert(rng.randint(0, len(words)), rng.choice(rng.choice(texts).split()))
        if (text := " ".join(words)) not in met:
            met.add(text)
            yield text


class Workload:
    """NCBI's standard set-up, built into `index` when it is first needed."""

    def __init__(
        self, data: Path, sources: Path, scratch: Path, clock: str, many: int, rounds: int
    ) -> None:
        self.data, self.sources, self.scratch = data, sources, scratch
        self.clock, self.many, self.rounds = clock, many, rounds
        self.articles = mentions.articles(data)
        self.corpus = mentions.distinct(self.articles)
        self.warm_up = mentions.distinct(self.articles, diseases=False)[:200]
        train = ncbi(data)
        self.set_up = [medic(data), "--corpus", train.train, "--corpus", train.development]

    def command(self, *arguments: object) -> dict[str, Any]:
        """The seconds and peak memory of a `nosolink` command."""
        return work("command", self.scratch, clock=self.clock, arguments=list(map(str, arguments)))

    @cached_property
    def index(self) -> Path:
        self.command("build", *self.set_up, "--output", self.scratch / "medic.index")
        return self.scratch / "medic.index"

    @cached_property
    def linker(self) -> Linker:
        return Linker.load(self.index, device="cpu")

    @cached_property
    def unmatched(self) -> list[str]:
        return mentions.unmatched(self.corpus, self.linker.index.names.keys)

    def repeating(self, count: int) -> list[str]:
        """Corpus mentions at their own frequencies, each a string of its own, as when read."""
        texts = [mention.text for article in self.articles for mention in article.mentions]
        return [text.encode().decode() for text in random.Random(0).choices(texts, k=count)]

    def never_repeating(self, count: int) -> list[str]:
        return list(islice(generated(self.unmatched), count))
