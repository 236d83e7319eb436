"""The error report: one HTML page that needs no other file."""

import base64
import hashlib
from collections.abc import Sequence
from importlib import resources

from identifinder.evaluation.report import curve, error_lists, scores
from identifinder.evaluation.report.markup import Child, Markup, element
from identifinder.evaluation.results import Result
from identifinder.evaluation.significance import Comparison


def page(files: str, results: Sequence[Result], comparison: Comparison | None) -> str:
    """Analyse the first result on the gold ``files``; a second is shown beside it."""
    result = results[0]
    labels = list(result.evaluation.classes)
    sections: dict[str, tuple[str, Child]] = {
        "scores": ("Scores", scores.by_class(result)),
        "comparison": ("Comparison", scores.compared(results, comparison) if comparison else None),
        "confusion": ("Confusion matrix", scores.confusion_matrix(result)),
        "unseen": ("Seen and unseen names", scores.seen_and_unseen(result)),
        "curve": ("Precision and recall", curve.figure(result)),
        "errors": ("Errors", error_lists.frequent(result)),
        "mistakes": ("Likely labelling mistakes", error_lists.mistakes(result)),
    }
    sections = {id: section for id, section in sections.items() if section[1]}
    cards = {
        id: element("section", element("h2", title), content, id=id)
        for id, (title, content) in sections.items()
    }
    lists = [error_lists.filters(labels), cards.pop("errors"), cards.pop("mistakes")]
    documents = len(result.aligned)
    header = element(
        "header",
        element("p", "identifinder error report", class_="eyebrow"),
        element("h1", result.name, element("span", " on "), files),
        element(
            "p",
            f"{documents:,} document{'s' * (documents != 1)}, {result.evaluation.gold:,} gold "
            f"names, {result.evaluation.predicted:,} predicted",
            class_="note",
        ),
        element("nav", (element("a", title, href=f"#{id}") for id, (title, _) in sections.items())),
    )
    main = element(
        "main", scores.headline(result), cards.values(), element("div", lists, id="lists")
    )
    return _document(f"{result.name} on {files}", [header, main])


def _document(title: str, body: Child) -> str:
    folder = resources.files(__name__)
    style, script = ((folder / f"report.{kind}").read_text("utf-8") for kind in ("css", "js"))
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width, initial-scale=1"),
        element("meta", http_equiv="Content-Security-Policy", content=policy),
        element("title", title),
        element("style", Markup(style)),
    )
    content = element("body", body, element("script", Markup(script)))
    return f"<!DOCTYPE html>\n{element('html', head, content, lang='en')}\n"
