"""HTML elements in which every string is text unless it is marked as markup."""

import html
from collections.abc import Iterable

from identifinder.support.terminal import printable


class Markup(str):
    """A string that is already HTML."""


Child = str | None | Iterable["Child"]


def element(name: str, /, *children: Child, **attributes: object) -> Markup:
    """``class_`` gives ``class`` and ``data_kind`` gives ``data-kind``. ``None`` gives nothing."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escaped(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    if name in ("input", "meta"):
        return Markup(f"<{name}{written}>")
    return Markup(f"<{name}{written}>{_content(children)}</{name}>")


def _content(child: Child) -> str:
    if child is None:
        return ""
    if isinstance(child, str):
        return child if isinstance(child, Markup) else _escaped(child)
    return "".join(map(_content, child))


def _escaped(text: str) -> str:
    return html.escape(printable(text))
