"""One system's result, and how results read as text and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

from identifinder.evaluation import analysis, significance
from identifinder.evaluation.alignment import Aligned
from identifinder.evaluation.metrics import Score, Scores, measure
from identifinder.evaluation.significance import Comparison
from identifinder.support.terminal import printable, table

_SIGNIFICANT = 0.05


class Result:
    def __init__(self, name: str, aligned: Sequence[Aligned]) -> None:
        self.name = name
        self.aligned = aligned
        self.evaluation = measure(aligned)
        self.intervals = significance.intervals(aligned)


def percent(fraction: float) -> str:
    return f"{100 * fraction:.1f}"


def by_label(scores: Scores) -> list[tuple[str | None, Score]]:
    """Each class's score, then under ``None`` that of all together."""
    return [*scores.classes.items(), (None, scores)]


def comparison_rows(results: Sequence[Result]) -> Iterator[tuple[str | None, list[str]]]:
    """For each class, the two systems' F1 and the difference."""
    sides = [{label: score.f1 for label, score in by_label(r.evaluation)} for r in results]
    labels = {label for result in results for label in result.evaluation.classes}
    for label in (*sorted(labels), None):
        first, second = (side.get(label, 0.0) for side in sides)
        yield label, [percent(first), percent(second), _signed(first - second)]


def verdict(results: Sequence[Result], comparison: Comparison) -> str:
    low, high = map(_signed, comparison.interval)
    p_value = "p < 0.001" if comparison.p_value < 0.001 else f"p = {comparison.p_value:.3f}"
    better = results[comparison.difference < 0].name
    finding = (
        f"{better} is significantly better"
        if comparison.p_value < _SIGNIFICANT
        else "The difference is not significant"
    )
    return (
        f"{finding}: {p_value} by paired randomisation of "
        f"{significance.unit_name(results[0].aligned)}. "
        f"The 95% interval of the difference in F1 is {low} to {high}."
    )


def as_text(results: Sequence[Result], comparison: Comparison | None) -> str:
    if comparison is None:
        return "\n\n".join(_blocks(results[0]))
    blocks = [f"{printable(result.name)}\n{_exact_table(result)}" for result in results]
    header = ["F1", *(result.name for result in results), "difference"]
    rows = [[_row_name(label), *cells] for label, cells in comparison_rows(results)]
    return "\n\n".join([*blocks, table(header, rows), printable(verdict(results, comparison))])


def as_json(results: Sequence[Result], comparison: Comparison | None) -> dict[str, Any]:
    first, *others = (
        {
            "system": result.name,
            "documents": len(result.aligned),
            **asdict(result.evaluation),
            "intervals": asdict(result.intervals[None]),
            "errors": analysis.error_counts(result.aligned),
        }
        for result in results
    )
    if comparison is not None:
        first["comparison"] = {**asdict(comparison), "other": others[0]}
    return first


def _blocks(result: Result) -> Iterator[str]:
    evaluation = result.evaluation
    yield _exact_table(result)
    slots = zip(
        by_label(evaluation.muc),
        by_label(evaluation.muc_type),
        by_label(evaluation.muc_text),
        strict=True,
    )
    yield table(
        ["MUC partial credit", "precision", "recall", "F1", "type F1", "text F1"],
        [
            [_row_name(label), *_measures(both), percent(type.f1), percent(text.f1)]
            for (label, both), (_, type), (_, text) in slots
        ],
    )
    if evaluation.unseen is not None:
        yield _counted_table("Unseen in training", evaluation.unseen)
    errors = analysis.error_counts(result.aligned)
    low, high = map(percent, result.intervals[None].f1)
    yield (
        f"Errors: {', '.join(f'{count:,} {kind}' for kind, count in errors.items())}.\n"
        f"F1 {percent(evaluation.f1)}, with a 95% interval of {low} to {high}."
    )


def _exact_table(result: Result) -> str:
    return _counted_table("Exact match", result.evaluation)


def _counted_table(title: str, scores: Scores) -> str:
    rows = [
        [_row_name(label), *_measures(score), f"{score.gold:,}", f"{score.predicted:,}"]
        for label, score in by_label(scores)
    ]
    return table([title, "precision", "recall", "F1", "gold", "predicted"], rows)


def _measures(score: Score) -> list[str]:
    if not score.gold and not score.predicted:
        return ["-"] * 3
    return [percent(score.precision), percent(score.recall), percent(score.f1)]


def _row_name(label: str | None) -> str:
    return "all classes" if label is None else label


def _signed(fraction: float) -> str:
    return f"{100 * fraction:+z.1f}"
