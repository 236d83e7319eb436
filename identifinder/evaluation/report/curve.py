"""The report's precision-recall figure."""

from collections.abc import Iterator, Sequence

from identifinder.evaluation import analysis
from identifinder.evaluation.report.markup import Child, Markup, element
from identifinder.evaluation.results import Result, percent

_WIDTH, _HEIGHT = 480, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 50, 466, 12, 276
_MOST_POINTS = 200
_MOST_CLASSES = 8
_LEAST_RECALL = 0.02
_THRESHOLDS = (0, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


def figure(result: Result) -> Child:
    overall = analysis.precision_recall_curve(result.aligned)
    if not overall:
        return element("p", "The curve needs predictions with confidences.", class_="note")
    classes = result.evaluation.classes
    largest = sorted(classes, key=lambda label: -classes[label].gold)[:_MOST_CLASSES]
    curves = [
        (label, f"series-{number}", analysis.precision_recall_curve(result.aligned, label))
        for number, label in enumerate(largest if len(classes) > 1 else [])
    ]
    curves.append(("All classes", "series-all", overall))
    plot = element(
        "svg",
        _axes(),
        (_line(label, style, curve) for label, style, curve in curves if curve),
        viewBox=f"0 0 {_WIDTH} {_HEIGHT}",
        role="img",
        aria_label="Precision against recall",
    )
    legend = element("ul", (element("li", label, class_=style) for label, style, _ in curves))
    note = (
        "What is left when names below a confidence are dropped, as with --min-confidence. "
        f"Expected calibration error: {analysis.calibration_error(result.aligned):.3f}."
    )
    beside = element("div", element("figure", plot, legend), _thresholds(overall), class_="beside")
    return [element("p", note, class_="note"), beside]


def _x(recall: float) -> float:
    return round(_LEFT + recall * (_RIGHT - _LEFT), 1)


def _y(precision: float) -> float:
    return round(_BOTTOM - precision * (_BOTTOM - _TOP), 1)


def _axes() -> Iterator[Markup]:
    for tick in range(0, 101, 20):
        x, y = _x(tick / 100), _y(tick / 100)
        yield element("path", d=f"M{_LEFT} {y}H{_RIGHT}M{x} {_TOP}V{_BOTTOM}", class_="grid")
        yield element("text", str(tick), x=x, y=_BOTTOM + 18, text_anchor="middle")
        yield element("text", str(tick), x=_LEFT - 8, y=y + 4, text_anchor="end")
    yield element("text", "Recall", x=_x(0.5), y=_HEIGHT - 6, text_anchor="middle")
    turned = f"translate(13 {_y(0.5)}) rotate(-90)"
    yield element("text", "Precision", transform=turned, text_anchor="middle")


def _line(label: str, style: str, curve: Sequence[analysis.Operating]) -> Markup:
    # Precision over the first few names jumps about, and says nothing.
    steady = [point for point in curve if point.recall >= _LEAST_RECALL]
    thinned = steady[:: -(len(steady) // _MOST_POINTS + 1)]
    points = " ".join(f"{_x(point.recall)},{_y(point.precision)}" for point in thinned)
    end = element("circle", cx=_x(curve[-1].recall), cy=_y(curve[-1].precision), r=3.5)
    return element(
        "g", element("title", label), element("polyline", points=points), end, class_=style
    )


def _thresholds(curve: Sequence[analysis.Operating]) -> Markup:
    rows = []
    for threshold in _THRESHOLDS:
        if kept := [point for point in curve if point.confidence >= threshold]:
            cells = (element("td", percent(value)) for value in kept[-1][1:])
            name = element("th", f"≥ {threshold}" if threshold else "any", scope="row")
            rows.append(element("tr", name, cells))
    header = (element("th", name, scope="col") for name in ("Confidence", "Precision", "Recall"))
    return element("table", element("thead", element("tr", header)), element("tbody", rows))
