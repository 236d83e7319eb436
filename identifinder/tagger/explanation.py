"""Why each token got its class: the decoder's score taken apart, beside the runner-up's."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN, Lattice
from identifinder.decoding.model import search_batch
from identifinder.decoding.viterbi import Trellis, empty_trellis, viterbi
from identifinder.kernels.jit import kernel
from identifinder.quantities import LABELS
from identifinder.quantities.finder import Quantities
from identifinder.support.arrays import Doubles, Indices, Mask, Scores
from identifinder.tagger.model_file import Contents, Description
from identifinder.text.case import recase_text
from identifinder.text.repair import in_text
from identifinder.text.scanner import Tokens, scan
from identifinder.text.vocabulary import vocabulary
from identifinder.text.words import FIRST_WORD, INIT_CAP, WORD_FEATURES

_BIAS = "recall bias"
_NO_NAME = None, False


@dataclass(frozen=True)
class Choice:
    """A class for one token, and that token's share of the best path that gives it the class."""

    label: str | None
    opens: bool
    parts: dict[str, float]
    sentence_score: float


@dataclass(frozen=True)
class TokenExplanation:
    sentence: int
    start: int
    end: int
    text: str
    word_feature: str
    known: bool
    informativeness: str
    chosen: Choice
    runner_up: Choice
    # A rule for quantities chose, with no score; the runner-up is then the model's own choice.
    by_rule: bool = False


class _Path(NamedTuple):
    classes: Indices
    opens: Mask


def explain(contents: Contents, text: str) -> Iterator[TokenExplanation]:
    described = contents.description
    recased = recase_text(text, described.case) if described.case else text
    tokens = scan([recased], described.scanner, repaired=True)
    starts, ends = in_text(tokens.edits, tokens.starts), in_text(tokens.edits, tokens.ends)
    search = search_batch(contents.model, tokens, bias=described.bias, record=True)
    explanation = contents.model.explain(tokens, described.bias)
    ids, _, words = vocabulary(tokens)
    labels = (None, *described.labels, *[None] * contents.model.hidden)
    tagged = _with_quantities(described, tokens, search.names) if described.quantities else None
    for sentence, (first, stop) in enumerate(pairwise(tokens.sentence_bounds.tolist())):
        parts = {
            name: Lattice(
                part.emissions[first:stop],
                part.switches[first:stop] if contents.model.per_token else part.switches,
            )
            for name, part in explanation.parts.items()
        }
        switches = np.sum([part.switches for part in parts.values()], axis=0)
        lattice = Lattice(search.record[first:stop], switches)
        best = _best_path(lattice, search.bias)
        for place, token in enumerate(range(first, stop)):
            barred = lattice.emissions.copy()
            barred[place, [OPEN, CONTINUE], best.classes[place]] = -np.inf
            choices = []
            for path in best, _best_path(Lattice(barred, switches), search.bias):
                bias = search.bias[path.classes] * path.opens
                shares = {name: float(_shares(part, path)[place]) for name, part in parts.items()}
                shares[_BIAS] = float(bias[place])
                score = float((_shares(lattice, path) + bias).sum())
                choices.append(
                    Choice(labels[path.classes[place]], bool(path.opens[place]), shares, score)
                )
            start, end = int(starts[token]), int(ends[token])
            own = choices[0].label, choices[0].opens
            ruled = (
                tagged[token] if tagged and tagged[token] != (own if own[0] else _NO_NAME) else None
            )
            if ruled:
                choices = [Choice(*ruled, {}, choices[0].sentence_score), choices[0]]
            feature = int(words.features[ids[token]])
            yield TokenExplanation(
                sentence,
                start,
                end,
                text[start:end],
                WORD_FEATURES[FIRST_WORD if feature == INIT_CAP and not place else feature],
                bool(explanation.known[token]),
                explanation.informativeness[token],
                choices[0],
                choices[1],
                by_rule=ruled is not None,
            )


def _with_quantities(
    described: Description, tokens: Tokens, names: Indices
) -> list[tuple[str | None, bool]]:
    """Each token's label once the rules have spoken, and whether it opens its name."""
    assert described.quantities
    rules = Quantities(described.quantities, [*dict.fromkeys([*described.labels, *LABELS])])
    tagged: list[tuple[str | None, bool]] = [_NO_NAME] * len(tokens.starts)
    # Backwards, so that a token with a date and a time in it shows the first.
    for _, start, end, name_class in rules.added([], tokens, names, None)[0][::-1]:
        first = np.searchsorted(tokens.ends, start, "right")
        for token in range(first, np.searchsorted(tokens.starts, end)):
            tagged[token] = rules.labels[name_class], bool(token == first)
    return tagged


def _shares(lattice: Lattice, path: _Path) -> Doubles:
    """What each token adds to the score of the path."""
    places, (classes, opens) = np.arange(len(path.classes)), path
    shares = lattice.emissions[places, np.where(opens, OPEN, CONTINUE), classes].astype(np.float64)
    closing = places[np.append(opens[1:], True)]
    shares[closing] += lattice.emissions[closing, CLOSE, classes[closing]]
    later = places[1:][opens[1:]]
    shares[later] += lattice.switches[
        later % len(lattice.switches), classes[later - 1], classes[later]
    ]
    return shares


def _best_path(lattice: Lattice, bias: Scores) -> _Path:
    trellis = empty_trellis(len(lattice.emissions), lattice.switches.shape[1])
    _decode(lattice, bias, trellis)
    return _Path(trellis.classes, trellis.opens)


@kernel
def _decode(lattice: Lattice, bias: Scores, trellis: Trellis) -> None:
    viterbi(lattice, len(lattice.emissions), bias, trellis)
