"""Write a small model of each preset in the current format, and what each must find.

Run once for a new format version: ``python -m tests.tagger.released.make``.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from identifinder import train
from identifinder.support.container import FORMAT_VERSION
from tests.made_up import TEXTS, labelled_documents, small_lexicon

HERE = Path(__file__).parent
PROBES = [*TEXTS, "It is a bank (BBN). BBN left Port Ambrel-ish at 10:30 with zolvaprine."]


def main():
    expected = {}
    with TemporaryDirectory() as folder:
        lexicon = Path(folder) / "small.lex"
        small_lexicon().save(lexicon)
        for preset, options in {
            "classic": {"case": "upper"},
            "informative": {"lexicon": lexicon},
            "full": {"lexicon": lexicon, "gazetteers": {"PER": ["Dorran Wick", "Suvi"]}},
        }.items():
            tagger = train(labelled_documents(12), preset=preset, **options)
            tagger = tagger.always_tag({"DRUG": ["zolvaprine"]})
            tagger.save(HERE / f"{FORMAT_VERSION}-{preset}.idf")
            expected[preset] = [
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
