"""Dates, times, sums and percentages: rules that find them, and their values."""

from pathlib import Path
from typing import Literal, get_args

Language = Literal["en", "es", "de", "fr", "pt"]
DateOrder = Literal["dmy", "mdy"]

LANGUAGES: tuple[Language, ...] = get_args(Language)
LABELS = ("DATE", "TIME", "MONEY", "PERCENT")
DATA = Path(__file__).parent / "languages"
