"""What `recheck` needs of an earlier mapping, in any format."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping

from nosolink.search import Linker
from nosolink.search.recheck import Earlier, Finding

type Findings = Mapping[Earlier, Finding]


class EarlierMapping(ABC):
    """`formats` are those that it can be written in, with the usual one first."""

    formats: tuple[str, ...]

    @abstractmethod
    def answers(self) -> Iterator[Earlier]: ...

    @abstractmethod
    def updated(self, findings: Findings, linker: Linker, format_: str) -> Iterable[str]:
        """The lines of the mapping as it is now."""

    def made_from(self, linker: Linker) -> bool:
        """Whether it is known to come from the very concepts that this linker has."""
        return False
