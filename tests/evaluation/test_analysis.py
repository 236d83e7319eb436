import pytest

from identifinder.evaluation import analysis
from identifinder.evaluation.alignment import Kind, align
from tests.evaluation.documents import marked


def aligned(gold, predicted):
    return align([marked(gold)], [marked(predicted)])


def test_every_error_has_one_kind():
    result = aligned(
        "[Ada](PER) [Bo](PER) Cy [Di Ed](PER) [Flo](PER) [Gus Hal](PER)",
        "[Ada](PER) Bo [Cy](PER) Di [Ed](PER) [Flo](LOC) Gus [Hal](LOC)",
    )
    assert analysis.error_counts(result) == {
        "missed": 2,
        "spurious": 2,
        "wrong type": 1,
        "wrong boundary": 1,
    }
    assert analysis.confusions(result)[Kind.WRONG_TYPE, "PER", "LOC"] == 1


def test_repeats_are_grouped_whatever_their_spacing():
    result = aligned("[Bo](PER) [Di Ed](PER) [Di\nEd](PER)", "Bo Di Ed Di\nEd")
    groups = analysis.repeated_errors(result)
    assert [(group[0].match.gold.text, len(group)) for group in groups] == [("Di Ed", 2), ("Bo", 1)]


def test_only_confident_errors_are_likely_mistakes():
    result = aligned(
        "[Ada](PER) Bo Cy Di", "[Ada](PER 0.99) [Bo](PER 0.91) [Cy](PER 0.5) [Di](PER 0.97)"
    )
    assert [e.match.predicted.text for e in analysis.likely_mistakes(result)] == ["Di", "Bo"]


def test_the_curve_takes_tied_confidences_together():
    result = aligned(
        "[Ada](PER) [Bo](PER) Cy [Di](LOC) [Ed](PER)",
        "[Ada](PER 0.9) [Bo](PER 0.6) [Cy](PER 0.6) [Di](LOC 0.3) Ed",
    )
    assert analysis.precision_recall_curve(result) == [
        (0.9, 1, 1 / 4),
        (0.6, 2 / 3, 2 / 4),
        (0.3, 3 / 4, 3 / 4),
    ]
    assert analysis.precision_recall_curve(result, "LOC") == [(0.3, 1, 1)]
    assert analysis.calibration_error(result) == pytest.approx((0.1 + 2 * 0.1 + 0.7) / 4)


def test_predictions_without_confidence_give_no_curve():
    result = aligned("[Ada](PER) Bo", "[Ada](PER 0.9) [Bo](PER)")
    assert analysis.precision_recall_curve(result) == []
    assert analysis.calibration_error(result) is None
