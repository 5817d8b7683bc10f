"""From running text to the spans that name diseases. Only `training` imports torch."""

from nosolink.finder.finder import Finder
from nosolink.finder.names import NameMatcher
from nosolink.finder.settle import Span

__all__ = ["Finder", "NameMatcher", "Span"]
