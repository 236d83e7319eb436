"""Record what a release does. Run once: ``PYTHONPATH=RELEASE python tests/released/record.py``."""

import contextlib
import gzip
import json
import pickle
from pathlib import Path
from tempfile import TemporaryDirectory

import interface
import program

import identifinder
from identifinder.commands import COMMANDS
from identifinder.informativeness import Statistics
from identifinder.lexicon import build_lexicon

HERE = Path(__file__).parent.resolve()

documents = list(program.labelled())
taggers = {
    preset: identifinder.train(documents, preset=preset, lexicon=None)
    for preset in ("classic", "informative", "full")
}
objects = {
    **taggers,
    "statistics": Statistics(program.TEXTS),
    "scores": Statistics(program.TEXTS).scores(warn=False),
    "spans": taggers["full"].spans([program.TEXT]),
    "document": documents[1],
    "evaluation": identifinder.evaluate(documents, documents),
    "lexicon": build_lexicon(program.TEXTS * 4, name="small", dimensions=16),
    "error": identifinder.InputError("cause", "file", 3),
}
pickles = {name: pickle.dumps(each) for name, each in objects.items()}
(HERE / f"{identifinder.__version__}.pickle.gz").write_bytes(
    gzip.compress(pickle.dumps(pickles), mtime=0)
)

with TemporaryDirectory() as folder, contextlib.chdir(folder):
    results = {part.__name__: part() for part in program.PARTS}
record = {
    "results": results,
    "flags": {command: interface.flags(command) for command in COMMANDS},
    "parameters": {
        module: {name: interface.parameters(module, name) for name in names.split()}
        for module, names in interface.NAMES.items()
    },
}
(HERE / f"{identifinder.__version__}.json").write_text(json.dumps(record) + "\n")
