"""The Linker: the one class that every interface calls."""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import cache, lru_cache, partial
from itertools import batched, chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, Self

from nosolink.background import THREADS, in_turns
from nosolink.data.concepts import Concept, Correction, Vocabulary
from nosolink.data.corrections import read_corrections
from nosolink.data.documents import Document
from nosolink.data.files import StrPath
from nosolink.encoder import Encoder
from nosolink.errors import NosolinkError
from nosolink.finder import Finder, NameMatcher, Span
from nosolink.indexer import Index, build_index, extend_index, load_index, save_index
from nosolink.indexer.builtin import builtin_folder, builtin_index
from nosolink.indexer.corrections import Corrections, as_rows
from nosolink.indexer.nearest import Nearest
from nosolink.indexer.restrict import restrict_index
from nosolink.indexer.scan import Device
from nosolink.search.annotate import Groups, annotate
from nosolink.search.article import Article
from nosolink.search.correct import answered, correct
from nosolink.search.corrected_spans import with_corrected
from nosolink.search.explain import Explainer
from nosolink.search.lexicon import Lexicon
from nosolink.search.limits import check_top_k, checked, checked_text, context_text, listed
from nosolink.search.map import BUILTIN_FOR, Mapper, spelled_prefix
from nosolink.search.model import Model
from nosolink.search.overlay import Overlay
from nosolink.search.pipeline import Options, Pipeline
from nosolink.search.read import Mention
from nosolink.search.received import reduce_once
from nosolink.search.results import Annotation, Candidate, Link, Part
from nosolink.search.roll_up import RollUp

THRESHOLD = 0.25
_SIBLINGS = {"builtin": "mondo", "mondo": "builtin"}
_sibling_vocabulary = cache(Vocabulary.builtin)  # a server lays its file over at each change
_BATCHES = (256, 2048)  # the fewest mentions that are worth a thread, and the most at a time
_CONTEXTS = 8  # kept as they were read, for a caller who links an article a mention at a time


class Linker:
    """Links mentions to the concepts of an index. One linker can serve many threads.

    It never changes. One that was loaded pickles as its folder's path and its corrections, and
    refuses to unpickle if that folder holds another index by then; any other pickles whole.

    >>> Linker.load().link("Wilson's disease").ids
    ['MESH:D006527']
    """

    def __init__(
        self,
        index: Index,
        *,
        to: str | None = None,
        roll_up: str | Iterable[str] | None = None,
        device: Device = "auto",
        exact: bool = False,
        float16: bool = False,
        model: Model | None = None,
        lexicon: Lexicon | None = None,
        finder: Finder | StrPath | None = None,
    ) -> None:
        self.index = index
        self._finder = finder if isinstance(finder, Finder | None) else Finder.load(finder)
        nearest = Nearest(index, device, exact=exact, float16=float16)
        if device == "cpu":
            index.encoder.to(device)  # a transformer otherwise takes a GPU if torch sees one
        self._pipeline = Pipeline(nearest, model or Model.shipped(), lexicon)
        self._read = lru_cache(_CONTEXTS)(partial(_read, index, self._pipeline))
        self.roll_up = tuple(_several(roll_up))
        if self.roll_up:
            self._pipeline.roll_up = RollUp(index, self.roll_up)
        if to is not None:
            self._pipeline.mapper = Mapper(index, to)
        self.to = self._pipeline.mapper.prefix if self._pipeline.mapper else None
        self._plain = partial(
            type(self),
            device=device,
            exact=exact,
            float16=float16,
            model=model,
            lexicon=lexicon,
            finder=self._finder,
        )
        self._like = partial(self._plain, to=to, roll_up=self.roll_up)
        self._remake: Callable[[], Linker] = partial(self._like, index)  # without the overlay
        self._overlay = _overlay(index, [], self.to)
        self._later: list[Correction] = []

    @classmethod
    def load(
        cls,
        index: StrPath | None = None,
        *,
        to: str | None = None,
        roll_up: str | Iterable[str] | None = None,
        device: Device = "auto",
        exact: bool = False,
        float16: bool = False,
        finder: Finder | StrPath | None = None,
        corrections: StrPath | Corrections | None = None,
    ) -> Self:
        """Open an index folder; by default, the built-in vocabulary.

        `to` is the id space of the answers, such as "MONDO". With no index, it also chooses the
        built-in vocabulary that is searched. `roll_up` lists broad concepts, or "top" for the main
        branches, and each link then says which of them it falls under.

        `exact` scans the full vectors on a CPU too. `float16` halves their memory on a GPU.
        `finder` is one of your own for `annotate`, or its folder. `corrections` are those of
        `with_corrections`.
        """
        name = "builtin"
        if index is None and to is not None:
            to = spelled_prefix(to, BUILTIN_FOR, "the built-in vocabularies")
            name = BUILTIN_FOR[to]
        loaded = builtin_index(name) if index is None else load_index(index)
        linker = cls(
            loaded,
            to=to,
            roll_up=roll_up,
            device=device,
            exact=exact,
            float16=float16,
            finder=finder,
        )
        if index is None:
            linker._remake = partial(_reopen_builtin, linker._like, name, builtin_folder(name).name)
        else:
            linker._remake = partial(_reopen, linker._like, Path(index).absolute(), loaded.stamp)
        return linker if corrections is None else linker.with_corrections(corrections)

    @classmethod
    def build(
        cls, concepts: Iterable[Concept], *, encoder: Encoder | None = None, device: Device = "auto"
    ) -> Self:
        """Index concepts in memory, by default with the shipped encoder."""
        return cls(build_index(concepts, encoder=encoder), device=device)

    def extend(self, concepts: Iterable[Concept] = (), corrections: Corrections = ()) -> Linker:
        """A new linker with more concepts or synonyms, and `{mention: id or ids}` corrected.

        This one and its folder stay as they are; `nosolink.add_to_index` changes a folder.
        """
        if self._pipeline.whole:
            raise NosolinkError("extend the whole linker, and then restrict the result")
        rows = as_rows(corrections)
        linker = self._like(extend_index(self.index, concepts, rows))
        overruled = {row.mention.strip() for row in rows}
        later = [row for row in self._later if row.mention.strip() not in overruled]
        return _overlaid(linker, later)

    def with_corrections(self, corrections: StrPath | Corrections | None) -> Self:
        """A linker that answers corrected mentions as a file, or `{mention: id or ids}`, says.

        They take the place of any that this one was given so, and win over the index's own.
        All else is shared, so it is quick to make. Call it again when the file has changed.
        """
        if isinstance(corrections, str | PathLike):
            corrections = read_corrections(corrections)
        return _overlaid(self, as_rows(corrections or ()))

    @property
    def corrections(self) -> Sequence[Correction]:
        """Those that it was given by `with_corrections`."""
        return self._later

    def __copy__(self) -> Self:
        linker = object.__new__(type(self))
        vars(linker).update(vars(self))
        return linker

    def save(self, folder: StrPath, *, replace: bool = False) -> None:
        """Write an index folder. `replace` lets it take the place of an index that is there."""
        save_index(self.index, folder, replace=replace)

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_once(self, _remade, self._remake, self._later)

    def concept(self, id_: str) -> Concept | None:
        """The concept that has this primary or alternate id, or alone has this other or old one."""
        return self.index.vocabulary.find(id_)

    def current(self, id_: str) -> Part | None:
        """The answer that stands for an id, which may be an old one, if any does."""
        try:
            entry = Correction(id_, (id_,)), (self._overlay.target(id_),)
        except NosolinkError:
            return None
        return next(iter(answered(Link(id_), entry, self._pipeline, Options()).parts), None)

    @property
    def has_corrections(self) -> bool:
        return bool(self._overlay.corrections)

    def correction(self, text: str) -> Correction | None:
        """The correction that applies to a mention, as it was given."""
        entry = self._overlay.find(text)
        return entry[0] if entry else None

    def ancestors(self, id_: str) -> list[str]:
        """The ids of all the concepts above one, the nearest first."""
        concepts = self.index.concepts
        return [concepts.ids[c] for c in concepts.hierarchy.ancestors(concepts.locate(id_))]

    def descendants(self, id_: str) -> list[str]:
        """The ids of all the concepts below one, the nearest first."""
        concepts = self.index.concepts
        return [concepts.ids[c] for c in concepts.hierarchy.descendants(concepts.locate(id_))]

    def restrict(
        self,
        *,
        branch: str | Iterable[str] | None = None,
        prefix: str | Iterable[str] | None = None,
    ) -> Linker:
        """A linker over part of this one's concepts. Make it once, and keep it.

        `branch` keeps a concept and all below it; `prefix` keeps the primary ids that start so.
        Either may be a list, and with both a concept must meet both.
        """
        branches, prefixes = _several(branch), _several(prefix)
        if not branches and not prefixes:
            return self
        linker = self._plain(restrict_index(self.index, branches, prefixes))
        linker.to, linker.roll_up = self.to, self.roll_up
        linker._pipeline.restrict_from(self._pipeline)
        linker._overlay, linker._later = self._overlay, self._later
        linker._remake = partial(_restricted, self._remake, branches, prefixes)
        return linker

    def link(
        self,
        text: str,
        *,
        context: str | None = None,
        top_k: int = 1,
        threshold: float | None = None,
        single: bool = False,
        explain: bool = False,
    ) -> Link:
        """Link one mention. `context` is the text around it, which may define its short forms.

        It abstains below the probability `threshold`. `single` never answers with two concepts.
        `explain` adds the route that the mention took, and the evidence for each candidate.
        """
        mention = checked(text), self._article(context)
        return self._run([mention], _options(top_k, threshold, single), explain)[0]

    def link_many(
        self,
        texts: Iterable[str],
        *,
        contexts: Iterable[str | None] | None = None,
        top_k: int = 1,
        threshold: float | None = None,
        single: bool = False,
        explain: bool = False,
    ) -> list[Link]:
        """One link a text, in order, each as `link` would give it."""
        texts = listed(texts, "texts")
        around = [""] * len(texts) if contexts is None else listed(contexts, "contexts")
        if len(around) != len(texts):
            raise NosolinkError(f"{len(texts)} texts came with {len(around)} contexts")
        given = [text if type(text) is str else context_text(text) for text in around]
        articles = {context: self._article(context) for context in dict.fromkeys(given)}
        mentions = list(zip(texts, map(articles.get, given), strict=True))
        return self._link(mentions, _options(top_k, threshold, single), explain)

    def link_documents(
        self,
        documents: Iterable[Document],
        *,
        top_k: int = 1,
        threshold: float | None = None,
        single: bool = False,
        explain: bool = False,
    ) -> list[list[Link]]:
        """For each document, a link for each disease mention, in the light of the others."""
        groups = [(d.text, [mention.text for mention in d.mentions]) for d in documents]
        return self._link_groups(groups, _options(top_k, threshold, single), explain)

    @property
    def finder(self) -> Finder:
        return self._finder or Finder.shipped()

    def annotate(
        self,
        text: str,
        *,
        top_k: int = 1,
        threshold: float | None = None,
        single: bool = False,
        explain: bool = False,
    ) -> list[Annotation]:
        """Find the diseases in running text and link them, in order of position.

        The options are those of `link`. A disease that gets no id is still an annotation.
        """
        return self.annotate_many(
            [text], top_k=top_k, threshold=threshold, single=single, explain=explain
        )[0]

    def annotate_many(
        self,
        texts: Iterable[str],
        *,
        top_k: int = 1,
        threshold: float | None = None,
        single: bool = False,
        explain: bool = False,
    ) -> list[list[Annotation]]:
        """One list a text, each as `annotate` would give it."""
        texts = list(map(checked_text, listed(texts, "texts")))
        link = partial(
            self._link_groups, options=_options(top_k, threshold, single), explain=explain
        )
        return annotate(texts, partial(self._find, self._pipeline.matcher), link)

    def search(self, texts: Iterable[str], top_k: int = 10) -> list[list[Candidate]]:
        """For each text, its `top_k` nearest distinct concepts by score, with no decision made."""
        check_top_k(top_k)
        return self._pipeline.search(list(map(checked, listed(texts, "texts"))), top_k)

    def _find(self, names: NameMatcher, texts: list[str]) -> list[list[Span]]:
        found = self.finder.find(texts, names)
        if not self._overlay.corrections:
            return found
        known = (self._pipeline.whole or self._pipeline).known
        pairs = zip(texts, found, strict=True)
        return [with_corrected(text, spans, self._overlay, known) for text, spans in pairs]

    def _article(self, text: str | None, mentions: Sequence[str] | None = None) -> Article | None:
        if not (text := context_text(text)) and not mentions:
            return None
        if mentions is None:
            return self._read(text)
        return Article(self.index, self._pipeline.known, text, mentions)

    def _link_groups(self, groups: Groups, options: Options, explain: bool) -> list[list[Link]]:
        mentions: list[Mention] = []
        for context, texts in groups:
            article = self._article(context, texts)
            mentions += [(text, article) for text in texts]
        links = iter(self._link(mentions, options, explain))
        return [list(islice(links, len(texts))) for _, texts in groups]

    def _link(self, mentions: list[Mention], options: Options, explain: bool) -> list[Link]:
        """Each distinct mention goes through the pipeline once, a batch at a time."""
        for text, _ in mentions:
            checked(text)
        distinct = dict.fromkeys(mentions)
        run = partial(self._run, options=options, explain=explain)
        size = min(max(len(distinct) // THREADS + 1, _BATCHES[0]), _BATCHES[1])
        found = in_turns(run, list(batched(distinct, size, strict=False)))
        links = dict(zip(distinct, chain.from_iterable(found), strict=True))
        return [links[mention] for mention in mentions]

    def _run(self, batch: Sequence[Mention], options: Options, explain: bool) -> list[Link]:
        trace = self._pipeline.run(batch, options)
        if explain:
            links = Explainer(self.index, trace, options.threshold).explained()
            trace = trace._replace(links=links)
        return correct(batch, trace, self._overlay, self._pipeline, options)


def _read(index: Index, pipeline: Pipeline, context: str) -> Article:
    return Article(index, pipeline.known, context)


def _overlay(index: Index, later: list[Correction], to: str | None) -> Overlay:
    """Over one built-in vocabulary, the other's ids are valid too."""
    sibling = _SIBLINGS.get(index.origin.vocabulary)
    return Overlay(index, later, to, partial(_sibling_vocabulary, sibling) if sibling else None)


def _overlaid[L: Linker](plain: L, later: list[Correction]) -> L:
    linker, whole = copy(plain), plain._pipeline.whole or plain._pipeline
    linker._overlay, linker._later = _overlay(whole.index, later, plain.to), later
    return linker


def _remade(remake: Callable[[], Linker], later: list[Correction]) -> Linker:
    return _overlaid(remake(), later)


def _options(top_k: int, threshold: float | None, single: bool) -> Options:
    check_top_k(top_k)
    if threshold is not None and not 0 <= threshold <= 1:
        raise NosolinkError(f"threshold is a probability from 0 to 1, not {threshold}")
    return Options(top_k, THRESHOLD if threshold is None else threshold, single)


def _reopen(make: Callable[[Index], Linker], folder: Path, stamp: str | None) -> Linker:
    index = load_index(folder)
    if index.stamp != stamp:
        raise NosolinkError(f"{folder}: the index has changed since this linker was loaded")
    linker = make(index)
    linker._remake = partial(_reopen, make, folder, stamp)
    return linker


def _reopen_builtin(make: Callable[[Index], Linker], name: str, release: str) -> Linker:
    """Through this machine's own cache, so that a cluster needs no shared folder."""
    if builtin_folder(name).name != release:
        raise NosolinkError("this linker was pickled by a release with another built-in index")
    linker = make(builtin_index(name))
    linker._remake = partial(_reopen_builtin, make, name, release)
    return linker


def _restricted(remake: Callable[[], Linker], branches: list[str], prefixes: list[str]) -> Linker:
    return remake().restrict(branch=branches, prefix=prefixes)


def _several(values: str | Iterable[str] | None) -> list[str]:
    return [values] if isinstance(values, str) else list(values or ())
