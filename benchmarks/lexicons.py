"""What a lexicon adds to `full`: none, ones built from raw text, and the shipped one."""

import argparse
import tempfile
from itertools import chain
from pathlib import Path
from statistics import mean

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder.lexicon import build_lexicon

ENGLISH = ("uner-en-ewt", "wnut17", "stackoverflow-ner")
# Every how-manyth document of the raw text a lexicon is built from.
STRIDES = (100, 10, 1)


def dev_f1(corpus: str, lexicon: str | Path | None, seeds: int) -> str:
    train, dev = corpora.load(corpus, "train"), corpora.load(corpus, "dev")
    taggers = (identifinder.train(train, lexicon=lexicon, seed=seed) for seed in range(seeds))
    return f"{100 * mean(identifinder.evaluate(dev, t.tag_many(dev)).f1 for t in taggers):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpora", nargs="+", choices=corpora.NAMES, default=ENGLISH)
    parser.add_argument("--seeds", type=int, default=3, help="runs to average (default 3)")
    arguments = parser.parse_args()
    texts = list(chain.from_iterable(map(corpora.raw_texts, ("raw-wikinews", "raw-wikipedia"))))
    with tempfile.TemporaryDirectory() as folder:
        lexicons: dict[str, str | Path | None] = {"none": None}
        for stride in STRIDES:
            path, part = Path(folder) / f"{stride}.lex", texts[::stride]
            build_lexicon(part).save(path)
            lexicons[f"built from {sum(len(text.split()) for text in part):,} words"] = path
        rows = [
            [name, *(dev_f1(corpus, lexicon, arguments.seeds) for corpus in arguments.corpora)]
            for name, lexicon in (lexicons | {"`en`": "en"}).items()
        ]
    print_table("F1 on the dev split:", ["Lexicon", *arguments.corpora], rows)


if __name__ == "__main__":
    main()
