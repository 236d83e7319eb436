"""The path by which pickles of release 0.1 name ``Spans``."""

from identifinder.tagger.spans import Spans

__all__ = ["Spans"]
