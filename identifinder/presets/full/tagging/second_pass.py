"""The second pass: a name's other mentions in its document vote on each one's class.

A mention is a name that the first pass found, or the same words where it found nothing. It
votes with its own probability for each class, so that a sure one outweighs several doubtful
ones. A name of several words also votes on its first and its last word where they stand alone.
A mention that the votes would move gets them as a bonus, and its sentence is decoded again.

Models are released with these numbers, so a change to them needs a new format version.
"""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, NOT_A_NAME, OPEN
from identifinder.decoding.search import CLASS, FIRST, STOP, Search
from identifinder.kernels.jit import inlined, subroutine
from identifinder.kernels.tables import EMPTY_KEY, MISSING, empty_table, find, intern, mix
from identifinder.support.arrays import Bytes, Doubles, Indices, Keys, Mask, Scores, signed
from identifinder.text.scanner import Tokens

# The bonus from many sure votes, in the units of the lattice.
STRENGTH = 24.0
# Scores are fitted with a margin, and so are surer than probabilities by about this factor.
_TEMPERATURE = 3.0
# As if so many more mentions had abstained.
_ABSTAINING = 0.5
# The share of the bonus that goes to making a name where the first pass saw none.
_FOR_A_NEW_NAME = 0.25
# A mention's vote on its own words, on its last word, and on its first.
_WHOLE, _LAST_WORD, _FIRST_WORD = _BALLOTS = range(3)
_WEIGHTS = np.array([1.0, 1.0, 0.3], np.float32)
# In tokens: a longer name is not looked for where it was missed.
_LONGEST_SOUGHT = 8

# A mention has the columns of ``Search.names``, with its sentence for the document, and then
# whether its scores are needed, the class that it gets a bonus for, and the name of each ballot.
SENTENCE = 0
COUNTS, FAVOURED, _NAMES = range(CLASS + 1, CLASS + 4)
# Columns of ``Poll.tallies``: the weight of a name's votes, and of those for no name at all;
# how often it stands alone; and the class of its votes so far, or _DISPUTED.
_VOTERS, _AGAINST, _ALONE, _AGREED = range(4)
_DISPUTED = -1


class Poll(NamedTuple):
    """Room for one document. A name is a distinct sequence of words."""

    mentions: Indices  # [mention, column] in the order of the text
    scores: Scores  # [mention, class]
    shares: Doubles  # [mention, class] its vote: the scores as probabilities
    bonuses: Scores  # [mention]
    probabilities: Scores  # [mention] from the first pass
    table: Keys  # from a name's key to its row
    ballots: Indices  # [name of the first pass, ballot] the row that it votes on, or MISSING
    lengths: Bytes  # by a hash of a word, the longest name that may start with it
    tallies: Scores  # [name, column]
    votes: Scores  # [name, class]


def empty_poll(longest_document: int, class_count: int) -> Poll:
    # A name and its two ends take three rows, and at least two tokens.
    size, names = longest_document, 2 * longest_document
    table = empty_table(names)
    return Poll(
        np.zeros((size, _NAMES + len(_BALLOTS)), np.int32),
        np.zeros((size, class_count), np.float32),
        np.zeros((size, class_count)),
        np.zeros(size, np.float32),
        np.zeros(size, np.float32),
        table,
        np.zeros((size, len(_BALLOTS)), np.int32),
        np.zeros(8 * len(table), np.uint8),
        np.zeros((names, 4), np.float32),
        np.zeros((names, class_count), np.float32),
    )


@subroutine
def find_mentions(
    poll: Poll, tokens: Tokens, document: int, search: Search, scored: Mask, first: int, stop: int
) -> int:
    """List the mentions of ``search.names[first:stop]``, and mark those whose scores count.

    Returns how many there are, or zero if all of them agree. ``scored`` is as in ``Scorer``.
    """
    names, bounds = search.names[first:stop], tokens.sentence_bounds
    # A short document takes only the start of each table, which is quick to clear.
    slots = 2
    while slots < min(8 * len(names), len(poll.table)):
        slots *= 2
    table, lengths = poll.table[:slots], poll.lengths[: 8 * slots]
    _index_names(poll, table, lengths, tokens, names)
    sentence = signed(tokens.document_bounds[document])
    token, end = signed(bounds[sentence]), signed(bounds[tokens.document_bounds[document + 1]])
    base, count, name = token, 0, 0
    while True:
        limit = signed(names[name, FIRST]) if name < len(names) else end
        while token < limit and not lengths[_slot(lengths, tokens.keys[np.uint64(token)])]:
            token += 1
        if token == end:
            return count if _mark_disputes(poll, count) else 0
        while bounds[sentence + 1] <= token:
            sentence += 1
        mention = poll.mentions[count]
        if token < limit:
            longest = token + lengths[_slot(lengths, tokens.keys[token])]
            reach, mention[_NAMES + _WHOLE] = _longest_name(
                table, tokens, token, min(limit, bounds[sentence + 1], longest)
            )
            mention[_NAMES + _LAST_WORD] = mention[_NAMES + _FIRST_WORD] = MISSING
            name_class = NOT_A_NAME
        else:
            for ballot in range(len(_WEIGHTS)):
                mention[_NAMES + ballot] = poll.ballots[name, ballot]
            reach, name_class = signed(names[name, STOP]), signed(names[name, CLASS])
            if len(search.probabilities):
                poll.probabilities[count] = search.probabilities[first + name]
            name += 1
        if reach > token:
            mention[SENTENCE], mention[FIRST], mention[STOP] = sentence, token, reach
            mention[CLASS], mention[COUNTS] = name_class, True
            for inner in range(token, reach if name_class == NOT_A_NAME else token):
                mention[COUNTS] &= scored[inner - base]
            _register(poll, mention)
            count += 1
        token = max(reach, token + 1)


@subroutine
def cast_votes(
    poll: Poll,
    count: int,
    number: int,
    tokens: Tokens,
    search: Search,
    emissions: Scores,
    origin: int,
) -> None:
    """For this one of ``count`` mentions. Row 0 of ``emissions`` is token ``origin``."""
    mention, scores = poll.mentions[number], poll.scores[number]
    _score_span(poll.mentions[:count], number, tokens, search, emissions, origin, scores)
    shares, total = poll.shares[number], 0.0
    for name_class in range(len(scores)):
        shares[name_class] = np.exp(scores[name_class] / _TEMPERATURE)
        total += shares[name_class]
    for name_class in range(len(scores)):
        shares[name_class] /= total
    for ballot in range(len(_WEIGHTS)):
        name = mention[_NAMES + ballot]
        for name_class in range(len(scores) if name != MISSING else 0):
            poll.votes[name, name_class] += _WEIGHTS[ballot] * shares[name_class]


@subroutine
def count_votes(poll: Poll, count: int, strength: float) -> bool:
    """Give a bonus to each mention that the votes of the others would move. Is there any?"""
    moved = False
    for number in range(count):
        mention, scores = poll.mentions[number], poll.scores[number]
        name, own = mention[_NAMES + _WHOLE], mention[CLASS]
        if not (mention[COUNTS] and _is_disputed(poll, name)):
            continue
        shares = poll.shares[number]
        scale = strength / (poll.tallies[name, _VOTERS] - 1 + _ABSTAINING)
        scale *= _FOR_A_NEW_NAME if own == NOT_A_NAME else 1.0
        for_own, best = poll.votes[name, own] - shares[own], scores[own] + 0.0
        for name_class in range(1, len(scores)):
            others = poll.votes[name, name_class] - shares[name_class]
            bonus = scale * (others - for_own)
            # Or two mentions that disagree would each take the other's class.
            leads = own == NOT_A_NAME or poll.votes[name, name_class] > poll.votes[name, own]
            if leads and bonus > 0 and scores[name_class] + bonus > best:
                mention[FAVOURED], poll.bonuses[number] = name_class, bonus
                best, moved = scores[name_class] + bonus, True
    return moved


@inlined
def add_bonus(poll: Poll, number: int, origin: int, emissions: Scores) -> None:
    """Half at each end, so that only this very span earns all. Row 0 is token ``origin``."""
    mention = poll.mentions[number]
    if mention[FAVOURED]:
        emissions[mention[FIRST] - origin, OPEN, mention[FAVOURED]] += poll.bonuses[number] / 2
        emissions[mention[STOP] - 1 - origin, CLOSE, mention[FAVOURED]] += poll.bonuses[number] / 2


@inlined
def _index_names(poll: Poll, table: Keys, lengths: Bytes, tokens: Tokens, names: Indices) -> None:
    for slot in range(np.uint64(len(table))):
        table[slot, 1] = 0
    for slot in range(np.uint64(len(lengths))):
        lengths[slot] = 0
    count = 0
    for name in range(len(names)):
        poll.ballots[name, _LAST_WORD] = poll.ballots[name, _FIRST_WORD] = MISSING
        for ballot in range(len(_WEIGHTS) if names[name, STOP] - names[name, FIRST] > 1 else 1):
            first, stop = _words_of(names[name], ballot)
            row = poll.ballots[name, ballot] = intern(table, _key(tokens, first, stop), count)
            if row == count:
                for column in range(poll.tallies.shape[1]):
                    poll.tallies[count, column] = 0
                for name_class in range(poll.votes.shape[1]):
                    poll.votes[count, name_class] = 0
                count += 1
            if stop - first <= _LONGEST_SOUGHT:
                place = _slot(lengths, tokens.keys[first])
                lengths[place] = max(lengths[place], stop - first)


@inlined
def _longest_name(table: Keys, tokens: Tokens, first: int, limit: int) -> tuple[int, int]:
    """Where the longest known name from ``first`` stops, and its row; or ``first``."""
    key, reach, longest = EMPTY_KEY, first, signed(MISSING)
    for token in range(first, first if tokens.glued[first] else limit):
        key = mix(key, tokens.keys[token])
        ends_a_word = token + 1 == len(tokens.keys) or not tokens.glued[token + 1]
        row = find(table, key)
        if ends_a_word and row != MISSING:
            reach, longest = token + 1, row
    return reach, longest


@inlined
def _register(poll: Poll, mention: Indices) -> None:
    """Tally a mention by the class that the first pass gave it."""
    name_class = mention[CLASS]
    mention[FAVOURED] = NOT_A_NAME
    for ballot in range(len(_WEIGHTS)):
        name = mention[_NAMES + ballot]
        if name != MISSING:
            tally = poll.tallies[name]
            tally[_VOTERS] += _WEIGHTS[ballot]
            tally[_ALONE] += ballot == _WHOLE
            if name_class == NOT_A_NAME:
                tally[_AGAINST] += 1
            elif tally[_AGREED] != name_class:
                tally[_AGREED] = _DISPUTED if tally[_AGREED] else name_class


@inlined
def _mark_disputes(poll: Poll, count: int) -> bool:
    disputed = False
    for number in range(count):
        mention = poll.mentions[number]
        own, is_scored = mention[_NAMES + _WHOLE], mention[COUNTS] != 0
        mention[COUNTS] = False
        if mention[CLASS] == NOT_A_NAME and not (is_scored and _outvoted(poll, own)):
            # It cannot be moved, and its vote is taken as sure.
            poll.votes[own, NOT_A_NAME] += 1
            continue
        for ballot in range(len(_WEIGHTS)):
            name = mention[_NAMES + ballot]
            if name != MISSING and _is_disputed(poll, name):
                mention[COUNTS] = disputed = True
    return disputed


@inlined
def _outvoted(poll: Poll, name: int) -> bool:
    """Whether the first pass missed this name somewhere, and found it at least as often."""
    return bool(0 < 2 * poll.tallies[name, _AGAINST] <= poll.tallies[name, _VOTERS])


@inlined
def _is_disputed(poll: Poll, name: int) -> bool:
    tally = poll.tallies[name]
    return bool(tally[_ALONE] and (tally[_AGREED] == _DISPUTED or _outvoted(poll, name)))


@inlined
def _score_span(
    mentions: Indices,
    number: int,
    tokens: Tokens,
    search: Search,
    emissions: Scores,
    origin: int,
    scores: Scores,
) -> None:
    """The first pass's path with this span in each class, less the best of them."""
    switches, mention = search.lattice.switches, mentions[number]
    inside = mention[FIRST] > tokens.sentence_bounds[mention[SENTENCE]]
    first, stop = mention[FIRST] - origin, mention[STOP] - origin
    ends_sentence = mention[STOP] == tokens.sentence_bounds[mention[SENTENCE] + 1]
    before = after = NOT_A_NAME
    if number and mentions[number - 1, STOP] == mention[FIRST]:
        before = mentions[number - 1, CLASS]
    if number + 1 < len(mentions) and mentions[number + 1, FIRST] == mention[STOP]:
        after = mentions[number + 1, CLASS]
    best = -np.inf
    for own in range(len(scores)):
        score = 0.0
        if inside and own == before == NOT_A_NAME:
            score += emissions[first, CONTINUE, own]
        else:
            score += emissions[first, OPEN, own] + search.bias[own]
            if inside:
                score += emissions[first - 1, CLOSE, before] + switches[0, before, own]
        for token in range(first + 1, stop):
            score += emissions[token, CONTINUE, own]
        if not ends_sentence and own == after == NOT_A_NAME:
            score += emissions[stop, CONTINUE, own]
        else:
            score += emissions[stop - 1, CLOSE, own]
            if not ends_sentence:
                score += switches[0, own, after] + emissions[stop, OPEN, after]
        scores[own], best = score, max(best, score)
    for own in range(len(scores)):
        scores[own] -= best


@inlined
def _words_of(mention: Indices, ballot: int) -> tuple[int, int]:
    first, stop = signed(mention[FIRST]), signed(mention[STOP])
    return stop - 1 if ballot == _LAST_WORD else first, first + 1 if ballot == _FIRST_WORD else stop


@inlined
def _key(tokens: Tokens, first: int, stop: int) -> np.uint64:
    key = EMPTY_KEY
    for token in range(np.uint64(first), np.uint64(stop)):
        key = mix(key, tokens.keys[token])
    return key


@inlined
def _slot(lengths: Bytes, key: np.uint64) -> np.uint64:
    return key & np.uint64(len(lengths) - 1)
