"""Running a model, and its file."""

# Pickles name ``identifinder.tagger._from_bytes``.
from identifinder.tagger.tagger import Tagger, _from_bytes, load

__all__ = ["Tagger", "_from_bytes", "load"]
