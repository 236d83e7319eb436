import pytest

from identifinder import InputError, evaluate
from identifinder.evaluation.lineup import line_up
from tests.evaluation.documents import marked

GOLD = [marked("[Ada](PER)'s in [New York](LOC). [Bo](PER) too.", id=1), marked("[Cy](PER)!", id=2)]


def test_predictions_may_be_spaced_and_cut_differently():
    predicted = [
        marked(" [Ada ](PER)'s in[ New\n York](LOC) ."),
        marked(""),
        marked("[Bo](PER) too . [Cy](PER) !"),
    ]
    assert line_up(GOLD, predicted) == [document.entities for document in GOLD]


def test_predictions_with_the_gold_ids_may_come_in_any_order():
    assert evaluate(GOLD, GOLD[::-1]).f1 == 1


def test_a_name_across_two_gold_documents_is_wrong():
    result = evaluate([marked("[Ada](PER)"), marked("Bo")], [marked("[Ada Bo](PER)")])
    assert (result.predicted, result.f1) == (1, 0)


@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        (
            GOLD[:1],
            r"'Cy!' in document 2 \(id 2\), where the predicted side ends after 1 document$",
        ),
        ([*GOLD, marked("More")], "gold side ends after 2 documents.*'More' in document 3"),
        ([GOLD[0], marked("Di!")], "has 'Cy!' in document 2.*has 'Di!' in document 2"),
        ([], "predicted side ends after 0 documents"),
        ([GOLD[0], marked("Cy[ ](PER)!")], "document 2 has a PER of white space only"),
    ],
)
def test_the_error_shows_where_the_texts_part(predicted, message):
    with pytest.raises(InputError, match=message):
        evaluate(GOLD, predicted)
