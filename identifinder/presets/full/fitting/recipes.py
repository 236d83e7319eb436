"""How weights are fitted. All was chosen on dev splits, and is the same for every corpus."""

from typing import NamedTuple

import numpy as np

from identifinder.labelled.corpus import Corpus
from identifinder.presets.full.fitting.base import Base
from identifinder.presets.full.fitting.likelihood import Settings
from identifinder.presets.full.fitting.optimiser import Rates


class Squares(NamedTuple):
    """Sums of squares for AdaGrad to start from, as if it had seen the data of a base model.

    From zero, the chance mix of names in a few documents would undo much of what the base knows.
    """

    rows: float = 3e2
    vectors: float = 3e4
    opinions: float = np.inf
    terms: float = 1e7
    switches: float = 1e6


class Recipe(NamedTuple):
    settings: Settings = Settings()
    rates: Rates = Rates()
    # Before the held-out part has been measured, and after it has joined the rest.
    passes: tuple[int, int] = (2, 3)
    # The rates, as shares of ``rates``, when each of those stages starts, and when either ends.
    schedule: tuple[float, float, float] = (1.0, 0.8, 0.02)
    # A smaller corpus gets more passes.
    usual_tokens: int = 220_000
    most_repeats: float = 6.0
    caseless_share: float = 0.2
    first_term_weight: float = 0.1
    # The held-out F1 that a bias must gain, for each unit squared: less is usually chance.
    bias_cost: float = 0.005
    # For the classes that come from a base: their first sums, and the first weight of its scores.
    earlier: Squares = Squares()
    trust: float = 1.0


FROM_NOTHING = Recipe()
_ON_A_CHOSEN_BASE = Recipe(rates=Rates(vectors=0.025, switches=1.2), bias_cost=0.03)
# A new class must first undo the base's strong view that no name starts or ends where it does.
_FOR_NEW_CLASSES = _ON_A_CHOSEN_BASE._replace(
    settings=Settings(dropout=7, wrong_margin=6.0, missed_margin=10.0),
    rates=_ON_A_CHOSEN_BASE.rates._replace(rows=0.1, terms=0.05),
)
# Only the user's labels matter, so the base is held loosely, and its weight is fitted.
_ON_A_SHIPPED_BASE = _ON_A_CHOSEN_BASE._replace(
    rates=_ON_A_CHOSEN_BASE.rates._replace(opinions=0.004),
    earlier=Squares(rows=30, vectors=3e3, opinions=1e5, terms=1e6, switches=1e4),
    trust=0.8,
)
# Below this many tokens it is held more firmly, in proportion.
_LITTLE_DATA, _MOST_FIRMNESS = 30_000, 40
# With much data the base's scores are only features, and hold no other weight back.
_MUCH_DATA = 100_000  # tokens
_WITH_OPINIONS = _ON_A_SHIPPED_BASE._replace(
    rates=Rates(opinions=0.004), earlier=Squares(0, 0, 1e5, 0, 0)
)
# Of new classes the base knows little, and would keep their own features from being learnt.
_WITH_FAINT_OPINIONS = _WITH_OPINIONS._replace(rates=Rates(), trust=0.6)


def recipe_for(corpus: Corpus, base: Base | None) -> Recipe:
    if base is None:
        return FROM_NOTHING
    mostly_new = base.is_new[corpus.names[:, 2]].mean() > 0.5
    if base.chosen:
        return _FOR_NEW_CLASSES if mostly_new else _ON_A_CHOSEN_BASE
    if mostly_new:
        return _WITH_FAINT_OPINIONS
    if (tokens := len(corpus.classes)) >= _MUCH_DATA:
        return _WITH_OPINIONS
    firmness = np.clip(_LITTLE_DATA / tokens, 1, _MOST_FIRMNESS)
    earlier = Squares(*(float(sums * firmness) for sums in _ON_A_SHIPPED_BASE.earlier))
    return _ON_A_SHIPPED_BASE._replace(earlier=earlier)
