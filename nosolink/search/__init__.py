"""From mentions to links: `pipeline` calls the steps, and `Linker` is its public face."""

from nosolink.search.linker import Linker
from nosolink.search.results import Annotation, Candidate, Group, Link, Part

__all__ = ["Annotation", "Candidate", "Group", "Link", "Linker", "Part"]
