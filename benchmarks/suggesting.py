"""What ``suggest`` saves, in a simulation where a corpus's gold labels stand in for a person.

curves: From the same 1,000 random words, label on at random, or in rounds of ``suggest``.
terms:  From 100 random names of the train split and no labels, label 200 sentences.
"""

import argparse
import json
import random
import sys
import warnings
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder import Document, Tagger
from identifinder.support.files import atomic_write
from identifinder.text import tokenize

CORPORA = ("ncbi-disease", "bc5cdr", "uner-en-ewt", "uner-pt-bosque", "conll2002-es")
# A shipped model may have been trained on these, so their training starts from nothing.
SEEN = ("uner-en-ewt", "uner-pt-bosque")
ROUNDS = (1000, 2000, 3000, 4000, 6000, 8000, 12_000, 16_000)
AT_RANDOM = (1000, 2000, 4000, 8000, 16_000, 32_000)
TERMS, SENTENCES = 100, 200


class Simulation:
    def __init__(self, corpus: str, split: str) -> None:
        self._options = {"base": "none"} if corpus in SEEN else {}
        self._gold, self._test = corpora.load(corpus, "train"), corpora.load(corpus, split)
        self.pool = [replace(each, entities=[], id=id) for id, each in enumerate(self._gold)]

    @cached_property
    def sentences(self) -> list[Document]:
        """All of the pool's, cut as ``suggest`` cuts them."""
        return [
            self._labelled(each.id, start, end)
            for each in self.pool
            for start, end in tokenize(each)[1]
        ]

    def shuffled(self, seed: int) -> list[Document]:
        return random.Random(seed).sample(self.sentences, len(self.sentences))

    def terms(self, seed: int) -> dict[str, list[str]]:
        names = sorted({(e.label, e.text) for each in self._gold for e in each.entities})
        terms = {}
        for label, name in random.Random(seed).sample(names, TERMS):
            terms.setdefault(label, []).append(name)
        return terms

    def suggested(self, model: Tagger | None, done: list[Document], **options) -> list[Document]:
        chosen = identifinder.suggest(self.pool, model, skip=done, **options)
        places = [(each.id, each.fields["offset"], len(each.text)) for each in chosen]
        return [self._labelled(id, start, start + length) for id, start, length in places]

    def trained(self, labelled: list[Document]) -> Tagger:
        return identifinder.train(labelled, **self._options)

    def f1(self, tagger: Tagger) -> float:
        return 100 * identifinder.evaluate(self._test, tagger.tag_many(self._test)).f1

    def _labelled(self, id: int, start: int, end: int) -> Document:
        source = self._gold[id]
        if source.tokens is not None:
            return corpora.excerpt(source, start, end)
        excerpt = corpora.excerpt(replace(source, tokens=[], sentences=[]), start, end)
        return Document(excerpt.text, excerpt.entities)


def words(documents: Iterable[Document]) -> int:
    return sum(len(each.text.split()) for each in documents)


def up_to(sentences: list[Document], budget: int) -> list[Document]:
    """As many of the first as stay within so many words."""
    sizes = np.cumsum([words([each]) for each in sentences])
    return sentences[: np.searchsorted(sizes, budget, "right")]


def random_curve(simulation: Simulation, seed: int) -> list[float]:
    order = simulation.shuffled(seed)
    return [simulation.f1(simulation.trained(up_to(order, size))) for size in AT_RANDOM]


def suggested_curve(simulation: Simulation, seed: int) -> list[float]:
    done, scores, tagger = [], [], None
    for size in ROUNDS:
        room = size - words(done)
        if tagger:
            done += up_to(simulation.suggested(tagger, done, n=room // 4), room)
        else:
            done += up_to(simulation.shuffled(seed), room)
        tagger = simulation.trained(done)
        scores.append(simulation.f1(tagger))
    return scores


def from_terms(simulation: Simulation, seed: int, rounds: int) -> list[float]:
    """The words labelled, and the F1. With no rounds, the sentences are random."""
    done, tagger, terms = [], None, simulation.terms(seed)
    for _ in range(rounds):
        done += simulation.suggested(tagger, done, n=SENTENCES // rounds, terms=terms)
        tagger = simulation.trained(done)
    done = done or simulation.shuffled(seed)[:SENTENCES]
    return [words(done), simulation.f1(tagger or simulation.trained(done))]


def words_to_reach(target: float, curve: np.ndarray) -> float | None:
    """Where the curve first reaches the target, interpolated on a logarithmic scale."""
    if curve.max() < target:
        return None
    stop = int(np.argmax(curve >= target)) + 1
    return float(np.exp(np.interp(target, curve[:stop][-2:], np.log(ROUNDS[:stop][-2:]))))


def plot(curves: dict[str, tuple[np.ndarray, np.ndarray]], path: Path) -> None:
    """Each line is the mean of the seeds, and its band their range."""
    import matplotlib.pyplot as plt

    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "curves", "font.size": 9})
    figure, row = plt.subplots(1, len(curves), figsize=(2.3 * len(curves), 2.7), squeeze=False)
    for axes, (corpus, (at_random, suggested)) in zip(row[0], curves.items(), strict=True):
        for name, sizes, runs, colour in (
            ("suggest", ROUNDS, suggested, "#0072b2"),
            ("random", AT_RANDOM, at_random, "#888888"),
        ):
            axes.plot(sizes, runs.mean(0), ".-", color=colour, label=name)
            axes.fill_between(sizes, runs.min(0), runs.max(0), color=colour, alpha=0.15, lw=0)
        axes.set_xscale("log", base=2)
        axes.set_xticks(AT_RANDOM, [str(size // 1000) for size in AT_RANDOM])
        axes.set(title=corpus, xlabel="Thousands of words labelled")
        axes.spines[["top", "right"]].set_visible(False)
    row[0, 0].set_ylabel("F1")
    row[0, 0].legend(frameon=False, loc="lower right")
    figure.tight_layout()
    figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("experiment", choices=("curves", "terms"))
    parser.add_argument("--corpora", nargs="+", choices=corpora.NAMES)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--cache", type=Path, help="a folder of finished runs, to resume from")
    parser.add_argument("--plot", type=Path, help="draw the curves here")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", identifinder.IdentifinderWarning)
    simulation = cache(Simulation)

    def runs(work: Callable[..., list[float]], corpus: str, *more: int) -> np.ndarray:
        results = []
        for seed in range(arguments.seeds):
            name = "-".join(map(str, (work.__name__, *more, corpus, arguments.split, seed)))
            path = arguments.cache and arguments.cache / f"{name}.json"
            if path and path.exists():
                results.append(json.loads(path.read_text()))
                continue
            results.append(work(simulation(corpus, arguments.split), seed, *more))
            print(name, *(f"{value:.1f}" for value in results[-1]), file=sys.stderr, flush=True)
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                with atomic_write(path) as stream:
                    stream.write(json.dumps(results[-1]).encode())
        return np.array(results)

    if arguments.experiment == "terms":
        ways = {0: "At random", 1: "One round of 200", 2: "Two of 100", 4: "Four of 50"}
        for corpus in arguments.corpora or CORPORA[:1]:
            rows = []
            for rounds, way in ways.items():
                size, f1 = runs(from_terms, corpus, rounds).T
                spread = f"{f1.min():.1f} to {f1.max():.1f}"
                rows.append([way, f"{size.mean():,.0f}", f"{f1.mean():.1f}", spread])
            print_table(f"{corpus}:", ["200 sentences", "Words", "F1", "Range"], rows)
        return
    curves = {
        corpus: (runs(random_curve, corpus), runs(suggested_curve, corpus))
        for corpus in arguments.corpora or CORPORA
    }
    rows = []
    for corpus, (at_random, suggested) in curves.items():
        rows.append([f"`{corpus}`"])
        for size, target in zip(AT_RANDOM[-3:], at_random.mean(0)[-3:], strict=True):
            needed = words_to_reach(target, suggested.mean(0))
            share = f"{needed / size:.0%}" if needed else f"over {ROUNDS[-1] / size:.0%}"
            rows[-1] += [f"{target:.1f}", share]
    header = [cell for size in AT_RANDOM[-3:] for cell in (f"F1 of {size:,} random", "Share")]
    print_table("The share of the words that `suggest` needs:", ["Corpus", *header], rows)
    if arguments.plot:
        plot(curves, arguments.plot)


if __name__ == "__main__":
    main()
