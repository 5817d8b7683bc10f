"""The step over all the others: answer a mention as a curator has corrected it."""

from collections.abc import Sequence
from dataclasses import replace

from nosolink.search.overlay import Entry, Overlay
from nosolink.search.pipeline import Options, Pipeline
from nosolink.search.read import Item, Mention
from nosolink.search.results import Candidate, Explanation, Link, Part, Relation
from nosolink.search.trace import Trace


def correct(
    mentions: Sequence[Mention],
    trace: Trace,
    overlay: Overlay,
    pipeline: Pipeline,
    options: Options,
) -> list[Link]:
    """The links that the pipeline gave, with those of corrected mentions replaced."""
    if not overlay.corrections:
        return trace.links
    links = list(trace.links)
    for i, (text, article) in enumerate(mentions):
        # A short form that its own text defines means what the long form does.
        meant = article.resolve(text) if article and article.defines(text) else text
        if entry := overlay.find(meant):
            link = answered(links[i], entry, pipeline, options)
            link = _as_read(link, links[i], trace.readings[i])
            link = replace(link, corrected=link.corrected and meant == text)
            links[i] = _explained(link, entry) if link.explanation else link
    return links


def answered(guess: Link, entry: Entry, pipeline: Pipeline, options: Options) -> Link:
    """The link that a correction makes of the pipeline's `guess`."""
    correction, targets = entry
    concepts = pipeline.index.concepts
    held = [(concepts.positions[id_], asked) for id_, asked in targets if id_ in concepts.positions]
    if not held and any(target.concept for target in targets):
        return _outside(guess, options)
    held = held[:1] if options.single else held
    says_less = correction.match == "broad" or len(held) < len(targets)
    relation: Relation = "broader" if says_less else "exact"
    parts = []
    for position, asked in held:
        id_, name, xrefs = concepts.details[position]
        found = Candidate(id_, name, correction.mention, 1.0, xrefs)
        # Of a concept's several ids in another space, mapping takes the one that a part cites.
        parts.append(Part(asked or guess.text, found, relation=relation))
    link = Link(guess.text, 1.0, tuple(parts), explanation=guess.explanation, corrected=True)
    if not parts:
        link = replace(link, reason="no mapping" if targets else "corrected")
    if pipeline.roll_up:
        link = pipeline.roll_up.roll_up(link)
    if pipeline.mapper:
        link = pipeline.mapper.map(link)
    given = {part.candidate.id: replace(part, text=guess.text) for part in link.parts or parts}
    rivals = [rival for rival in guess.candidates if rival.id not in given]
    candidates = [*(part.candidate for part in given.values()), *rivals][: options.top_k]
    answer = tuple(given.values()) if link.parts else ()
    return replace(link, parts=answer, candidates=tuple(candidates))


def _as_read(link: Link, guess: Link, items: list[Item]) -> Link:
    """A correction says which diseases are meant, and leaves what the mention says of them.

    One that it only suspects stays so. An answer that is merely confirmed loses nothing.
    """
    read = {part.candidate.id: part for part in guess.parts}
    suspects = all(item.assertion == "uncertain" for item in items)
    parts = []
    for part in link.parts:
        if same := read.get(part.candidate.id):
            parts.append(replace(part, assertion=same.assertion, qualifiers=same.qualifiers))
        else:
            parts.append(replace(part, assertion="uncertain") if suspects else part)
    confirmed = read and read.keys() == set(link.ids)
    return replace(link, parts=tuple(parts), excluded=guess.excluded if confirmed else ())


def _outside(guess: Link, options: Options) -> Link:
    """A restricted linker's guess for a mention that is known to mean something outside it."""
    if not options.threshold:
        return replace(guess, confidence=0.0)
    roll_up = None if guess.roll_up is None else ()
    return replace(guess, confidence=0.0, parts=(), reason="no good match", roll_up=roll_up)


def _explained(link: Link, entry: Entry) -> Link:
    correction, _ = entry
    said = " + ".join(correction.ids) or "no concept"
    route = (
        f"correct: {correction.mention!r} is {said}, by {correction.place or 'a correction'}",
        f"answer: {f'no id ({link.reason})' if link.reason else ' + '.join(link.ids)}",
    )
    return replace(link, explanation=Explanation(route))
