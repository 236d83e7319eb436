"""``identifinder score`` against merely counting the words with scikit-learn's CountVectorizer.

Both are whole processes that read the same JSONL file, made from all four raw-* collections. Ours
also writes every score of every word.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median

from benchmarks import corpora, timing
from benchmarks.markdown import print_table

_COUNT = """
import json, sys
from sklearn.feature_extraction.text import CountVectorizer
with open(sys.argv[1], encoding="utf-8") as lines:
    CountVectorizer().fit_transform(json.loads(line)["text"] for line in lines)
"""
COMMANDS = {
    "identifinder score": (*timing.IDENTIFINDER, "score", "--quiet"),
    "CountVectorizer": (sys.executable, "-c", _COUNT),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    texts = [text for name in corpora.RAW for text in corpora.raw_texts(name)]
    texts += corpora.speed_texts()
    inputs = {"all": texts, "a tenth": texts[::10], "start-up": texts[:30]}
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "texts.jsonl"
        for name, chosen in inputs.items():
            path.write_text("".join(json.dumps({"text": text}) + "\n" for text in chosen))
            if not rows:
                # Leaves the kernels compiled.
                timing.run([*COMMANDS["identifinder score"], "-"], [b"warm up"])
            rounds = [
                [timing.run([*command, path]) for command in COMMANDS.values()]
                for _ in range(repeats)
            ]
            runs = list(zip(*rounds, strict=True))
            ours, theirs = (median(run.seconds for run in tool) for tool in runs)
            rows.append(
                [
                    name,
                    f"{sum(len(text.split()) for text in chosen):,}",
                    f"{ours:.2f}",
                    f"{theirs:.2f}",
                    f"{ours / theirs:.2f}",
                    *(f"{max(run.peak_megabytes for run in tool):.0f}" for tool in runs),
                ]
            )
    header = ["Input", "Words", "score, s", "CountVectorizer, s", "Ratio"]
    print_table(
        f"The median of {repeats} runs", [*header, "score, MB", "CountVectorizer, MB"], rows
    )


if __name__ == "__main__":
    main()
