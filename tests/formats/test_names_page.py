import pytest

from identifinder import write
from tests.evaluation.documents import marked

MARKUP = "<img src=x onerror=alert(1)></script></style>(.*"
TEXTS = [
    "[Ada Lovelace](PER) left\n[London](LOC).",
    "It rains in [Rome](LOC) and in [London](LOC).",
    "London calling, said nobody.",
    f"[Jack London](PER) wrote [{MARKUP.replace('(.*', '')}](</style><b>) (.*",
]


@pytest.fixture
def tab(opened, tmp_path):
    documents = [marked(text, id=f"d{number}") for number, text in enumerate(TEXTS)]
    write(documents, tmp_path / "names.html")
    return opened((tmp_path / "names.html").read_text("utf-8"))


def shown(tab):
    return tab.locator("article:visible h2").all_text_contents()


def highlighted(tab, name="match"):
    return tab.evaluate(f"[...(CSS.highlights.get('{name}') ?? [])].map(String)")


def test_search_keeps_the_documents_that_match(tab):
    tab.fill("[type=search]", "LONDON")
    assert (shown(tab), highlighted(tab)) == (["d0", "d1", "d2", "d3"], ["London"] * 4)
    tab.fill("[type=search]", "lovelace left london")
    assert shown(tab) == ["d0"]
    assert tab.inner_text("output") == "1 found, in 1 of 4 documents"
    tab.fill("[type=search]", "PER")
    assert shown(tab) == []
    tab.fill("[type=search]", "")
    assert (len(shown(tab)), tab.inner_text("output"), highlighted(tab)) == (4, "", [])


def test_a_class_keeps_its_documents_and_narrows_the_search(tab):
    tab.select_option("select", label="LOC")
    assert shown(tab) == ["d0", "d1"]
    assert tab.locator("mark > span:visible").all_text_contents() == ["LOC"] * 3
    tab.fill("[type=search]", "london")
    assert tab.inner_text("output") == "2 found, in 2 of 4 documents"
    tab.get_by_role("checkbox", name="PER").check()
    assert shown(tab) == ["d0", "d1", "d3"]
    tab.get_by_role("checkbox", name="LOC").uncheck()
    assert (shown(tab), tab.locator("option:checked").inner_text()) == (["d3"], "PER")
    tab.select_option("select", label="All classes")
    assert len(shown(tab)) == 4


def test_markup_and_patterns_stay_text(tab):
    tab.set_viewport_size({"width": 320, "height": 600})
    assert tab.locator("img, b").count() == 0
    tab.fill("[type=search]", "(.*")
    assert (shown(tab), highlighted(tab)) == (["d3"], ["(.*"])
    assert tab.evaluate("document.documentElement.scrollWidth") == 320


def test_enter_goes_to_the_next_match_in_a_long_document(opened, tmp_path):
    write(marked("[Ada](PER)\n" + "line\n" * 300 + "ADA" + "\nline" * 50), tmp_path / "a.html")
    tab = opened((tmp_path / "a.html").read_text("utf-8"))
    tab.fill("[type=search]", "ada")
    for _ in range(2):
        tab.press("[type=search]", "Enter")
    assert highlighted(tab, "current") == ["ADA"]
    top = tab.evaluate("[...CSS.highlights.get('current')][0].getBoundingClientRect().top")
    assert 100 < top < tab.viewport_size["height"]
