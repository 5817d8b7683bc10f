"""The CNN ranker of Chang's thesis (2019), with the variants that it compares."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch
from scipy.special import expit
from torch import nn
from torch.nn import functional

from nosolink.arrays import Floats
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Document
from nosolink.encoder.cnn import FILTERS, WIDTH
from nosolink.encoder.convolution import Convolution
from nosolink.encoder.words import WordVectors
from nosolink.errors import NosolinkError
from nosolink.eval.systems.base import ScoredNames
from nosolink.eval.systems.network import NetworkSystem, encode_all
from nosolink.eval.systems.options import Positive
from nosolink.eval.systems.pairs import Pairs, PairTable
from nosolink.eval.systems.word_vectors import Tokens

HIDDEN = 64
LENGTH = 10  # tokens read of a text
BATCH = 128
PRETRAINING_BATCH = 512
RATE = 0.006
HIGHEST = 16  # negatives that a mention learns from
_GAIN = 10.0  # a cosine spans little, and the weights after it would take long to grow
_PAIRS = 2**14  # scored at a time


class Chang(NetworkSystem):
    """Scores every name as a match or not. The defaults are the thesis's best setting."""

    @dataclass(frozen=True)
    class Options(NetworkSystem.Options):
        encoders: Literal["shared", "separate"] = "shared"
        similarity: Literal["cosine", "matrix", "none"] = "cosine"
        join: bool = True
        filters: Positive = FILTERS
        width: Positive = WIDTH
        activation: Literal["relu", "tanh"] = "relu"
        negatives: Positive = 999
        pretraining: Literal["synonyms", "exact", "none"] = "synonyms"
        pretraining_epochs: int = 3

        def __post_init__(self) -> None:
            if self.similarity == "none" and not self.join:
                raise NosolinkError("with no similarity and no join layer there is no score")

    network: MatchNetwork

    @torch.random.fork_rng(devices=[])
    def learn(self, documents: Sequence[Document]) -> None:
        options = self.options
        development = read_corpus(options.dev) if options.dev else []
        labelled = list(self.labelled(documents))
        # Homonyms score alike. The thesis leaves such ties open; here the commoner concept wins.
        uses = Counter(name.concepts for name in labelled)
        names = sorted(self.names(documents), key=lambda name: -uses[name.concepts])
        self.table = table = PairTable(names)
        mentions = table.likest_names(labelled)
        if not mentions.anchors and options.pretraining == "none":
            raise NosolinkError("without pre-training, chang needs a corpus to train on")
        keys = [*table.keys, *mentions.anchors] if options.tune_vectors else []
        torch.manual_seed(options.seed)
        self.network = MatchNetwork(self.word_vectors(documents), keys, options).eval()

        def pretraining_pairs(rng: np.random.Generator) -> Pairs:
            rows = np.arange(len(table.keys))
            exact = options.pretraining == "exact"
            return Pairs(table.keys, rows if exact else table.synonyms(rows, rng))

        if options.pretraining != "none":
            task = MatchingTask(self.network, table, pretraining_pairs, PRETRAINING_BATCH)
            self.train(task, options.pretraining_epochs, RATE, ())
        if mentions.anchors:
            task = MatchingTask(self.network, table, lambda _: mentions, BATCH)
            self.train(task, options.epochs, RATE, development)
        self.encode_names()

    def encode_names(self) -> None:
        self.encoded = encode_all(self.network.encode_names, self.table.keys)

    def rank(self, texts: Sequence[str], top_k: int) -> list[ScoredNames]:
        rankings = self.table.rank(texts, self._logits, top_k)
        return [[(name, float(expit(logit))) for name, logit in ranking] for ranking in rankings]

    @torch.no_grad()
    def _logits(self, keys: Sequence[Tokens]) -> Floats:
        return self.network.score(self.network.encode_mentions(keys), self.encoded).numpy()


class MatchNetwork(nn.Module):
    """Two encodings and their similarity, joined, through a hidden layer, to one logit."""

    def __init__(self, vectors: WordVectors, tuned: Sequence[Tokens], options: Chang.Options):
        super().__init__()
        self.options, filters = options, options.filters
        words = [word for key in tuned for word in key]
        self.encoders = nn.ModuleList(
            Convolution(vectors, words, filters, options.width)
            for _ in range(1 if options.encoders == "shared" else 2)
        )
        self.matrix = nn.Parameter(torch.randn(filters, filters) / filters**0.5)
        # The hidden layer's weights in three parts, so that each text passes through its part once.
        self.from_mention = nn.Linear(filters, HIDDEN)
        self.from_name = nn.Linear(filters, HIDDEN, bias=False)
        self.from_similarity = nn.Parameter(torch.randn(HIDDEN) / 4)
        # From the start the logit grows with the similarity, and most pairs are no match.
        self.weights = nn.Parameter(self.from_similarity / 4 if options.join else torch.ones(1))
        self.bias = nn.Parameter(torch.tensor(-_GAIN if options.similarity == "cosine" else -3.0))

    def encode_mentions(self, keys: Sequence[Tokens]) -> torch.Tensor:
        return self._encode(self.encoders[0], keys)

    def encode_names(self, keys: Sequence[Tokens]) -> torch.Tensor:
        return self._encode(self.encoders[-1], keys)

    def _encode(self, encoder: nn.Module, keys: Sequence[Tokens]) -> torch.Tensor:
        responses: torch.Tensor = encoder([key[:LENGTH] for key in keys])
        return responses.relu() if self.options.activation == "relu" else responses.tanh()

    def forward(
        self, mentions: torch.Tensor, names: torch.Tensor, columns: torch.Tensor | None = None
    ) -> torch.Tensor:
        """A logit for each mention with each name, or with each in its own row of `columns`."""
        similarity, from_name = self._similarity(mentions, names), self.from_name(names)
        if columns is not None:
            similarity = similarity.gather(1, columns)
            from_name = functional.embedding(columns, from_name)
        features = similarity[..., None]
        if self.options.join:
            hidden = self.from_mention(mentions)[:, None] + from_name
            features = hidden.addcmul_(features, self.from_similarity).relu_()
        return torch.matmul(features, self.weights) + self.bias

    @torch.no_grad()
    def score(self, mentions: torch.Tensor, names: torch.Tensor) -> torch.Tensor:
        """`forward` for many names, in pieces whose hidden layer stays in the processor's cache."""
        return torch.cat([self(mentions, some) for some in names.split(_PAIRS // len(mentions))], 1)

    def _similarity(self, mentions: torch.Tensor, names: torch.Tensor) -> torch.Tensor:
        if self.options.similarity == "cosine":
            return _GAIN * functional.normalize(mentions) @ functional.normalize(names).T
        if self.options.similarity == "matrix":
            return mentions @ self.matrix @ names.T / math.sqrt(len(self.matrix))
        return torch.zeros(len(mentions), len(names))


class MatchingTask:
    """Binary cross-entropy on each positive and on random negatives, which a batch shares.

    All negatives are scored, but only a mention's highest are learned from: the gradient of the
    others is next to nothing, and would take most of the time.
    """

    def __init__(
        self,
        ranker: MatchNetwork,
        table: PairTable,
        pairs: Callable[[np.random.Generator], Pairs],
        batch: int,
    ) -> None:
        self.ranker, self.table, self.pairs = ranker, table, pairs
        self.steps = -(-len(pairs(np.random.default_rng(0)).anchors) // batch)

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        anchors, positives = self.pairs(rng)
        ranker, keys, labels = self.ranker, self.table.keys, self.table.labels
        count = ranker.options.negatives
        for batch in np.array_split(rng.permutation(len(anchors)), self.steps):
            negatives = rng.integers(len(keys), size=count)
            mentions = ranker.encode_mentions([anchors[i] for i in batch.tolist()])
            names = ranker.encode_names([keys[row] for row in (*negatives, *positives[batch])])
            synonyms = torch.from_numpy(labels[positives[batch], None] == labels[negatives])
            scores = ranker.score(mentions, names[:count]).masked_fill_(synonyms, -torch.inf)
            highest, columns = scores.topk(min(count, HIGHEST))
            own = count + torch.arange(len(batch))[:, None]
            logits = ranker(mentions, names, torch.cat([own, columns], 1))
            wrong = functional.softplus(logits[:, 1:]) * highest.isfinite()
            yield (functional.softplus(-logits[:, 0]) + wrong.sum(1)).mean()
