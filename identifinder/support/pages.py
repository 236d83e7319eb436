"""HTML from templates, in which every value is text.

A template is named by its path in the package. A whole page extends ``support/page.html``.
"""

import base64
import hashlib
from pathlib import Path

import jinja2
from markupsafe import Markup

from identifinder.support.colours import colour_of
from identifinder.support.terminal import printable


def render(template: str, /, **context: object) -> str:
    return templates.get_template(template).render(context)


def _shown(value: object) -> object:
    if isinstance(value, str) and not (value.isprintable() or isinstance(value, Markup)):
        return printable(value.replace("\r\n", "\n"))
    return value


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
    autoescape=True,
    finalize=_shown,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "base64": lambda content: base64.b64encode(content).decode(),
    "sha256": lambda text: hashlib.sha256(text.encode()).digest(),
    "colour": lambda label: colour_of(label).css,
    "counted": _counted,
    "thousands": "{:,}".format,
    "percent": lambda fraction: f"{100 * fraction:.1f}",
}
