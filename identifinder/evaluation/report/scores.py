"""The report's tables of figures."""

from collections.abc import Iterable, Sequence

from identifinder.evaluation import analysis, significance
from identifinder.evaluation.alignment import Kind
from identifinder.evaluation.metrics import Score
from identifinder.evaluation.report.markup import Child, Markup, element
from identifinder.evaluation.results import Result, by_label, comparison_rows, percent, verdict

_ALL = "All classes"


def headline(result: Result) -> Markup:
    def tile(name: str, value: float, note: str) -> Markup:
        parts = element("span", name), element("b", percent(value)), element("small", note)
        return element("div", parts, class_="tile")

    total, intervals = result.evaluation, result.intervals[None]
    return element(
        "div",
        tile("F1", total.f1, _range(intervals.f1)),
        tile("Precision", total.precision, _range(intervals.precision)),
        tile("Recall", total.recall, _range(intervals.recall)),
        tile("MUC F1", total.muc.f1, "with partial credit"),
        class_="tiles",
    )


def by_class(result: Result) -> Child:
    muc = dict(by_label(result.evaluation.muc))
    rows = []
    for label, score in by_label(result.evaluation):
        intervals = result.intervals[label]
        cells = [
            _estimate(score.f1, intervals.f1),
            _bar(score.f1, intervals.f1),
            _estimate(score.precision, intervals.precision),
            _estimate(score.recall, intervals.recall),
            percent(muc[label].f1),
            f"{score.gold:,}",
            f"{score.predicted:,}",
        ]
        rows.append(_row(label, cells))
    note = (
        "Exact match of span and label, in percent, with 95% intervals from "
        f"{significance.BOOTSTRAP_ROUNDS:,} resamples of the "
        f"{significance.unit_name(result.aligned)}."
    )
    return _table(
        note, ["Class", "F1", "", "Precision", "Recall", "MUC F1", "Gold", "Predicted"], rows
    )


def compared(results: Sequence[Result], comparison: significance.Comparison) -> Child:
    header = ["F1", *(result.name for result in results), "Difference"]
    rows = [_row(label, cells) for label, cells in comparison_rows(results)]
    return _table(verdict(results, comparison), header, rows)


def seen_and_unseen(result: Result) -> Child:
    seen, unseen = result.evaluation.seen, result.evaluation.unseen
    if seen is None or unseen is None:
        return None

    def cells(score: Score) -> list[Child]:
        recall = [percent(score.recall), _bar(score.recall)] if score.gold else ["–", ""]
        return [f"{score.gold:,}", percent(score.precision) if score.predicted else "–", *recall]

    rows = [
        _row(label, cells(old) + cells(new))
        for (label, old), (_, new) in zip(by_label(seen), by_label(unseen), strict=True)
    ]
    note = (
        "A name is seen if that string was a name in the training data. "
        "Recall on unseen names is what a name list or more labelled text can raise."
    )
    measures = ["Precision", "Recall", ""]
    return _table(note, ["Class", "Seen", *measures, "Unseen", *measures], rows)


def confusion_matrix(result: Result) -> Child:
    counts = analysis.confusions(result.aligned)
    classes = result.evaluation.classes
    numbers = {label: str(number) for number, label in enumerate(classes)}
    most = max((n for (kind, *_), n in counts.items() if kind is not Kind.CORRECT), default=1)

    def cell(kind: Kind, gold: str | None, predicted: str | None) -> Markup:
        count = counts[kind, gold, predicted]
        if not count:
            return element("td", "·", class_="none")
        if kind is Kind.CORRECT:
            return element("td", f"{count:,}", class_="right")
        link = element(
            "a",
            f"{count:,}",
            href="#lists",
            data_kind=kind,
            data_gold=numbers.get(gold) if gold is not None else "",
            data_predicted=numbers.get(predicted) if predicted is not None else "",
        )
        return element("td", link, class_="wrong", style=f"--heat:{(count / most) ** 0.5:.2f}")

    rows = [
        element(
            "tr",
            element("th", gold, scope="row"),
            (
                cell(Kind.CORRECT if gold == other else Kind.WRONG_TYPE, gold, other)
                for other in classes
            ),
            cell(Kind.WRONG_BOUNDARY, gold, gold),
            cell(Kind.MISSED, gold, None),
        )
        for gold in classes
    ]
    spurious = (cell(Kind.SPURIOUS, None, predicted) for predicted in classes)
    rows.append(element("tr", element("th", element("i", "spurious"), scope="row"), spurious))
    note = "Rows are gold labels and columns predicted ones. Choose a red cell to see its errors."
    header = ["", *classes, element("i", "wrong boundary"), element("i", "missed")]
    return _table(note, header, rows, "matrix crowded" if len(classes) > 7 else "matrix")


def _table(
    note: str, header: Sequence[str], rows: Iterable[Markup], style: str | None = None
) -> Child:
    head = element("tr", (element("th", element("span", name), scope="col") for name in header))
    table = element("table", element("thead", head), element("tbody", rows), class_=style)
    return [element("p", note, class_="note"), element("div", table, class_="scroll", tabindex=0)]


def _row(label: str | None, cells: Iterable[Child]) -> Markup:
    return element(
        "tr",
        element("th", _ALL if label is None else label, scope="row"),
        (element("td", cell) for cell in cells),
        class_="total" if label is None else None,
    )


def _estimate(value: float, interval: significance.Interval) -> Child:
    return [percent(value), " ", element("small", _range(interval))]


def _range(interval: significance.Interval) -> str:
    return "–".join(map(percent, interval))


def _bar(value: float, interval: significance.Interval | None = None) -> Markup:
    parts = [element("span", class_="value", style=f"width:{value:.1%}")]
    if interval:
        low, high = interval
        parts.append(element("span", class_="range", style=f"left:{low:.1%};right:{1 - high:.1%}"))
    return element("span", parts, class_="bar", aria_hidden="true")
