"""Per-token tags in any scheme: IO, IOB1, IOB2, BIOES, BILUO and BMES."""

import re
from collections import Counter
from collections.abc import Sequence

from identifinder.document import Span
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark

OUTSIDE, UNKNOWN, BEGIN, INSIDE, END, SINGLE, BARE = "O?BIES="
UNKNOWN_TAGS = frozenset({"-", "_", "-100", "-1"})
# A label may hold spaces, but "B-PER I-PER O" is a whole sentence's tags.
PREFIXED = re.compile(r"([BIESLUMbi])[-_](?!.*[ ,](?:O(?:[ ,]|$)|[BI]-))(.+)")
UNNAMED_CLASS = "ENTITY"

_SUFFIXED = re.compile(r"(.{2,})[-_]([BIES])")
_ROLES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
_OUTSIDE_SPELLINGS = frozenset({"0", "-", "_", "*", "other", "others", "none", "out", "outside"})

Tag = tuple[str, str]  # The token's role in a name, and the name's label.


def split_tag(tag: str) -> Tag:
    if tag in ("O", "o"):
        return OUTSIDE, ""
    if tag in UNKNOWN_TAGS:
        return UNKNOWN, ""
    if tag in ("B", "I", "E", "S", "L", "U"):
        return _ROLES[tag], UNNAMED_CLASS
    if match := PREFIXED.fullmatch(tag):
        prefix, label = match.groups()
    elif match := _SUFFIXED.fullmatch(tag):
        label, prefix = match.groups()
    else:
        return BARE, tag
    return (OUTSIDE, "") if label == "O" else (_ROLES[prefix.upper()], label.strip())


def outside_tag(tags: Sequence[str], *, surely_tags: bool = False) -> str | None:
    """How these tags spell O, if they never do so as O.

    It is the one tag without a prefix, or among bare labels a usual word that most tokens have.
    """
    counts = Counter(tags)
    if not counts or counts.keys() & {"O", "o"}:
        return None
    plain = [tag for tag in counts if split_tag(tag)[0] in (BARE, UNKNOWN)]
    labels = {split_tag(tag)[1] for tag in counts.keys() - set(plain)}
    commonest, count = counts.most_common(1)[0]
    if len(plain) == 1 and any(len(label) > 1 and label[0].isalpha() for label in labels):
        is_most = plain[0] == commonest and count >= max(3, len(tags) / 2)
        is_likely = plain[0].lower() in _OUTSIDE_SPELLINGS or (is_most and plain[0] not in labels)
        return plain[0] if is_likely and plain[0] != "-100" else None
    others = counts.keys() - {commonest}
    label = r"[^\W\d].+" if surely_tags else "[A-Z][A-Z_]{2,}"
    are_labels = others and all(re.fullmatch(label, tag) for tag in others)
    is_usual = commonest.lower() in _OUTSIDE_SPELLINGS and count > max(2, len(tags) / 2)
    return commonest if is_usual and are_labels and not labels else None


class TagReader:
    """Reads the tags of one file, which must either all have prefixes or all lack them."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._known: dict[object, Tag] = {None: (UNKNOWN, "")}
        self._first_name: tuple[str, bool, int] | None = None
        self._opens_with_b = 0
        self._opens_with_i = 0

    def parse(self, tag: str | int | None, line: int) -> Tag:
        return self._known.get(tag) or self._learn(tag, line)

    def parse_all(self, tags: Sequence[str | int | None], lines: Sequence[int]) -> list[Tag]:
        try:
            return [self._known[tag] for tag in tags]
        except KeyError:
            return list(map(self.parse, tags, lines))

    def spans(
        self, tags: Sequence[Tag], tokens: Sequence[Span], lines: Sequence[int]
    ) -> tuple[list[Mark], list[Span]]:
        """The names of one sentence, and its stretches of unknown tags."""
        marks: list[Mark] = []
        unknown: list[Span] = []
        before, open_label = OUTSIDE, ""
        for (role, label), (start, end), line in zip(tags, tokens, lines, strict=True):
            if role == OUTSIDE:
                before, open_label = OUTSIDE, ""
                continue
            if role == UNKNOWN:
                unknown.append((unknown.pop()[0] if before == UNKNOWN else start, end))
            elif role in (INSIDE, END, BARE) and label == open_label:
                marks[-1].end = end
            else:
                marks.append(Mark(start, end, label, None, line))
                if role in (INSIDE, END):
                    self._count_unopened(label, line)
                elif label != open_label:
                    self._opens_with_b += 1
            before, open_label = role, "" if role in (END, SINGLE) else label
        return marks, unknown

    def _count_unopened(self, label: str, line: int) -> None:
        # In IOB1 this is how names open. It is a slip only where most open with B-.
        if self._opens_with_b > self._opens_with_i:
            self._source.note("tag that continues nothing, read as a new name", label, line)
        self._opens_with_i += 1

    def _learn(self, given: object, line: int) -> Tag:
        spelled = str(given).strip()
        if spelled == self._source.outside_tag:
            self._source.note("file with no tag O, in which another stands for it", spelled, line)
            spelled = "O"
        if re.fullmatch(r"[0-9]{1,9}(\.0)?", spelled):
            spelled = self._named(int(float(spelled)), line)
        if not spelled:
            raise self._source.error("the token has no tag", line)
        if re.fullmatch("[BIESLU]-", spelled):
            raise self._source.error(f"the tag {quoted(spelled)} has no label", line)
        role, _ = tag = split_tag(spelled)
        if role not in (OUTSIDE, UNKNOWN):
            self._first_name = self._first_name or (spelled, role == BARE, line)
            first, first_is_bare, first_line = self._first_name
            if first_is_bare != (role == BARE):
                bare, other = (first, spelled) if first_is_bare else (spelled, first)
                cause = f"the tag {quoted(bare)} lacks a prefix like that of {quoted(other)}"
                self._first_name = None if first_is_bare else self._first_name
                raise self._source.error(cause, first_line if first_is_bare else line)
        self._known[given] = tag
        return tag

    def _named(self, number: int, line: int) -> str:
        names = self._source.settings.id_labels
        if names is None:
            raise self._source.error(
                f"the tag {number} is an integer, whose meaning differs between data sets: "
                "list the tags' names in order with --id-labels O,B-PER,I-PER,...",
                line,
            )
        if number >= len(names):
            cause = f"the tag {number} has no name: --id-labels lists only {len(names)}, from 0"
            raise self._source.error(cause, line)
        return names[number]
