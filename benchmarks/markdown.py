"""Results as Markdown, ready for the docs."""

from collections.abc import Iterable, Sequence


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    rule = ["---", *["---:"] * (len(header) - 1)]
    lines = (f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))
    print(title, "", *lines, "", sep="\n", flush=True)
