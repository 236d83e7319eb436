"""The record of what was repaired, left out or assumed on the way in or out."""

from collections import Counter
from typing import NamedTuple

from identifinder.errors import warn

SKIPPED = "bad record skipped"
_SKIPPED_SHOWN = 50


class Finding(NamedTuple):
    file: str | None
    line: int | None
    kind: str
    detail: str

    @property
    def place(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line) if part is not None)


class Findings:
    """Counts every finding, and keeps the first of each kind or, for ``check``, all of them."""

    def __init__(self, *, keep_all: bool = False) -> None:
        self.counts: Counter[str] = Counter()
        self.kept: list[Finding] = []
        self._keep_all = keep_all

    def add(
        self, kind: str, detail: str = "", file: str | None = None, line: int | None = None
    ) -> None:
        self.counts[kind] += 1
        if self._keep_all or self.counts[kind] <= (_SKIPPED_SHOWN if kind == SKIPPED else 1):
            self.kept.append(Finding(file, line, kind, detail))

    def warn(self) -> None:
        """Give the summary as one warning, if there is anything to say."""
        if lines := [self._summary(kind, count) for kind, count in self.counts.items()]:
            warn("\n  ".join(lines))

    def _summary(self, kind: str, count: int) -> str:
        examples = [finding for finding in self.kept if finding.kind == kind]
        cited = [": ".join(filter(None, (each.place, each.detail))) for each in examples]
        if kind == SKIPPED:
            more = ["... `identifinder check` lists them all"] if count > len(cited) else []
            return "\n    ".join([f"{count:,} × {kind}:", *cited, *more])
        example = f" ({'first at ' if count > 1 else ''}{cited[0]})" if cited[0] else ""
        return f"{count:,} × {kind}{example}"


def quoted(value: object, length: int = 60) -> str:
    """A piece of the user's data, short enough for a message."""
    if isinstance(value, str):
        return repr(value if len(value) <= length else f"{value[:length]}…")
    shown = repr(value)
    return shown if len(shown) <= length else f"{shown[:length]}…"
