import csv
import gc
import io
import json
import tracemalloc

import pytest

import identifinder
from benchmarks.marked import document_of
from identifinder import Document
from identifinder.mentions import Name

STORY = (
    "Maria Sandoval joined the World Health Organization (WHO) in Geneva on 3 May 2021. "
    "Ms. Sandoval said that the WHO would pay $5 million."
)


def test_documents_merge_by_the_fullest_name():
    marked = [
        "[Maria Sandoval] met [Luis Sandoval] on [Monday|DATE]. [Sandoval] left. [Luis] stayed.",
        "[MARÍA SANDOVAL] is in [Lima|LOCATION]. Ms. [Sandoval] likes [Lima|LOCATION].",
        "[Maria\nSandoval] and [Lima]",
        "Nobody.",
    ]
    assert identifinder.names(map(document_of, marked), None) == [
        Name("Maria Sandoval", "PERSON", 4, 3, ["MARÍA SANDOVAL", "Sandoval"]),
        Name("Lima", "LOCATION", 2, 1, []),
        Name("Luis Sandoval", "PERSON", 2, 1, ["Luis"]),
        Name("Lima", "PERSON", 1, 1, []),
        Name("Sandoval", "PERSON", 1, 1, []),
    ]


def test_memory_does_not_grow_with_the_documents():
    held = []

    def documents():
        for number in range(3001):
            if number in (100, 3000):
                gc.collect()
                held.append(tracemalloc.get_traced_memory()[0])
            yield document_of(f"{number}: [Ann Lee{number % 20}] is [Lee{number % 20}]")

    tracemalloc.start()
    rows = identifinder.names(documents(), None)
    tracemalloc.stop()
    assert len(rows) == 20
    assert held[1] < held[0] + 5_000


def test_one_text_or_texts_without_a_model_are_refused():
    for texts in STORY, Document(STORY), [STORY]:
        with pytest.raises(TypeError):
            identifinder.names(texts, None)


def test_the_command_and_the_call_agree(run, tmp_path):
    (path := tmp_path / "story.txt").write_text(STORY)
    expected = [
        Name("World Health Organization", "ORGANIZATION", 3, 1, ["WHO"]),
        Name("Maria Sandoval", "PERSON", 2, 1, ["Sandoval"]),
        Name("Geneva", "LOCATION", 1, 1, []),
    ]
    assert identifinder.names([STORY]) == expected
    assert [Name(**json.loads(line)) for line in run("names", path)[1].splitlines()] == expected
    assert run("names", path, "--only-labels", "PERSON", "-o", tmp_path / "names.tsv")[0] == 0
    assert (tmp_path / "names.tsv").read_text().splitlines() == [
        "name\tlabel\tmentions\tdocuments\taliases",
        "Maria Sandoval\tPERSON\t2\t1\tSandoval",
    ]


def test_a_name_is_no_formula(run, tmp_path):
    (path := tmp_path / "story.txt").write_text("see =SUM(A1) here")
    output = run("names", path, "--to", "csv", "--pattern", r"CELL==\S+")[1]
    assert ["'=SUM(A1)", "CELL", "1", "1", ""] in list(csv.reader(io.StringIO(output)))
