"""Everything that ``identifinder check`` finds out about labelled files."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from identifinder.document import Document
from identifinder.formats.io import limits
from identifinder.formats.io.findings import SKIPPED, Finding, Findings, quoted
from identifinder.formats.io.inputs import files_to_read, read_file
from identifinder.formats.io.settings import ReadSettings
from identifinder.formats.io.source import Source
from identifinder.formats.spans.policy import uncovered
from identifinder.support.progress import track
from identifinder.text import tokenize

_TOO_MANY_CLASSES = "more classes than training allows"
_NO_LABELS = "no labelled document was found; see --format and --label-key"
ERRORS = (SKIPPED, _TOO_MANY_CLASSES, _NO_LABELS)  # The findings that would stop training.
_UNREACHABLE = "name that the tagger could never find"

_WORD = re.compile(r"\w+")
_LONGEST_NAME_SOUGHT = 8  # In words.


class Use(NamedTuple):
    """How often a string has one label, or none, and where it first does."""

    label: str | None
    times: int
    file: str
    line: int


class _Placed(NamedTuple):
    document: Document
    file: str
    line: int
    token_lines: list[int]

    def line_at(self, offset: int) -> int:
        """The token's line in a token file, and otherwise the document's."""
        tokens = self.document.tokens or []
        if not tokens or len(tokens) != len(self.token_lines):
            return self.line
        return self.token_lines[bisect_right(tokens, offset, key=lambda token: token[0]) - 1]


class Audit:
    """Reads the files, and holds the results.

    Attributes:
        formats: How many files there are in each format.
        findings: Every problem, in the order of the files and their lines.
        names: For each label, how often each string has it.
        inconsistent: Each string that is labelled in more than one way, the worst first.
    """

    def __init__(self, paths: Iterable[str], settings: ReadSettings) -> None:
        self.formats: Counter[str] = Counter()
        self.documents = 0
        self.names: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._findings = Findings(keep_all=True)
        self._labelled: list[_Placed] = []
        self._uses: defaultdict[str, dict[str | None, Use]] = defaultdict(dict)

        for source, document in track(self._read(paths, settings), "Checking", "documents"):
            self._add(source, document)
        self._find_conflicting_copies()
        self._find_doubtful_labels()
        self._find_unmarked_names()
        self.labelled_documents = len(self._labelled)
        self.findings: list[Finding] = sorted(
            self._findings.kept, key=lambda each: (each.file is None, each.file, each.line or 0)
        )
        self.inconsistent = self._inconsistent()

    def _read(
        self, paths: Iterable[str], settings: ReadSettings
    ) -> Iterator[tuple[Source, Document]]:
        for file in files_to_read(paths, settings, self._findings):
            source = Source(file.name, settings, self._findings)
            for document in read_file(file, source):
                yield source, document
            if source.format:
                self.formats[source.format] += 1

    def _add(self, source: Source, document: Document) -> None:
        self.documents += 1
        if document.labelled:
            self._labelled.append(_Placed(document, source.name, source.line, source.token_lines))
            for entity, line in zip(document.entities, source.entity_lines, strict=False):
                name = " ".join(entity.text.split())
                self.names[entity.label][name] += 1
                self._count(name, entity.label, source.name, line)
            self._find_unreachable_names(source, document)

    def _find_unreachable_names(self, source: Source, document: Document) -> None:
        """Training cuts words and joins sentences to fit the labels, but tagging cannot."""
        if not document.entities:
            return
        tokens, sentences = tokenize(replace(document, entities=[]))
        starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
        openings = [start for start, _ in sentences]
        for entity, line in zip(document.entities, source.entity_lines, strict=False):
            cuts = [entity.start] * (entity.start not in starts) + [entity.end] * (
                entity.end not in ends
            )
            token = tokens[bisect_left(tokens, (cuts[0],)) - 1] if cuts and tokens else (0, 0)
            if cuts and token[0] < cuts[0] < token[1]:
                edge = "begins" if cuts[0] == entity.start else "ends"
                cause = f"{edge} inside {quoted(document.text[slice(*token)])}"
            elif bisect_right(openings, entity.start) < bisect_left(openings, entity.end):
                cause = "runs over the end of a sentence"
            else:
                continue
            source.note(_UNREACHABLE, f"{quoted(entity.text)} {cause}", line)

    def _count(self, name: str, label: str | None, file: str, line: int) -> None:
        use = self._uses[name].get(label, Use(label, 0, file, line))
        self._uses[name][label] = use._replace(times=use.times + 1)

    def _find_conflicting_copies(self) -> None:
        first: dict[str, tuple[Document, str, int]] = {}
        for document, file, line, _ in self._labelled:
            other, other_file, other_line = first.setdefault(document.text, (document, file, line))
            if other.entities != document.entities and not document.unlabelled_spans:
                kind = "text that is labelled differently elsewhere"
                self._findings.add(kind, f"see {other_file}:{other_line}", file, line)

    def _find_doubtful_labels(self) -> None:
        spellings: dict[str, str] = {}
        for label in sorted(self.names, key=lambda label: -self.names[label].total()):
            usual = spellings.setdefault(re.sub(r"[\s_-]", "", label).casefold(), label)
            if usual != label:
                use = self._uses[next(iter(self.names[label]))][label]
                detail = f"{quoted(label)} and {quoted(usual)}"
                self._findings.add("label spelled in two ways", detail, use.file, use.line)
        if len(self.names) > limits.TRAINING_CLASSES:
            detail = f"{len(self.names):,}, and the limit is {limits.TRAINING_CLASSES}"
            self._findings.add(_TOO_MANY_CLASSES, detail)
        if not self._labelled and not self._findings.counts[SKIPPED]:
            self._findings.add(_NO_LABELS)

    def _find_unmarked_names(self) -> None:
        first_words = {word[0] for name in self._uses if (word := _WORD.match(name))}
        for placed in self._labelled:
            document, text = placed.document, placed.document.text
            if document.classes is not None or document.unlabelled_spans:
                continue
            for start, end in uncovered(text, [(0, len(text))], document.entities):
                words = list(_WORD.finditer(text, start, end))
                for index, first in enumerate(words):
                    if first[0] in first_words:
                        for last in words[index : index + _LONGEST_NAME_SOUGHT]:
                            name = " ".join(text[first.start() : last.end()].split())
                            if name in self._uses:
                                self._count(name, None, placed.file, placed.line_at(first.start()))

    def _inconsistent(self) -> dict[str, list[Use]]:
        found = {}
        for name, by_label in self._uses.items():
            uses = sorted(by_label.values(), key=lambda use: -use.times)
            # A string that is mostly unmarked is an ordinary word too, such as "May".
            uses = uses[1:] if uses[0].label is None else uses
            if len(uses) > 1:
                found[name] = uses
        return dict(sorted(found.items(), key=lambda item: -sum(u.times for u in item[1][1:])))
