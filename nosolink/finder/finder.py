"""The Finder, and the folder that one is saved in."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from nosolink.arrays import Floats
from nosolink.data import text
from nosolink.data.files import StrPath, require_free, staged
from nosolink.errors import NosolinkError
from nosolink.finder.constraints import constrain
from nosolink.finder.names import NameMatcher, mark
from nosolink.finder.network import Weights, embed, score
from nosolink.finder.settle import Span, settle
from nosolink.finder.tokens import Tokens
from nosolink.finder.words import WordTable, genres
from nosolink.resources import FINDER

FORMAT = 1


@dataclass(frozen=True, eq=False, repr=False)
class Finder:
    """Finds the spans that name diseases. It needs no encoder or lexicon but what it holds.

    `articles` holds the fingerprints of those that it was trained on.
    """

    words: WordTable
    weights: Weights
    articles: frozenset[str] = frozenset()

    def find(self, texts: Sequence[str], names: NameMatcher) -> list[list[Span]]:
        """For each text, its spans in order. None overlap."""
        tokens = Tokens.of(texts)
        if not tokens:
            return [[] for _ in texts]
        return settle(tokens, self.score(tokens, names))

    def score(self, tokens: Tokens, names: NameMatcher) -> Floats:
        """The log probability of each tag for each token."""
        numbers, traits = self.words.numbers(tokens.keys), self.words.trait_rows(tokens.words)
        words, matches = embed(self.weights, numbers, traits), names.match(tokens)
        scores = score(self.weights, words, tokens, mark(tokens, matches), genres(numbers, tokens))
        constrain(scores, tokens, matches, unmet=traits[:, 0] == len(self.words.traits))
        return scores

    @classmethod
    @cache
    def shipped(cls) -> Self:
        return cls.load(FINDER)

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        path = Path(folder)
        if not (path / "finder.json").is_file():
            raise NosolinkError(f"{folder}: not a finder (it has no finder.json)")
        try:
            about = json.loads((path / "finder.json").read_bytes())
            if about["format"] > FORMAT:
                raise NosolinkError(f"{folder}: saved by a newer nosolink; upgrade to open it")
            arrays = load_file(path / "weights.safetensors")
            words = WordTable(*(arrays.pop(f"words.{field.name}") for field in fields(WordTable)))
            weights = {name: array.astype(np.float32) for name, array in arrays.items()}
            return cls(words, weights, frozenset(about["articles"]))
        except (OSError, KeyError, TypeError, json.JSONDecodeError, SafetensorError) as error:
            raise NosolinkError(f"{folder}: the finder is damaged ({error})") from error

    def save(self, folder: StrPath) -> None:
        """Write a new folder, whole or not at all."""
        require_free(folder)
        arrays = {f"words.{name}": array for name, array in vars(self.words).items()}
        arrays |= {name: array.astype(np.float16) for name, array in self.weights.items()}
        about = {"format": FORMAT, "normalizer": text.VERSION, "articles": sorted(self.articles)}
        with staged(folder) as scratch:
            scratch.mkdir()
            (scratch / "weights.safetensors").write_bytes(save(arrays))
            (scratch / "finder.json").write_text(json.dumps(about))
