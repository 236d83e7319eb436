"""``Tagger.tag_frame`` against ``Tagger.spans`` on the same short texts, in CPU time."""

import argparse
import gc
import time
from functools import partial
from itertools import cycle, islice

import pandas as pd
import polars as pl
import pyarrow as pa

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from benchmarks.timing import in_turn
from identifinder.text import tokenize

_LONGEST = 200


def short_texts(count: int) -> list[str]:
    """The speed text's sentences, from the start again if they run out."""
    sentences = (text[a:b] for text in corpora.speed_texts() for a, b in tokenize(text)[1])
    return list(islice(cycle(each for each in sentences if len(each) <= _LONGEST), count))


def cpu_seconds(work, argument) -> float:
    gc.collect()
    start = time.process_time()
    work(argument)
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    tagger, texts = identifinder.load(), short_texts(arguments.rows)
    names = len(tagger.spans(texts))
    columns = {"id": list(range(len(texts))), "text": texts}
    measures = {"`spans`, from a list": partial(cpu_seconds, tagger.spans, texts)}
    for name, make in {"pandas": pd.DataFrame, "Polars": pl.DataFrame, "Arrow": pa.table}.items():
        measures[f"`tag_frame`, {name}"] = partial(cpu_seconds, tagger.tag_frame, make(columns))
    seconds = in_turn(arguments.repeats, measures)
    base = next(iter(seconds.values()))
    length = sum(map(len, texts)) / len(texts)
    print_table(
        f"{len(texts):,} rows of {length:.0f} characters, {names:,} names",
        ["Call", "CPU seconds", "Ratio"],
        [[name, f"{each:.2f}", f"{each / base:.2f}"] for name, each in seconds.items()],
    )


if __name__ == "__main__":
    main()
