"""What the two OBO formats share: obsolete terms with successors, and a named release."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

from nosolink.data.concepts import Concept, Vocabulary
from nosolink.data.source import Source

_RELEASE = re.compile(r"\d{4}-\d\d-\d\d|(?:(?<=/)v?|(?<=/version))\d+(?:\.\d+)+(?=/)")


def ontology(
    live: Sequence[Concept], successors: Mapping[str, Sequence[str]], releases: Mapping[str, str]
) -> Vocabulary:
    """The live terms, each with the obsolete ids that lead to it, however many steps away.

    A term that was split has several successors, and so leads to none.
    """
    replaced = defaultdict(list)
    for old in successors:
        id_, seen = old, set()
        while id_ not in seen and len(successors.get(id_, ())) == 1:
            seen.add(id_)
            id_ = successors[id_][0]
        replaced[id_].append(old)
    terms = (replace(c, replaces=tuple(replaced[c.id])) if c.id in replaced else c for c in live)
    return Vocabulary(terms, releases)


def releases(source: Source, name: str, version: str) -> dict[str, str]:
    """An ontology's short name and its date or number, out of the addresses that state them.

    An address may give the number as `/2.6/`, `/v2.6/` or `/version2.6/`.
    """
    found = _RELEASE.search(version)
    short = PurePath(name or source.name).name.partition(".")[0]
    return {short: found[0] if found else version} if version else {}
