"""Counting what became of a file's rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from nosolink.search import Group, Link

# Why a row has no answer, or "linked" and the groups that it falls under if they were asked for.
type Outcome = tuple[str, tuple[Group, ...] | None]

REFUSED: Outcome = ("refused", None)


def outcome(link: Link) -> Outcome:
    return ("linked", link.roll_up) if link.parts else (link.reason or "no link", None)


@dataclass(frozen=True)
class Tally:
    rows: Counter[Outcome] = field(default_factory=Counter)

    def summary(self) -> Iterator[str]:
        """Lines with the rows in each group, the rows for each reason, and last the totals."""
        reasons, groups = Counter[str](), Counter[str]()
        for (reason, above), rows in self.rows.items():
            reasons[reason] += rows
            if above is not None:
                for label in [f"{g.name} ({g.id})" for g in above] or ["none of the groups"]:
                    groups[label] += rows
        linked, refused = reasons.pop("linked", 0), reasons.pop("refused", 0)
        yield from (f"{rows:,} under {label}" for label, rows in groups.most_common())
        if reasons:
            yield "Reasons: " + ", ".join(f"{n:,} {why}" for why, n in reasons.most_common())
        totals = f"{linked:,} linked, {reasons.total():,} abstained"
        yield f"{totals}, {refused:,} refused" if refused else totals
