"""Turn a corpus's tokens back into running text, so that models learn from our own tokens."""

import re
from collections.abc import Sequence

_HUGS_LEFT = re.compile(r"[.,;:!?)\]%”’»]+|n['’]t|['’](?:s|m|d|re|ve|ll)?", re.IGNORECASE)
_HUGS_RIGHT = {"(", "[", "$", "£", "€", "“", "‘", "@", "#", "¿", "¡", "«", "„"}


def detokenised(
    words: Sequence[str], *, split_hyphens: bool = True
) -> tuple[str, list[tuple[int, int]]]:
    """Space tokens as a writer would have. Returns the text and each token's span.

    In a corpus that keeps hyphenated words whole, a lone hyphen is a dash and keeps its spaces.
    """
    text, spans = "", []
    glued, quoting = True, False
    for word in words:
        hyphen = split_hyphens and word == "-"
        closes = word == '"' and quoting
        glued |= word == "s" and text.endswith("'")
        if not (glued or closes or hyphen or _HUGS_LEFT.fullmatch(word)):
            text += " "
        spans.append((len(text), len(text) + len(word)))
        text += word
        quoting ^= word == '"'
        glued = word in _HUGS_RIGHT or hyphen or (word == '"' and quoting)
    return text, spans
