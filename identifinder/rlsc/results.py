"""What the benchmark found. ``--json`` writes these as they are; F1 is a fraction of 1."""

from msgspec import Struct


class Fold(Struct):
    f1_breakeven: float
    entity_f1: float
    training_seconds: float
    tokens_per_second: float
    regulariser: float | None = None


class System(Struct):
    """Accuracy is the mean over the folds, and time the median, which leaves out compiling."""

    f1_breakeven: float
    entity_f1: float
    training_seconds: float
    tokens_per_second: float
    folds: list[Fold]


class SignedRank(Struct):
    t_plus: float
    p: float


class RankedWord(Struct):
    rank: int
    word: str
    score: float
    in_names: int
    frequency: int


class Averages(Struct):
    """A ratio is ``None`` if it would divide by zero."""

    mean: float | None
    median: float | None


class Threshold(Struct):
    value: float
    words_above: int


class Pair(Struct):
    """Two scores, over the words that occur in names."""

    first: str
    second: str
    above_both: int
    expected_if_independent: float
    correlation: float | None


class FilterStudy(Struct):
    words: int
    name_words: int
    top_words: dict[str, list[RankedWord]]
    top_name_words: dict[str, list[RankedWord]]
    ranks: dict[str, Averages]
    relative_scores: dict[str, Averages]
    thresholds: dict[str, Threshold]
    pairs: list[Pair]


class Summary(Struct):
    documents: int
    tokens: int
    name_tokens: int
    classes: list[str]
    pos: str
    seed: int


class Results(Struct):
    """``wilcoxon[a][b]`` tests whether system ``a`` has a higher F1 breakeven than ``b``."""

    corpus: Summary
    systems: dict[str, System]
    wilcoxon: dict[str, dict[str, SignedRank]]
    filters: FilterStudy
