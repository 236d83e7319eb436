"""What a language knows before any labels. Importing this package does not import numba."""

from identifinder.lexicon.contents import Lexicon
from identifinder.lexicon.loading import covering_lexicon, load_lexicon

__all__ = ["Lexicon", "covering_lexicon", "load_lexicon"]
