"""Where sentences end: the plain statement of the rules that the scanner compiles."""

from collections.abc import Sequence

from identifinder.document import Span
from identifinder.text import rules

# A line under SHORT_LINE may be a heading or a list item. One over LONG_LINE was not wrapped.
SHORT_LINE = 50
LONG_LINE = 120
# Nor was a line that had this much room left after the next word, going by the lines above it.
SPARE_ROOM = 15


def sentence_starts(text: str, tokens: Sequence[Span], version: int = rules.VERSION) -> list[int]:
    """The index of each token that opens a sentence."""
    starts = [0] if tokens else []
    stopped = False
    line_start = tokens[0][0] if tokens else 0
    running_text, in_table, widest = False, False, 0
    for index in range(1, len(tokens)):
        (start, end), (next_start, next_end) = tokens[index - 1], tokens[index]
        word, gap, following = text[start:end], text[end:next_start], text[next_start:next_end]
        # A quote or bracket that touches the full stop still belongs to the sentence.
        stopped = (_is(rules.SENTENCE_END, word) and word != "...") or (
            stopped and _is(rules.CLOSER, word)
        )
        running_text = running_text or _is(rules.LOWER, word)
        line_breaks = len(rules.compiled(rf"\r\n|{rules.LINE_BREAK}").findall(gap))
        abbreviation = word.endswith(".") and word[:-1].lower() in rules.ABBREVIATIONS
        length = end - line_start
        tab = version > 1 and "\t" in gap
        if line_breaks > 1 or tab or (line_breaks and in_table):
            ends = True
        elif stopped:
            ends = not _continues(following, touching=not gap)
        elif line_breaks:
            short = length < SHORT_LINE and not running_text
            roomy = length + len(following) + SPARE_ROOM < widest
            heading = (short or roomy) and not _is(rules.LOWER, following)
            ends = length > LONG_LINE or heading or abbreviation
        else:
            ends = False
        if ends:
            starts.append(index)
            stopped = False
        in_table = not line_breaks and (in_table or tab)
        if line_breaks:
            line_start, running_text = next_start, False
            widest = max(widest, length) if line_breaks == 1 else 0
    return starts


def _continues(following: str, *, touching: bool) -> bool:
    if following[0] in ",;" or _is(rules.SENTENCE_END, following):
        return True
    return touching and _is(rules.CLOSER, following)


def _is(kind: str, word: str) -> bool:
    return rules.compiled(kind).match(word) is not None
