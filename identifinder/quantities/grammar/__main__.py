"""Rebuild the tables: ``python -m identifinder.quantities.grammar [--cldr] [LANGUAGE...]``."""

import argparse

import numpy as np

from identifinder.quantities import DATA, LANGUAGES
from identifinder.quantities.grammar.cldr import write_table
from identifinder.quantities.grammar.tables import compiled

parser = argparse.ArgumentParser(description="Compile the rules for quantities.")
parser.add_argument("languages", nargs="*", default=LANGUAGES, metavar="LANGUAGE")
parser.add_argument("--cldr", action="store_true", help="first read CLDR again, through Babel")
arguments = parser.parse_args()
if arguments.cldr:
    write_table()
for language in arguments.languages:
    arrays = compiled(language)
    np.savez_compressed(DATA / f"{language}.npz", allow_pickle=False, **arrays)
    states, (classes, rows) = len(arrays["gaps"]), arrays["moves"].shape
    print(f"{language}: {states} states, {rows} rows of moves, {classes} classes of atom")
