"""Highlighted names as HTML: a standalone page, or a fragment for a notebook."""

import html
from collections import Counter
from collections.abc import Iterable, Iterator

from identifinder.document import Document, Entity
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output, segments
from identifinder.formats.markup.highlight import Palette, colour_of
from identifinder.support.terminal import printable

_HUES = (190, 290, 125, 48, 225, 5, 25, 325, 85, 160, 255, 65)
_TEXT_STYLE = "white-space:pre-wrap;overflow-wrap:anywhere;line-height:1.9"
_MARK_STYLE = (
    "color:inherit;padding:.12em .3em;border-radius:.3em;"
    "-webkit-box-decoration-break:clone;box-decoration-break:clone"
)
_LABEL_STYLE = (
    "margin-inline-start:.45em;font:600 .68em system-ui,sans-serif;opacity:.8;"
    "white-space:nowrap;unicode-bidi:isolate;user-select:none"
)
_PAGE_START = f"""\
<!DOCTYPE html>
<html>
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Names</title>
<style>
:root{{color-scheme:light dark}}
body{{display:flex;flex-direction:column;max-width:52rem;margin:0 auto;padding:0 1rem 2rem;
font:1rem/1.5 system-ui,sans-serif}}
header{{order:-1;position:sticky;top:0;z-index:1;max-height:35vh;overflow:auto;padding:.8rem 0;
background:Canvas;border-bottom:1px solid #8886}}
h1{{margin:0 0 .5rem;font-size:1.1rem}}
label{{display:inline-block;margin:.15rem .3rem .15rem 0;padding:.1rem .6rem .1rem .25rem;
border-radius:.3rem;font-size:.85rem;cursor:pointer}}
article{{padding:.9rem 0;border-bottom:1px solid #8883;content-visibility:auto;
contain-intrinsic-size:auto 8rem}}
h2,dl{{margin:0 0 .3rem;font-size:.8rem;opacity:.7;overflow-wrap:anywhere}}
dt,dd{{display:inline;margin:0}}dt::after{{content:": "}}dd{{margin-inline-end:1em}}
article>div{{{_TEXT_STYLE}}}
mark{{{_MARK_STYLE}}}
mark>span{{{_LABEL_STYLE}}}
</style>
</head>
<body>
<main>
"""


def escape(text: str) -> str:
    """Make any text safe as an element's content or as a quoted attribute."""
    return html.escape(printable(text.replace("\r\n", "\n")))


def background(label: str) -> str:
    """The label's colour, translucent so that it suits light and dark pages."""
    return _tint(colour_of(label))


def _tint(colour: int) -> str:
    return f"hsl({_HUES[colour]} 85% 55% / .3)"


def highlighted(document: Document) -> str:
    """A fragment that needs no style sheet."""
    pieces = [
        f'<mark style="background:{background(entity.label)};{_MARK_STYLE}">{escape(text)}'
        f'<span style="{_LABEL_STYLE}">{_caption(entity)}</span></mark>'
        if entity
        else escape(text)
        for text, entity in segments(document)
    ]
    return f'<div dir="auto" style="{_TEXT_STYLE}">{"".join(pieces)}</div>'


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    yield _PAGE_START
    counts: Counter[str] = Counter()
    numbers: dict[str, int] = {}
    total = 0
    for document in documents:
        total += 1
        for entity in document.entities:
            counts[entity.label] += 1
            numbers.setdefault(entity.label, len(numbers))
        yield _article(document, numbers)
    # The legend is known only now. The style sheet moves it to the top.
    yield f"</main>\n{_legend(counts, numbers, total)}</body>\n</html>\n"


def _article(document: Document, numbers: dict[str, int]) -> str:
    heading = "" if document.id is None else f"<h2>{escape(str(document.id))}</h2>"
    fields = "".join(
        f"<dt>{escape(str(name))}</dt>"
        f"<dd>{escape(value if isinstance(value, str) else dump_json(value).decode())}</dd> "
        for name, value in document.fields.items()
    )
    body = "".join(
        f'<mark class="c{numbers[entity.label]}">{escape(text)}'
        f"<span>{_caption(entity)}</span></mark>"
        if entity
        else escape(text)
        for text, entity in segments(document)
    )
    details = f"<dl>{fields}</dl>" if fields else ""
    return f'<article>{heading}{details}<div dir="auto">{body}</div></article>\n'


def _legend(counts: Counter[str], numbers: dict[str, int], documents: int) -> str:
    """A checkbox for each label, which turns its highlights off without a script."""
    boxes, rules = [], []
    palette = Palette()
    for label, count in counts.most_common():
        name = f"c{numbers[label]}"
        boxes.append(
            f'<label class="{name}"><input type="checkbox" id="{name}" checked> '
            f"<bdi>{escape(label)}</bdi> {count:,}</label>"
        )
        off = f"body:has(#{name}:not(:checked)) mark.{name}"
        rules.append(
            f".{name}{{background:{_tint(palette[label])}}}"
            f"{off}{{background:none;padding:0}}{off}>span{{display:none}}"
        )
    title = f"{_counted(counts.total(), 'name')} in {_counted(documents, 'document')}"
    return f"<header><h1>{title}</h1>{''.join(boxes)}</header>\n<style>{''.join(rules)}</style>\n"


def _caption(entity: Entity) -> str:
    confidence = "" if entity.confidence is None else f" {entity.confidence:.2f}"
    return escape(entity.label) + confidence


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
