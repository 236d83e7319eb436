from identifinder.evaluation.alignment import align
from identifinder.evaluation.report import error_lists, page
from identifinder.evaluation.results import Result
from tests.evaluation.documents import marked

MARKUP = "<img src=x onerror=alert(1)></script><b>&amp;"
PAIRS = [
    *[("[Ada](PER) left.", "Ada left.")] * 3,
    ("In [Rome](LOC).", "In [Rome](ORG 0.97)."),
    ("At [Acme](ORG).", "At [Acme](LOC 0.6)."),
    ("In [New York](LOC).", "In New [York](LOC 0.5)."),
    ("On Monday.", "On [Monday](PER 0.95)."),
    ("[Bo](PER) came.", "[Bo](PER 0.99) came."),
    *[(f"[Firm {number}](ORG) fell.", f"Firm {number} fell.") for number in range(30)],
]


def report(pairs, name="model", **attributes):
    gold, predicted = ([marked(pair[side], **attributes) for pair in pairs] for side in (0, 1))
    return page(name, [Result(name, align(gold, predicted, {"Ada"}.__contains__))], None)


def names(tab, section="errors"):
    entries = tab.locator(f"#{section} li:visible .heading")
    return entries.evaluate_all("all => all.map(one => one.querySelector('bdi').textContent)")


def test_the_page_opens_on_the_errors(opened):
    tab = opened(report(PAIRS))
    assert tab.locator("section").first.get_attribute("id") == "errors"
    first = tab.locator("#errors li").first.bounding_box()
    assert first["y"] + first["height"] < tab.viewport_size["height"]


def test_the_filters_narrow_both_lists(opened):
    tab = opened(report(PAIRS))
    assert names(tab)[:2] == ["Ada", "Rome"]
    assert names(tab, "mistakes") == ["Rome", "Monday"]
    assert tab.inner_text("#errors .status") == "37 errors, 35 different"

    tab.select_option("select", label="LOC")
    assert names(tab) == ["Rome", "Acme", "New York"]
    assert names(tab, "mistakes") == ["Rome"]
    tab.get_by_role("button", name="Wrong boundary 1").click()
    assert (names(tab), names(tab, "mistakes")) == (["New York"], [])
    tab.select_option("select", label="PER")
    assert names(tab) == []
    tab.get_by_role("button", name="Spurious 1").click()
    assert names(tab) == ["Monday"]

    tab.select_option("select", label="All classes")
    tab.get_by_role("button", name="All kinds").click()
    tab.fill("input", "ACM")
    assert names(tab) == ["Acme"]


def test_a_cell_of_the_matrix_shows_just_its_errors(opened):
    tab = opened(report(PAIRS))
    tab.locator(".matrix tbody tr").filter(has_text="ORG").locator("a").first.click()
    assert names(tab) == ["Acme"]


def test_a_long_list_comes_a_page_at_a_time(opened):
    tab = opened(report(PAIRS))
    assert len(names(tab)) == 20
    tab.click("#errors .more")
    assert len(names(tab)) == 35
    assert tab.is_hidden("#errors .more")


def test_markup_stays_text_and_a_narrow_page_does_not_overflow(opened):
    label = '"><i>A</i>'
    pairs = [
        (
            f"{MARKUP} [{MARKUP}]({label}) {'x' * 60}",
            f"[{MARKUP}]({label} 0.95) {MARKUP} {'x' * 60}",
        )
    ]
    tab = opened(report(pairs, name=MARKUP, id=MARKUP))
    tab.set_viewport_size({"width": 360, "height": 700})
    assert tab.locator("img").count() == 0
    assert tab.title() == f"{MARKUP} on {MARKUP}"
    tab.select_option("select", label=label)
    assert names(tab) == [MARKUP, MARKUP]
    assert tab.evaluate("document.documentElement.scrollWidth") == 360


def test_every_string_is_escaped():
    html = report([(f"[{MARKUP}\ud800](<u>)", f"{MARKUP}\ud800")], name=MARKUP, id=MARKUP)
    assert "<img" not in html.encode().decode()
    assert "<u>" not in html
    assert html.count("</script>") == 1


def test_the_page_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(error_lists, "MOST_ENTRIES", 25)
    html = report(PAIRS)
    assert "leaves out the last 5." in html
    assert "Firm 24" in html and "Firm 25" not in html


def test_a_corpus_without_names_still_gives_a_page(opened):
    assert opened(report([("Nothing.", "Nothing.")])).inner_text("#errors .status") == "0 errors"
