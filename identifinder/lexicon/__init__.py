"""What a language knows before any labels. Importing this package does not import numba."""

from typing import TYPE_CHECKING, Any

from identifinder.lexicon.contents import Lexicon
from identifinder.lexicon.loading import covering_lexicon, load_lexicon

if TYPE_CHECKING:
    from identifinder.lexicon.building import build_lexicon

__all__ = ["Lexicon", "build_lexicon", "covering_lexicon", "load_lexicon"]


def __getattr__(name: str) -> Any:
    if name != "build_lexicon":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from identifinder.lexicon.building import build_lexicon

    return build_lexicon
