"""The kernel that tags with a ``full`` model, a document at a time."""

from collections.abc import Callable
from typing import Any

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME
from identifinder.decoding.model import Decoder
from identifinder.decoding.search import CLASS, DOCUMENT, FIRST, STOP, Search, decode_tokens
from identifinder.kernels.jit import inlined, kernel, specialised, subroutine
from identifinder.kernels.packing import pack
from identifinder.presets.full.features import context, recurrence
from identifinder.presets.full.tagging import second_pass, skipping
from identifinder.presets.full.tagging.scoring import Scorer, new_scorer, score_tokens
from identifinder.presets.full.tagging.second_pass import COUNTS, FAVOURED, SENTENCE
from identifinder.presets.full.tagging.word_cache import SharedWords, WordCache, look_up_words
from identifinder.support.arrays import Indices, Scores, signed
from identifinder.text.scanner import Tokens


class FullDecoder(Decoder):
    def __init__(self, words: SharedWords, longest_document: int) -> None:
        self._words, self._most_words = words, words.capacity_for(longest_document)
        scorer = new_scorer(words.tables, longest_document, self._most_words)
        super().__init__(tag_batch, scorer, longest_document)

    def bound(self, tokens: Tokens, search: Search) -> Callable[[], int]:
        words, most_words = self._words, self._most_words
        scorer, tokens, search = self._state, pack(tokens), pack(search)
        cache = words.latest.get(most_words) or words.new_cache(most_words)
        tag: Any = specialised(tag_batch, scorer, cache, tokens, search, 0, 0)

        def run() -> int:
            unfinished = count = 0
            if cache := words.latest.get(most_words):
                unfinished, count = tag(scorer, cache, tokens, search, 0, 0)
            while unfinished >= 0:
                # Until it is shared, no other thread can fill it before a document is done.
                cache = words.new_cache(most_words)
                unfinished, count = tag(scorer, cache, tokens, search, unfinished, count)
                words.latest[most_words] = cache
            return int(count)

        return run


@kernel
def tag_batch(
    scorer: Scorer, cache: WordCache, tokens: Tokens, search: Search, start: int, count: int
) -> tuple[int, int]:
    """Tag from document ``start`` on, after ``count`` names.

    Returns the document at which the cache was full, or -1; and the new count.
    """
    tables, found, bounds = scorer.tables, scorer.found, tokens.sentence_bounds
    class_count, width = tables.switches.shape
    for previous in range(class_count):
        for following in range(width):
            search.lattice.switches[0, previous, following] = tables.switches[previous, following]
    least = skipping.least_lift(search.bias[1]) if search.skips else skipping.EVERY_TOKEN
    documents, first_known, stop_known = tokens.document_bounds, 0, start
    for document in range(start, len(documents) - 1):
        opening, closing = signed(documents[document]), signed(documents[document + 1])
        base, size = signed(bounds[opening]), bounds[closing] - bounds[opening]
        if document == stop_known:
            # Many documents at once, while the tables for that are in the processor's cache.
            first_known, stop_known = base, _documents_within(tokens, document, len(scorer.ids))
            last = signed(documents[stop_known])
            if not look_up_words(tables, cache, scorer.lookup, tokens, opening, last):
                return document, count
        for token in range(np.uint64(size)):
            scorer.ids[token] = scorer.lookup.ids[np.uint64(base - first_known) + token]
        ids, recurrences, earlier = scorer.ids[:size], scorer.recurrences, count
        has_case = context.read_document(tokens, base, cache.facts, ids, recurrences, found)
        chosen = skipping.choose_tokens(found, bounds, opening, closing, base, least)
        score_tokens(scorer, cache, tokens, base, has_case, chosen)
        count = _decode_windows(scorer, cache, tokens, search, document, has_case, chosen, count)
        if tables.second_pass and closing - opening > 1 and count > earlier:
            count = _decode_again(scorer, cache, tokens, search, document, has_case, earlier, count)
        recurrence.forget_document(recurrences, found.traits[:size])
    if tables.first_hidden < class_count:
        count = _without_hidden(search, count, tables.first_hidden)
    return -1, count


@inlined
def _documents_within(tokens: Tokens, first: int, room: int) -> int:
    """Where the documents from ``first`` stop that together have at most ``room`` tokens."""
    bounds, documents, stop = tokens.sentence_bounds, tokens.document_bounds, first + 1
    limit = bounds[documents[first]] + room
    while stop < len(documents) - 1 and bounds[documents[stop + 1]] <= limit:
        stop += 1
    return stop


@inlined
def _decode_windows(
    scorer: Scorer,
    cache: WordCache,
    tokens: Tokens,
    search: Search,
    document: int,
    has_case: bool,
    chosen: int,
    count: int,
) -> int:
    """The first pass, over the ``chosen`` tokens. Returns the new count of names."""
    bounds, emissions = tokens.sentence_bounds, scorer.emissions
    base = signed(bounds[tokens.document_bounds[document]])
    for token in range(np.uint64(bounds[tokens.document_bounds[document + 1]] - base)):
        scorer.scored[token] = False
    windows = scorer.windows[: skipping.list_windows(scorer.found, chosen, scorer.windows)]
    sentence, settled, earlier = -1, -1, count
    for window in range(len(windows)):
        if windows[window, skipping.SENTENCE] != sentence:
            sentence, earlier = signed(windows[window, skipping.SENTENCE]), count
        if sentence == settled:
            continue
        start, stop = (
            signed(windows[window, skipping.START]),
            signed(windows[window, skipping.STOP]),
        )
        cut_before, cut_after = base + start > bounds[sentence], base + stop < bounds[sentence + 1]
        if cut_before:
            skipping.open_window(emissions, scorer.tables.switches, start)
        if cut_after:
            skipping.close_window(emissions, stop - 1)
        for token in range(np.uint64(start + cut_before), np.uint64(stop - cut_after)):
            scorer.scored[token] = True
        count = decode_tokens(search, emissions[start:stop], tokens, document, base + start, count)
        classes, last = search.trellis.classes, stop - start - 1
        if (
            cut_before and skipping.may_go_on(tokens, base + start - 1, classes, 0, min(1, last))
        ) or (
            cut_after
            and skipping.may_go_on(tokens, base + stop - 1, classes, last, max(last - 1, 0))
        ):
            count = _decode_whole(
                scorer, cache, tokens, search, document, has_case, sentence, 0, 0, earlier
            )
            settled = sentence
    return count


@subroutine
def _decode_whole(
    scorer: Scorer,
    cache: WordCache,
    tokens: Tokens,
    search: Search,
    document: int,
    has_case: bool,
    sentence: int,
    first_mention: int,
    stop_mention: int,
    count: int,
) -> int:
    """Score and decode a whole sentence; in the second pass, with the bonuses of its mentions."""
    bounds = tokens.sentence_bounds
    base, first = signed(bounds[tokens.document_bounds[document]]), signed(bounds[sentence])
    size = context.choose_sentences(scorer.found, bounds, sentence, sentence + 1, base)
    score_tokens(scorer, cache, tokens, base, has_case, size)
    for token in range(first - base, first - base + size):
        scorer.scored[token] = True
    for mention in range(first_mention, stop_mention):
        second_pass.add_bonus(scorer.poll, mention, base, scorer.emissions)
    emissions = scorer.emissions[first - base : first - base + size]
    return decode_tokens(search, emissions, tokens, document, first, count)


@inlined
def _decode_again(
    scorer: Scorer,
    cache: WordCache,
    tokens: Tokens,
    search: Search,
    document: int,
    has_case: bool,
    earlier: int,
    count: int,
) -> int:
    """The second pass, on the document's names ``earlier`` to ``count``. Returns the new count."""
    poll, mentions = scorer.poll, scorer.poll.mentions
    base = signed(tokens.sentence_bounds[tokens.document_bounds[document]])
    total = second_pass.find_mentions(poll, tokens, document, search, scorer.scored, earlier, count)
    for number in range(total):
        if mentions[number, COUNTS]:
            second_pass.cast_votes(poll, total, number, tokens, search, scorer.emissions, base)
    if not second_pass.count_votes(poll, total, scorer.tables.second_pass):
        return count
    first, count = 0, earlier
    while first < total:
        sentence, stop, moved = signed(mentions[first, SENTENCE]), first, False
        while stop < total and mentions[stop, SENTENCE] == sentence:
            moved |= mentions[stop, FAVOURED] != NOT_A_NAME
            stop += 1
        if moved:
            count = _decode_whole(
                scorer, cache, tokens, search, document, has_case, sentence, first, stop, count
            )
        for number in range(first, first if moved else stop):
            if mentions[number, CLASS] != NOT_A_NAME:
                _put_name(search, count, document, mentions, poll.probabilities, number)
                count += 1
        first = stop
    return count


@inlined
def _without_hidden(search: Search, count: int, first_hidden: int) -> int:
    kept, names = 0, search.names
    for name in range(count):
        if names[name, CLASS] < first_hidden:
            _put_name(
                search, kept, signed(names[name, DOCUMENT]), names, search.probabilities, name
            )
            kept += 1
    return kept


@inlined
def _put_name(
    search: Search, place: int, document: int, names: Indices, probabilities: Scores, row: int
) -> None:
    search.names[place, DOCUMENT], search.names[place, CLASS] = document, names[row, CLASS]
    search.names[place, FIRST], search.names[place, STOP] = names[row, FIRST], names[row, STOP]
    if len(search.probabilities):
        search.probabilities[place] = probabilities[row]
