"""Score a model on everyday text: ``python -m benchmarks.everyday [-m MODEL] [--errors]``."""

import argparse

import identifinder
from benchmarks.everyday import GIVEN, further_items, given_items
from benchmarks.markdown import print_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-m", "--model", default="en")
    parser.add_argument("--errors", action="store_true", help="also list the wrong items")
    arguments = parser.parse_args()
    tagger = identifinder.load(arguments.model)
    sets = {"Given": list(given_items(tagger))} if GIVEN.is_dir() else {}
    sets["Further"] = list(further_items(tagger))
    rows = []
    for kind in [*sorted({item.kind for item in sets["Further"]}), "all"]:
        marks = ([i.is_right for i in items if kind in (i.kind, "all")] for items in sets.values())
        rows.append([kind, *(f"{sum(each)} of {len(each)}" for each in marks)])
    print_table("Items right, by exact span and label", ["Kind", *sets], rows)
    for name, items in sets.items() if arguments.errors else ():
        for item in items:
            if not item.is_right:
                print(f"{name}, {item.kind}: {item.text!r} {item.label}")


if __name__ == "__main__":
    main()
