"""Write a small lexicon and small models in the current format, and what each model must find.

Run once for a new format version: ``python -m tests.tagger.released.make``.
"""

import json
from pathlib import Path

from identifinder import train
from identifinder.support.container import FORMAT_VERSION
from tests.made_up import TEXTS, labelled_documents, small_lexicon

HERE = Path(__file__).parent
PROBES = [*TEXTS, "It is a bank (BBN). BBN left Port Ambrel-ish at 10:30 with zolvaprine."]


def main():
    expected = {}
    lexicon = HERE / f"{FORMAT_VERSION}-small.lex"
    small_lexicon().save(lexicon)
    for name, options in {
        "classic": {"preset": "classic", "case": "upper"},
        "informative": {"preset": "informative", "lexicon": lexicon},
        "full": {"lexicon": lexicon, "gazetteers": {"PER": ["Dorran Wick", "Suvi"]}},
        "shipped-lexicon": {"lexicon": "multilingual"},
    }.items():
        tagger = train(labelled_documents(12), **options).always_tag({"DRUG": ["zolvaprine"]})
        tagger.save(HERE / f"{FORMAT_VERSION}-{name}.idf")
        expected[name] = [
            [
                text,
                [[e.start, e.end, e.label] for e in tagger.tag(text).entities],
                [round(value, 4) for value in tagger.posteriors(text).ravel().tolist()],
            ]
            for text in PROBES
        ]
    (HERE / f"{FORMAT_VERSION}-expected.json").write_text(json.dumps(expected) + "\n")


if __name__ == "__main__":
    main()
