"""From mentions to links: short forms, ranking, composites and confidence."""

from nosolink.search.linker import Linker
from nosolink.search.results import Candidate, Link, Part

__all__ = ["Candidate", "Link", "Linker", "Part"]
