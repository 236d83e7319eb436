"""The benchmark as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping
from importlib import resources

from identifinder.evaluation.report.markup import Child, Markup, element
from identifinder.rlsc import plots, tables
from identifinder.rlsc.results import Results
from identifinder.support.arrays import Array

# Added to the error report's style.
_STYLE = """
img { display: block; width: 100%; margin-top: 1rem; border-radius: 6px; }
.pair { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); }
.pair { column-gap: 1rem; }
.words tr > :nth-child(3n + 4) { padding-left: 2rem; text-align: left; }
.words td:nth-child(3n + 1) { font-weight: 500; }
.better { background: var(--right); font-weight: 600; }
.worse { background: rgb(var(--wrong) / 0.15); }
"""


def page(files: str, results: Results, points: Mapping[str, Array]) -> str:
    """``points`` are those of Figure 1."""
    study = results.filters
    systems, significance = tables.detection_tables(results)
    figure = element(
        "section",
        element("h2", "Pairs of scores (Figure 1)"),
        element("p", "A dot for each word that occurs in a name.", class_="note"),
        _image(plots.scatter_plots(points, study.pairs), "Scatter plots of IDF, RIDF and Mixture"),
    )
    header = element(
        "header",
        element("p", "identifinder benchmark", class_="eyebrow"),
        element("h1", files),
        element("p", " ".join(tables.describe(results)), class_="note"),
        element(
            "p",
            "Tables and figures are numbered as in Rennie and Jaakkola, Using Term "
            "Informativeness for Named Entity Detection (2005).",
            class_="note",
        ),
    )
    main = element(
        "main",
        _section(systems, _image(plots.breakeven_plot(results.systems), "F1 breakeven by fold")),
        _section(significance, style="tests"),
        (_section(table, style="words") for table in tables.word_tables(study)),
        element("div", map(_section, tables.score_tables(study)), class_="pair"),
        element("div", map(_section, tables.dependence_tables(study)), class_="pair"),
        figure,
    )
    style = (
        resources.files("identifinder.evaluation.report").joinpath("report.css").read_text("utf-8")
    )
    head = element(
        "head",
        element("meta", charset="utf-8"),
        element("meta", name="viewport", content="width=device-width"),
        element("title", f"Benchmark on {files}"),
        element("style", Markup(style + _STYLE)),
    )
    return f"<!DOCTYPE html>\n{element('html', head, element('body', header, main), lang='en')}\n"


def _section(table: tables.Table, after: Child = None, style: str | None = None) -> Markup:
    marks = {"*": "better", "<": "worse"} if style == "tests" else {}
    head = element("tr", (element("th", cell, scope="col") for cell in table.header))
    rows = (
        element(
            "tr",
            element("th", first, scope="row"),
            (element("td", cell, class_=marks.get(cell[:1])) for cell in cells),
        )
        for first, *cells in table.rows
    )
    grid = element("table", element("thead", head), element("tbody", rows), class_=style)
    return element(
        "section",
        element("h2", table.title),
        element("p", table.note, class_="note"),
        element("div", grid, class_="scroll"),
        after,
    )


def _image(png: bytes, description: str) -> Markup:
    return element(
        "img", src=f"data:image/png;base64,{base64.b64encode(png).decode()}", alt=description
    )
