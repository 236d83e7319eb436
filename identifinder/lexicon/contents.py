"""A lexicon, and its form in a file."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from identifinder.errors import ModelError
from identifinder.support.arrays import Bytes
from identifinder.support.container import Arrays, Metadata, checked_array, write_container
from identifinder.support.files import StrPath

KIND = "lexicon"
DIMENSIONS = range(16, 129, 16)
MAX_PHRASE_LIST = 15
# What a piece that continues a word starts with. No token does.
CONTINUATION = " "
# The number of a piece fits in so many bits.
PIECE_BITS = 21


@dataclass(frozen=True, eq=False, repr=False)
class Lexicon:
    """Vectors and traits of words, and lists of names.

    A token takes the entry with its exact form, or else the first with its lower-case form.

    Attributes:
        licence: The terms of use, and whom to credit.
        words: One form a line, in NFC, most frequent first.
        vectors: ``[word, D / 2]``. Byte ``j`` holds dimension ``j`` in its low four bits and
            ``j + D / 2`` in its high four, and a value is ``(bits - 7.5) / 7.5``. The most
            useful dimensions come first.
        traits: ``[word, trait]``, categories named by ``trait_names``. 0 is "not known".
        phrases: One name of several words a line, matched whatever its case.
        phrase_lists: The list that each phrase is on, from 1 to 15.
        has_pieces: Whether a word with no entry is cut into entries, and takes their mean vector.
    """

    name: str
    licence: str
    words: str
    vectors: Bytes
    traits: NDArray[np.uint16]
    trait_names: tuple[str, ...]
    phrases: str = ""
    phrase_lists: Bytes = field(default_factory=lambda: np.zeros(0, np.uint8))
    has_pieces: bool = False

    def __repr__(self) -> str:
        return f"<Lexicon {self.name}: {len(self):,} words>"

    def __len__(self) -> int:
        return len(self.vectors)

    @property
    def dimensions(self) -> int:
        return 2 * int(self.vectors.shape[1])

    def arrays(self) -> tuple[Metadata, Arrays]:
        """What a file holds of this lexicon."""
        metadata: Metadata = {
            "name": self.name,
            "licence": self.licence,
            "traits": list(self.trait_names),
            "pieces": self.has_pieces,
        }
        return metadata, {
            "words": np.frombuffer(self.words.encode(), np.uint8),
            "vectors": self.vectors,
            # Trait by trait, because that compresses better in a wheel.
            "traits": self.traits.T,
            "phrases": np.frombuffer(self.phrases.encode(), np.uint8),
            "phrase_lists": self.phrase_lists,
        }

    @classmethod
    def from_arrays(cls, metadata: Metadata, arrays: Arrays) -> "Lexicon":
        """The inverse of ``arrays``. Raises ``ModelError`` unless every part fits the others."""
        name, licence, trait_names = map(metadata.get, ("name", "licence", "traits"))
        if not (isinstance(name, str) and isinstance(licence, str) and _are_names(trait_names)):
            raise ModelError("the file is damaged: the lexicon's description is unreadable")
        words, word_count = _lines(arrays, "words")
        phrases, phrase_count = _lines(arrays, "phrases")
        vectors = checked_array(arrays, "vectors", np.uint8, (word_count, None))
        if 2 * vectors.shape[1] not in DIMENSIONS:
            raise ModelError("the file is damaged: vectors has the wrong type or shape")
        trait_names = tuple(metadata["traits"])
        traits = checked_array(arrays, "traits", np.uint16, (len(trait_names), word_count))
        lists = checked_array(
            arrays, "phrase_lists", np.uint8, (phrase_count,), below=MAX_PHRASE_LIST + 1
        )
        if not lists.all():
            raise ModelError("the file is damaged: phrase_lists is out of range")
        has_pieces = metadata.get("pieces") is True
        if has_pieces and word_count >= 1 << PIECE_BITS:
            raise ModelError("the file is damaged: it has too many word pieces")
        traits = np.ascontiguousarray(traits.T)
        return cls(name, licence, words, vectors, traits, trait_names, phrases, lists, has_pieces)

    def save(self, path: StrPath) -> None:
        """Write a file that ``load_lexicon`` reads."""
        metadata, arrays = self.arrays()
        self.from_arrays(metadata, arrays)
        write_container(path, KIND, metadata, arrays)


def _get_words(lexicon: Lexicon) -> str:
    kept: bytes | str = vars(lexicon)["words"]  # A pickle from the first release has a string.
    return kept if isinstance(kept, str) else kept.decode("utf-8", "surrogatepass")


def _set_words(lexicon: Lexicon, words: str) -> None:
    vars(lexicon)["words"] = words.encode("utf-8", "surrogatepass")


# They are kept in UTF-8: in a string, one emoji gives every character four bytes.
Lexicon.words = property(_get_words, _set_words)  # type: ignore[assignment]


def _are_names(names: Any) -> bool:
    return (
        isinstance(names, list)
        and all(isinstance(name, str) for name in names)
        and len(set(names)) == len(names)
    )


def _lines(arrays: Arrays, name: str) -> tuple[str, int]:
    """The text in an array, and how many lines it has."""
    encoded = checked_array(arrays, name, np.uint8, (None,))
    try:
        text = encoded.tobytes().decode()
    except UnicodeDecodeError:
        raise ModelError(f"the file is damaged: {name} is not UTF-8") from None
    if not text:
        return text, 0
    breaks = encoded == ord("\n")
    if breaks[0] or breaks[-1] or (breaks[1:] & breaks[:-1]).any():
        raise ModelError(f"the file is damaged: {name} has an empty entry")
    return text, int(np.count_nonzero(breaks)) + 1
