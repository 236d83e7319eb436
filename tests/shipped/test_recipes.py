import pytest

from models.recipes import records
from models.recipes.passages import LIMIT, passages
from models.recipes.reserved import Overlap

HELD_OUT = "We don't know why the mayor's office closed the old bridge on a Monday in spring."


def test_overlap_sees_through_case_and_tokenising():
    overlap = Overlap([HELD_OUT])
    assert overlap.overlaps("So WE DO N'T know why the mayor 's office closed the old bridge , no")
    assert not overlap.overlaps("Nobody knew why the mayor's office closed the old bridge at all.")
    assert not overlap.overlaps("")


def test_passages_are_short_and_lose_no_word():
    text = "A heading\n\n" + "The cat sat there. " * 200 + "x" * 2000
    spans = list(passages(text))
    assert "".join(text[start:end] for start, end in spans) == text
    assert max(end - start for start, end in spans) <= LIMIT
    assert spans[0] == (0, 11)


def test_labelling_resumes_where_it_stopped(tmp_path):
    documents = [{"text": str(number)} for number in range(records.SHARD + 2)]
    records.save(tmp_path / "texts/news.jsonl", documents)

    def stops_early(part):
        yield from ["first"] * len(part)
        if len(part) < records.SHARD:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        records.answer(tmp_path / "lg", "news", documents, stops_early)
    records.answer(tmp_path / "lg", "news", documents, lambda part: ["second"] * len(part))
    answers = [record["lg"] for record in records.labelled(tmp_path, "news", ["lg"])]
    assert answers == ["first"] * records.SHARD + ["second"] * 2
