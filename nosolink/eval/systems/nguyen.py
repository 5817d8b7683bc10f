"""The pipeline of Nguyen et al.: abbreviations, a dictionary, then a Siamese CNN."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from nosolink.arrays import Floats, Ints
from nosolink.data.concepts import Vocabulary
from nosolink.data.corpora import read_corpus
from nosolink.data.documents import Document
from nosolink.encoder.convolution import Convolution
from nosolink.encoder.training import train_encoder
from nosolink.encoder.words import WordVectors
from nosolink.eval.systems.base import ScoredNames
from nosolink.eval.systems.dictionary import Dictionary
from nosolink.eval.systems.network import NetworkSystem, encode_all
from nosolink.eval.systems.pairs import PairTable
from nosolink.eval.systems.word_vectors import Tokens
from nosolink.indexer.scan import cpu_scan
from nosolink.indexer.vectors import store_vectors

HELD_OUT = 0.3  # of the training articles, to stop early by
BATCH = 64
RATE = 0.002
MARGIN = 1.3
DROPOUT = 0.5
LOOK_ALIKES = 64
PER_CONCEPT = 3  # names an epoch, on average


class Nguyen(NetworkSystem):
    """The network ranks names for the mentions that the dictionary leaves."""

    @dataclass(frozen=True)
    class Options(NetworkSystem.Options):
        abbreviations: bool = True
        mentions: bool = True
        epochs: int = 6

    @torch.random.fork_rng(devices=[])
    def learn(self, documents: Sequence[Document]) -> None:
        options = self.options
        training, development = self._split(documents)
        self._take_names(training)
        torch.manual_seed(options.seed)
        vectors = self.word_vectors(documents)
        self.network = Siamese(vectors, self.table.keys, options.tune_vectors).eval()
        task = ContrastiveTask(self.network, self.table, _look_alikes(self.table, self.vocabulary))
        self.train(task, options.epochs, RATE, development)
        self._take_names(documents)
        self.encode_names()

    def _split(self, documents: Sequence[Document]) -> tuple[Sequence[Document], list[Document]]:
        if self.options.dev:
            return documents, read_corpus(self.options.dev)
        labelled = [document for document in documents if any(self.labelled([document]))]
        random.Random(self.options.seed).shuffle(labelled)
        cut = int(HELD_OUT * len(labelled))
        return labelled[cut:], labelled[:cut]

    def _take_names(self, documents: Sequence[Document]) -> None:
        self.table = PairTable(self.names(documents))
        self.dictionary = Dictionary(
            self.vocabulary, documents if self.options.mentions else (), self.options
        )

    def encode_names(self) -> None:
        self.encoded = encode_all(self.network, self.table.keys)

    def rank(self, texts: Sequence[str], top_k: int) -> list[ScoredNames]:
        matches = self.dictionary.rank(texts, top_k)
        left = [text for text, match in zip(texts, matches, strict=True) if top_k > 1 or not match]
        nearest = dict(zip(left, self.table.rank(left, self._cosines, top_k), strict=True))
        return [match + nearest.get(text, []) for text, match in zip(texts, matches, strict=True)]

    def _cosines(self, keys: Sequence[Tokens]) -> Floats:
        return (encode_all(self.network, keys) @ self.encoded.T).numpy()


class Siamese(nn.Module):
    """A CNN over words and one over characters, in the paper's sizes, to a unit vector."""

    def __init__(self, vectors: WordVectors, keys: Sequence[Tokens], tune_vectors: bool) -> None:
        super().__init__()
        words = list(dict.fromkeys(word for key in keys for word in key))
        self.words = _branch(Convolution(vectors, words if tune_vectors else (), 64, 1), 256)
        self.characters = _branch(Convolution(WordVectors.empty(25), " ".join(words), 32, 4), 128)
        # Max pooling leaves all texts alike at first; without centring they barely come apart.
        self.joined = nn.Sequential(nn.Linear(384, 384), nn.BatchNorm1d(384, affine=False))

    def forward(self, keys: Sequence[Tokens]) -> torch.Tensor:
        both = torch.cat([self.words(keys), self.characters([" ".join(key) for key in keys])], 1)
        # One mask for the batch, or else dropout itself would set a pair apart.
        mask = functional.dropout(torch.ones(both.shape[1]), DROPOUT, self.training)
        return functional.normalize(self.joined(both * mask))


def _branch(convolution: Convolution, units: int) -> nn.Module:
    return nn.Sequential(convolution, nn.ReLU(), nn.Linear(len(convolution.bias), units), nn.Tanh())


class ContrastiveTask:
    """Hadsell's loss: a synonym is pulled in, and other names are pushed out to the margin.

    Each name brings a look-alike as its negative, and the batch shares them and the synonyms.
    """

    def __init__(self, network: nn.Module, table: PairTable, look_alikes: Ints) -> None:
        self.network, self.table, self.look_alikes = network, table, look_alikes
        weights = np.minimum(1, PER_CONCEPT / np.bincount(table.labels))[table.labels]
        self.chances = weights / weights.sum()
        self.steps = int(np.ceil(weights.sum() / BATCH))

    def losses(self, rng: np.random.Generator) -> Iterator[torch.Tensor]:
        keys, labels = self.table.keys, self.table.labels
        for anchors in rng.choice(len(keys), (self.steps, BATCH), p=self.chances):
            picks = rng.integers(self.look_alikes.shape[1], size=BATCH)
            names = [*self.table.synonyms(anchors, rng), *self.look_alikes[anchors, picks]]
            vectors = self.network([keys[row] for row in (*anchors, *names)])
            # Euclidean, between unit vectors. The root has no gradient at zero.
            distances = (2 - 2 * vectors[:BATCH] @ vectors[BATCH:].T).clamp_min(1e-6).sqrt()
            wrong = torch.from_numpy(labels[anchors, None] != labels[names])
            push = ((MARGIN - distances).relu().square() * wrong).sum(1)
            yield (distances.diagonal().square() + push).mean() / 2


def _look_alikes(table: PairTable, vocabulary: Vocabulary) -> Ints:
    """Each row's nearest rows by character n-grams, which an untrained encoder goes by."""
    encoder = train_encoder([vocabulary], epochs=0, device="cpu")
    vectors = encoder.encode([" ".join(key) for key in table.keys])
    store = store_vectors(vectors)  # the scan lives only as long as this does
    return cpu_scan(store, exact=False)(vectors, min(LOOK_ALIKES, len(vectors)))
