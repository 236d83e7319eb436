from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN
from identifinder.decoding.model import search_batch
from identifinder.tagger.explanation import explain
from identifinder.text.scanner import scan
from tests.made_up import PATTERNS

DOUBTFUL = "We met Mr. Zenkaro near London. Did Ostrel Bank hire Zenkaro? It was Zenkaro, in 1990."
NAMES = ["Zenkaro", "Mika Zenkaro", "Mika", "Tulro Bank", "Tulro", "Nothing"]


def path_score(emissions, switches, names):
    """Of the path through a sentence that has these names, and no others."""
    runs, reached = [], 0
    for first, stop, name_class in [*sorted(names), (len(emissions), None, None)]:
        runs += [(reached, first, 0)] * (reached < first) + [(first, stop, name_class)]
        reached = stop
    runs.pop()
    return sum(switches[before[2], after[2]] for before, after in pairwise(runs)) + sum(
        emissions[first, OPEN, c]
        + emissions[first + 1 : stop, CONTINUE, c].sum()
        + emissions[stop - 1, CLOSE, c]
        for first, stop, c in runs
    )


def slow_bonuses(model, tokens):
    """What the second pass adds to the lattice of one document."""
    first_pass = search_batch(replace(model, second_pass=0.0), tokens, record=True)
    names, words = [tuple(name[1:]) for name in first_pass.names.tolist()], tokens.keys.tolist()
    sentences = list(pairwise(tokens.sentence_bounds.tolist()))

    def ballots(first, stop, name_class):
        ends = [((words[stop - 1],), 1.0), ((words[first],), 0.3)]
        return [(tuple(words[first:stop]), 1.0), *(ends if name_class and stop > first + 1 else [])]

    sought, mentions = {name for found in names for name, _ in ballots(*found)}, list(names)
    for opening, closing in sentences:
        for first in range(opening, closing):
            for stop in range(min(closing, first + 8), first, -1):
                free = not any(a < stop and first < b for a, b, _ in mentions)
                if free and tuple(words[first:stop]) in sought:
                    mentions.append((first, stop, 0))

    def scores(mention):
        opening, closing = next(s for s in sentences if s[0] <= mention[0] < s[1])
        others = [name for name in names if name != mention and opening <= name[0] < closing]
        paths = [others + [(*mention[:2], c)] * (c > 0) for c in range(model.class_count)]
        emissions = first_pass.record[opening:closing].astype(float)
        shifted = ([(a - opening, b - opening, c) for a, b, c in path] for path in paths)
        return np.array([path_score(emissions, model.tables.switches, path) for path in shifted])

    bonuses = np.zeros_like(first_pass.record)
    for mention in mentions if len(sentences) > 1 else ():
        first, stop, own = mention
        name = tuple(words[first:stop])
        voters = [(m, weight) for m in mentions for key, weight in ballots(*m) if key == name]
        weights = sum(weight for _, weight in voters)
        outvoted = 0 < 2 * sum(not m[2] for m, _ in voters) <= weights
        if not (outvoted or (own and len({m[2] for m, _ in voters} - {0}) > 1)):
            continue
        votes = np.zeros(model.class_count)
        for voter, weight in voters:
            odds = np.exp((scores(voter) - scores(voter).max()) / 3)
            sure = not voter[2] and not outvoted
            votes += (
                (voter != mention) * weight * (np.eye(len(odds))[0] if sure else odds / odds.sum())
            )
        gains = (votes - votes[own]) * model.second_pass / (weights - 0.5) * (1 if own else 0.25)
        odds = np.exp((scores(mention) - scores(mention).max()) / 3)
        votes += odds / odds.sum()
        gains[0], gains[(votes <= votes[own]) & (own > 0)] = 0, 0
        totals = np.where(gains > 0, scores(mention) + gains, -np.inf)
        if totals.max() > scores(mention)[own]:
            best = totals.argmax()
            bonuses[first, OPEN, best] = bonuses[stop - 1, CLOSE, best] = gains[best] / 2
    return first_pass.record, bonuses


@st.composite
def documents(draw):
    words = " ".join(draw(st.lists(st.sampled_from(PATTERNS), min_size=1, max_size=6))).split()
    slots = ("PER", "LOC", "ORG")
    return " ".join(draw(st.sampled_from(NAMES)) if word in slots else word for word in words)


def test_the_kernel_gives_the_bonuses_of_a_plain_count_of_the_votes(full_tagger):
    model, moved = full_tagger._contents.model, []

    @settings(max_examples=60)
    @given(documents())
    def compare(text):
        tokens = scan([text])
        first, bonuses = slow_bonuses(model, tokens)
        np.testing.assert_allclose(
            search_batch(model, tokens, record=True).record - first, bonuses, atol=1e-3
        )
        moved.append(bonuses.any())

    compare()
    assert 5 < sum(moved) < len(moved)


@given(st.lists(documents(), max_size=4))
def test_a_document_is_tagged_alike_in_any_batch_and_with_confidence(full_tagger, texts):
    alone = [full_tagger.tag(text).entities for text in texts]
    assert [document.entities for document in full_tagger.tag_many(texts)] == alone
    for text, entities, weighed in zip(
        texts, alone, full_tagger.tag_many(texts, confidence=True), strict=True
    ):
        assert weighed == full_tagger.tag(text, confidence=True)
        assert [(e.start, e.label) for e in weighed.entities] == [
            (e.start, e.label) for e in entities
        ]


def test_sure_mentions_move_a_doubtful_one_and_explain_says_so(full_tagger):
    alone = full_tagger.tag(DOUBTFUL[DOUBTFUL.index("It was") :]).entities
    assert "PER" not in [entity.label for entity in alone]
    *_, last = found = full_tagger.tag(DOUBTFUL, confidence=True).entities
    assert [entity.label for entity in found if entity.text == "Zenkaro"] == ["PER"] * 3
    token = next(t for t in explain(full_tagger._contents, DOUBTFUL) if t.start == last.start)
    assert token.chosen.label == "PER"
    assert token.chosen.parts["second pass"] > 1
    assert full_tagger.posteriors(DOUBTFUL)[-5, 3] == pytest.approx(1, abs=0.5)
    assert last.confidence > 0.3
