"""Putting a lent name on the most specific concept that its words support, or leaving it out."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from nosolink.data.concepts import Concept
from nosolink.search.reading.qualifiers import qualifiers
from recipe.claims import Claim
from recipe.names import gist
from recipe.tree import Tree

_ROOT = 7  # letters, which tell "hypertension" from "hyperthyroidism"
_AGES = ("adult", "childhood", "pediatric")
_READ = {"stage", "severity", "course", "treatment"}  # classes of qualifier that reading sets aside


def placed(claims: Iterable[Claim], concepts: Iterable[Concept]) -> Iterator[Claim]:
    """`concepts` have their own names already. Claims to exact names pass as they are.

    "Recurrent glioma" is not lent, since reading gets to glioma and reports the qualifier.
    "Infiltrating urothelial carcinoma" goes down from carcinoma to the concept that its ending
    names, and "castration-resistant prostate cancer" to the child whose further words it has.
    """
    tree = Tree(concepts)
    named = {gist(name): c.id for c in tree.concepts.values() for name in c.names if " " in name}
    claims = list(claims)
    known = {gist(claim.name): claim.id for claim in claims}
    known |= {gist(name): c.id for c in tree.concepts.values() for name in c.names}
    children = _further_words(tree)
    for claim in claims:
        if not claim.lent:
            yield claim
            continue
        words, roots = claim.name.split(), _roots(claim.name)
        endings = (named.get(gist(" ".join(words[at:]))) for at in range(1, len(words) - 1))
        below = [id_ for id_ in endings if id_ and claim.id in tree.ancestors(id_)]
        lower = below[:1] or [id_ for id_, more in children.get(claim.id, ()) if more <= roots]
        home = lower[0] if len(lower) == 1 and "non" not in roots else claim.id
        plain = known.get(gist(_bare(claim.name, {"modifier"})))
        if plain and words[0].lower() in _AGES and plain not in {home, *tree.ancestors(home)}:
            home = plain  # "adult Hodgkin lymphoma" is first of all Hodgkin's
        bare = _bare(claim.name, _READ)
        read_as = known.get(gist(bare)) if bare != claim.name else None
        if read_as is None or read_as in tree.ancestors(home):
            yield claim._replace(id=home)


def _bare(name: str, kinds: set[str]) -> str:
    for start, end, (kind,) in reversed(qualifiers(name)):
        name = name[:start] + name[end:] if kind in kinds else name
    return name


def _further_words(tree: Tree) -> dict[str, list[tuple[str, set[str]]]]:
    """For each concept, the children whose labels add to its own, and what they add."""
    children = defaultdict(list)
    for child in tree.concepts.values():
        for parent in tree.parents(child.id):
            own, theirs = _roots(child.name), _roots(tree.concepts[parent].name)
            # A number may be a gene's, and a parent with "and" has words that a name need not mean.
            is_plain = "and" not in theirs and not any(map(str.isdigit, own - theirs))
            if is_plain and own & theirs and own - theirs:
                children[parent].append((child.id, own - theirs))
    return children


def _roots(name: str) -> set[str]:
    return {word[:_ROOT] for word in gist(name).split()}
