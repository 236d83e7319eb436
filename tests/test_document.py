import json

import numpy as np
import pytest

from identifinder import Document, Entity, write

DOCUMENTS = [
    Document("Nobody read this.", labelled=False),
    Document("Ada", [Entity(np.int64(0), 3, "PER", "Ada", 0.5)], id=1, fields={"text": "x"}),
    Document("a b", tokens=[(0, 1), (2, 3)], sentences=[(0, 3)], pos=["X", "Y"]),
    Document("a b", classes=frozenset("BA"), unlabelled_spans=[(0, 1)], fields={"tokens": 1}),
]


@pytest.mark.parametrize("document", DOCUMENTS)
def test_to_dict_is_the_row_of_jsonl(document, tmp_path):
    write(document, tmp_path / "row")
    assert document.to_dict() == json.loads((tmp_path / "row").read_text())
    assert json.loads(json.dumps(document.to_dict())) == document.to_dict()


def test_a_notebook_gets_the_text_with_no_space_added():
    html = Document("xAda\ny", [Entity(1, 4, "PER", "Ada", 0.5)])._repr_html_()
    assert "".join(part.partition(">")[2] for part in html.split("<")) == "xAdaPER 0.50\ny"
