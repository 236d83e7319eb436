"""``identifinder check``: list the problems in labelled files."""

import argparse
import json
from collections import Counter
from collections.abc import Iterator

from identifinder import formats
from identifinder.commands.shared import options
from identifinder.formats.audit import ERRORS, Audit
from identifinder.formats.io.findings import SKIPPED, Finding, quoted
from identifinder.support.terminal import printable, table


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_input_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    parser.epilog = "The exit status is 1 if there is an error, which would stop `train`."


def run(arguments: argparse.Namespace) -> int:
    arguments.skip_bad = True
    settings = formats.read_settings(**options.read_options(arguments))
    audit = Audit(options.input_paths(arguments), settings)
    if arguments.json:
        print(json.dumps(_as_json(audit), indent=2))
    else:
        print(printable("\n\n".join(filter(None, _sections(audit)))))
    return int(any(finding.kind in ERRORS for finding in audit.findings))


def _sections(audit: Audit) -> Iterator[str]:
    yield "\n".join(map(_line, audit.findings))
    if audit.inconsistent:
        yield "\n".join(["Strings labelled inconsistently:", *_inconsistent_lines(audit)])
    if audit.names:
        ranked = sorted(audit.names.items(), key=lambda item: -item[1].total())
        rows = [(label, f"{names.total():,}", f"{len(names):,}") for label, names in ranked]
        yield table(("label", "names", "distinct"), rows)
    kinds = Counter("error" if each.kind in ERRORS else each.kind for each in audit.findings)
    if audit.inconsistent:
        kinds["string labelled inconsistently"] = len(audit.inconsistent)
    files = ", ".join(f"{count:,} {format}" for format, count in audit.formats.items())
    yield "\n".join(
        [
            f"Files: {files or 'none'}. "
            f"Documents: {audit.documents:,}, of which labelled: {audit.labelled_documents:,}.",
            *([f"{count:,} × {kind}" for kind, count in kinds.items()] or ["No problems found."]),
        ]
    )


def _line(finding: Finding) -> str:
    severity = "error" if finding.kind in ERRORS else "warning"
    return ": ".join(filter(None, (finding.place, severity, _message(finding))))


def _message(finding: Finding) -> str:
    kind = "" if finding.kind == SKIPPED else finding.kind
    return ": ".join(filter(None, (kind, finding.detail)))


def _inconsistent_lines(audit: Audit) -> Iterator[str]:
    for name, uses in audit.inconsistent.items():
        ways = (
            f"{use.label or 'unmarked'} × {use.times:,} ({use.file}:{use.line})" for use in uses
        )
        yield f"  {quoted(name)}: {', '.join(ways)}"


def _as_json(audit: Audit) -> dict[str, object]:
    return {
        "formats": audit.formats,
        "documents": audit.documents,
        "labelled_documents": audit.labelled_documents,
        "labels": {label: names.total() for label, names in audit.names.items()},
        "problems": [
            {"file": f.file, "line": f.line, "error": f.kind in ERRORS, "message": _message(f)}
            for f in audit.findings
        ],
        "inconsistent": {
            name: [use._asdict() for use in uses] for name, uses in audit.inconsistent.items()
        },
    }
