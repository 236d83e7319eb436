"""The error report: one HTML page that needs no other file."""

from collections.abc import Sequence

from identifinder.evaluation import analysis, significance
from identifinder.evaluation.alignment import Kind
from identifinder.evaluation.report import error_lists
from identifinder.evaluation.results import Result, by_label, comparison_rows, verdict
from identifinder.evaluation.significance import Comparison
from identifinder.support.pages import render

_MOST_CURVES = 8
_MOST_POINTS = 200
_LEAST_RECALL = 0.02
_THRESHOLDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


def page(files: str, results: Sequence[Result], comparison: Comparison | None) -> str:
    """Analyse the first result on the gold ``files``; a second is shown beside it."""
    result = results[0]
    aligned, classes = result.aligned, result.evaluation.classes
    overall = analysis.precision_recall_curve(aligned)
    largest = sorted(classes, key=lambda label: -classes[label].gold)[:_MOST_CURVES]
    curves = {label: analysis.precision_recall_curve(aligned, label) for label in largest}
    confusions = analysis.confusions(aligned)
    return render(
        "evaluation/report/report.html",
        files=files,
        result=result,
        results=results,
        analysis=analysis,
        significance=significance,
        by_label=by_label,
        # Classes go by number, so that the script never handles a user's label.
        numbers={label: number for number, label in enumerate(classes)},
        errors=error_lists.listed(analysis.repeated_errors(aligned)),
        mistakes=error_lists.listed([[error] for error in analysis.likely_mistakes(aligned)]),
        comparison=comparison and (verdict(results, comparison), comparison_rows(results)),
        confusions=confusions,
        worst=max((n for key, n in confusions.items() if key[0] is not Kind.CORRECT), default=1),
        calibration_error=analysis.calibration_error(aligned),
        curves=[(label, _thinned(curve)) for label, curve in curves.items() if len(classes) > 1],
        overall=_thinned(overall),
        thresholds={t: p for t in _THRESHOLDS for p in overall if p.confidence >= t},
    )


def _thinned(curve: Sequence[analysis.Operating]) -> Sequence[analysis.Operating]:
    """From the lowest confidence up. Precision over the first few names says nothing."""
    steady = [point for point in curve if point.recall >= _LEAST_RECALL] or curve[-1:]
    return steady[:: -(len(steady) // _MOST_POINTS + 1)]
