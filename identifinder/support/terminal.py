"""Putting users' text on a terminal safely, and in columns."""

import re
from collections.abc import Sequence

# Control codes but tab and newline, direction overrides, and surrogates, which cannot be encoded.
UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that a terminal would obey instead of showing."""
    return UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def table(header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Align cells in columns: the first ``text_columns`` to the left, the rest to the right."""
    from tabulate import tabulate

    cells = [[printable(" ".join(cell.split())) for cell in row] for row in (header, *rows)]
    sides = ["left" if column < text_columns else "right" for column in range(len(header))]
    return tabulate(cells, tablefmt="plain", colalign=sides, disable_numparse=True)
