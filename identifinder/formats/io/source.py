"""Where the record in hand comes from, and the place to report on it."""

from collections.abc import Callable
from typing import Any, TypeVar

from identifinder.errors import InputError
from identifinder.formats.io.findings import SKIPPED, Findings
from identifinder.formats.io.settings import ReadSettings

Helper = TypeVar("Helper")


class Source:
    """A file, standard input, or rows in memory.

    Attributes:
        line: The line or row of the record in hand, which readers keep up to date.
        place_in_line: Which record of that line it is, where a line holds several.
        entity_lines, token_lines: The line of each entity of the latest labelled document, and
            in a token file of each token.
        offset_unit: What the offsets of the latest record counted, if not what was expected.
        text_key: Where an earlier record's spans showed its text to be.
        outside_tag: How the file spells O, if it has its own way.
    """

    def __init__(self, name: str, settings: ReadSettings, findings: Findings) -> None:
        self.name = name
        self.settings = settings
        self.findings = findings
        self.format = ""
        self.line = 1
        self.place_in_line = ""
        self.entity_lines: list[int] = []
        self.token_lines: list[int] = []
        self.offset_unit: str | None = None
        self.text_key: str | None = None
        self.outside_tag: str | None = None
        self._helpers: dict[object, Any] = {}

    def shared(self, make: Callable[["Source"], Helper]) -> Helper:
        """The one ``make(self)`` that all the records use, to learn about the file as a whole."""
        if make not in self._helpers:
            self._helpers[make] = make(self)
        helper: Helper = self._helpers[make]
        return helper

    def note(self, kind: str, detail: str = "", line: int | None = None) -> None:
        self.findings.add(kind, detail, self.name, line or self.line)

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line or self.line)

    def reject(self, error: InputError) -> None:
        """Stop at a bad record, or count it if the user chose to go on."""
        if not self.settings.skip_bad:
            raise error from None
        self.findings.add(SKIPPED, error.cause, error.file, error.line)
