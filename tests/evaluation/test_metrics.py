from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from identifinder import Document, Entity, IdentifinderWarning, InputError, evaluate
from tests.evaluation.documents import marked

TAGS = st.sampled_from(["O", "B-A", "I-A", "B-B", "I-B"])


def tagged(tags):
    """One-letter tokens, with an I- tag that continues nothing opening a name as in conlleval."""
    spans = []
    for index, tag in enumerate(tags):
        if tag[0] == "I" and index and tags[index - 1][2:] == tag[2:]:
            spans[-1][1] += 2
        elif tag != "O":
            spans.append([2 * index, 2 * index + 1, tag[2:]])
    text = " ".join("w" * len(tags))
    return Document(
        text, [Entity(start, end, label, text[start:end]) for start, end, label in spans]
    )


def triple(score):
    return pytest.approx((score.precision, score.recall, score.f1))


@settings(max_examples=60)
@given(st.lists(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=8), min_size=1, max_size=5))
def test_exact_match_equals_seqeval(sentences):
    seqeval = pytest.importorskip("seqeval.metrics")
    gold, predicted = ([[pair[side] for pair in tags] for tags in sentences] for side in (0, 1))
    result = evaluate(map(tagged, gold), map(tagged, predicted))
    if not result.classes:
        assert result.f1 == 0
        return
    report = seqeval.classification_report(gold, predicted, output_dict=True, zero_division=0)
    ours = {"micro avg": result, **result.classes}
    assert ours.keys() == report.keys() - {"macro avg", "weighted avg"}
    for name, score in ours.items():
        theirs = report[name]
        assert (theirs["precision"], theirs["recall"], theirs["f1-score"]) == triple(score)
        assert theirs["support"] == score.gold


@given(st.lists(st.tuples(TAGS, TAGS), min_size=1, max_size=6))
def test_muc_credit_is_that_of_the_best_one_to_one_alignment(pairs):
    gold, predicted = (tagged([pair[side] for pair in pairs]) for side in (0, 1))

    def slots(ours, theirs):
        overlap = ours.start < theirs.end and theirs.start < ours.end
        same_span = (ours.start, ours.end) == (theirs.start, theirs.end)
        return same_span + (overlap and ours.label == theirs.label)

    few, many = sorted((gold.entities, predicted.entities), key=len)
    best = max(sum(map(slots, few, chosen)) for chosen in permutations(many, len(few)))
    muc = evaluate(gold, predicted).muc
    assert 2 * muc.recall * muc.gold == pytest.approx(best)
    assert 2 * muc.precision * muc.predicted == pytest.approx(best)


@pytest.mark.parametrize(
    ("predicted", "type_slot", "text_slot"),
    [
        ("[New York](LOC) won", 1, 1),
        ("[New York](ORG) won", 0, 1),
        ("New [York](LOC) won", 1, 0),
        ("New [York](ORG) won", 0, 0),
        ("New York [won](LOC)", 0, 0),
    ],
)
def test_each_muc_slot_earns_half(predicted, type_slot, text_slot):
    result = evaluate(marked("[New York](LOC) won"), marked(predicted))
    assert (result.muc_type.f1, result.muc_text.f1) == (type_slot, text_slot)
    assert result.muc.f1 == (type_slot + text_slot) / 2


def test_a_wrong_type_credits_recall_to_one_class_and_precision_to_the_other():
    classes = evaluate(marked("[Rome](LOC)"), marked("[Rome](ORG)")).muc.classes
    assert (classes["LOC"].recall, classes["ORG"].precision) == (0.5, 0.5)


def test_a_repeated_prediction_is_right_once():
    gold = marked("[Ada](PER)")
    assert triple(evaluate(gold, replace(gold, entities=gold.entities * 2))) == (0.5, 1, 2 / 3)


@pytest.mark.parametrize("seen", [{"Ada"}, lambda name: name == "Ada"])
def test_seen_and_unseen_names_are_scored_apart(seen):
    gold = marked("[Ada](PER) met [Bo](PER) and [Cy](PER)")
    result = evaluate(gold, marked("[Ada](PER) met [Bo](PER) and Cy"), seen=seen)
    assert triple(result.seen) == (1, 1, 1)
    assert triple(result.unseen) == (1, 0.5, 2 / 3)
    assert evaluate(gold, gold).unseen is None


def test_unlabelled_documents_are_left_out_with_a_warning():
    gold = [marked("[Ada](PER)"), marked("Bo", labelled=False)]
    with pytest.warns(IdentifinderWarning, match="1 of 2 documents"):
        assert evaluate(gold, [marked("[Ada](PER)"), marked("[Bo](PER)")]).f1 == 1


def test_classes_nobody_looked_for_are_left_out():
    gold = marked("[Ada](PER) left Rome", classes=frozenset({"PER"}))
    result = evaluate(gold, marked("[Ada](PER) [left](PER) [Rome](LOC)"))
    assert (result.precision, list(result.classes)) == (0.5, ["PER"])


def test_only_unanswered_predictions_on_unlabelled_stretches_are_left_out():
    gold = marked("[Ada](PER) and Bo or Cy", unlabelled_spans=[(4, 10)])
    result = evaluate(gold, marked("[Ada and](PER) [Bo](PER) or [Cy](PER)"))
    assert (result.predicted, result.f1) == (2, 0)


def test_nothing_to_score_is_an_error():
    with pytest.raises(InputError, match="no gold documents"):
        evaluate([], [])
    with pytest.raises(InputError, match="is not labelled"):
        evaluate([marked("Ada", labelled=False)], [marked("Ada")])
    with pytest.raises(TypeError, match="gold must hold Documents"):
        evaluate("test.conll", [])
