"""Rennie and Jaakkola's experiment on three public corpora, beside the figures they print.

This is ``identifinder benchmark`` on all splits of each corpus, and again without parts of speech.
"""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path

import msgspec

from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder.rlsc.experiment import benchmark
from identifinder.rlsc.features import SETTINGS
from identifinder.rlsc.results import Averages, Results
from identifinder.rlsc.tables import SIGNIFICANCE, system_name
from identifinder.support.progress import showing_progress
from identifinder.training import PRESETS

NAMES = ("stackoverflow-ner", "uner-en-ewt", "sgd-restaurants")

# From the paper's Tables 13 and 14, 3 and 9, 4 and 10, and 5 and 6.
PAPER_F1 = dict(
    zip(SETTINGS, ["55.04", "55.95*", "55.95", "57.43*", "58.50*", "59.30*"], strict=True)
)
PAPER_TESTS = {
    ("IDF*Mixture", "IDF"): "21*",
    ("IDF*Mixture", "Mixture"): "21*",
    ("IDF*Mixture", "RIDF"): "21*",
    ("IDF*Mixture", "IDF*RIDF"): "15",
    ("RIDF", "IDF"): "19*",
    ("RIDF", "Mixture"): "19*",
}
PAPER_RANKS = {
    "Mixture": "505 / 202",
    "z": "526 / 300",
    "xI": "563 / 326",
    "IDF*Mixture": "682 / 500",
    "RIDF": "858 / 636",
    "Gain": "2,461 / 1,527",
    "IDF": "4,562 / 5,014",
}
PAPER_RELATIVE = {
    "RIDF": "3.21 / 2.72",
    "Mixture": "2.49 / 2.89",
    "IDF": "1.92 / 3.90",
    "IDF*Mixture": "7.20 / 17.15",
    "RIDF^2": "7.54 / 7.40",
}
PAPER_PAIRS = {
    "IDF/Mixture": "-0.01; 93 (92)",
    "IDF/RIDF": "0.41; 123 (91)",
    "RIDF/Mixture": "0.74; 140 (94)",
}


def results_for(name: str, with_pos: bool, folder: Path | None) -> Results:
    path = folder and folder / f"{name}{'' if with_pos else '-no-pos'}.json"
    if path and path.exists():
        return msgspec.json.decode(path.read_bytes(), type=Results)
    with showing_progress():
        presets, pos = (PRESETS, "en_core_web_sm") if with_pos else ((), "none")
        results, _ = benchmark(corpora.load(name, "all"), presets, pos=pos)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(msgspec.json.encode(results))
    return results


def f1(results: Results, system: str) -> str:
    test = results.wilcoxon[system].get("Baseline")
    mark = "*" if test and test.p < SIGNIFICANCE else ""
    return f"{100 * results.systems[system].f1_breakeven:.2f}{mark}"


def t_plus(results: Results, pair: tuple[str, str]) -> str:
    test = results.wilcoxon[pair[0]][pair[1]]
    return f"{test.t_plus:g}{'*' if test.p < SIGNIFICANCE else ''}"


def dependence(results: Results, name: str) -> str:
    (pair,) = (pair for pair in results.filters.pairs if f"{pair.first}/{pair.second}" == name)
    return f"{pair.correlation:.2f}; {pair.above_both:,} ({pair.expected_if_independent:,.0f})"


def speedup(results: Results, system: str) -> str:
    ours, baseline = results.systems[system], results.systems["IDF*Mixture"]
    training = baseline.training_seconds / ours.training_seconds
    return f"{training:.0f} / {ours.tokens_per_second / baseline.tokens_per_second:.0f}"


def both(averages: Averages, style: str) -> str:
    return f"{averages.mean:{style}} / {averages.median:{style}}"


def show(
    title: str, runs: list[Results], keys: Iterable, cell: Callable, paper: dict | None = None
) -> None:
    def label(key: str | tuple[str, str]) -> str:
        if isinstance(key, tuple):
            return " over ".join(key)
        return system_name(key) if title.startswith(("F1", "Entity", "CPU")) else key

    rows = (
        [label(key), *([paper.get(key, "")] if paper else []), *(cell(run, key) for run in runs)]
        for key in keys
    )
    escaped = ([text.replace("*", r"\*") for text in row] for row in rows)
    print_table(title, ["", *(["Paper"] if paper else []), *NAMES], escaped)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--cache", type=Path, metavar="FOLDER", help="keep each run's results here, and reuse them"
    )
    folder = parser.parse_args().cache
    runs = [results_for(name, True, folder) for name in NAMES]
    plain = [results_for(name, False, folder) for name in NAMES]
    systems = [*SETTINGS, *PRESETS]
    steps = [("informative", "classic"), ("full", "informative"), ("classic", "IDF*Mixture")]
    show(
        "Sizes",
        runs,
        ("documents", "tokens", "name_tokens"),
        lambda run, key: f"{getattr(run.corpus, key):,}",
    )
    show("F1 breakeven; * is significantly above Baseline", runs, systems, f1, PAPER_F1)
    show("F1 breakeven without parts of speech", plain, SETTINGS, f1)
    show("T+", runs, [*PAPER_TESTS, *steps], t_plus, PAPER_TESTS)
    show("Entity F1", runs, systems, lambda run, key: f"{100 * run.systems[key].entity_f1:.1f}")
    show(
        "CPU time of RLSC IDF*Mixture over that of each, training / tagging", runs, PRESETS, speedup
    )
    show(
        f"Mean / median rank among {', '.join(f'{run.filters.words:,}' for run in runs)} words",
        runs,
        PAPER_RANKS,
        lambda run, key: both(run.filters.ranks[key], ",.0f"),
        PAPER_RANKS,
    )
    show(
        "Mean / median relative score",
        runs,
        PAPER_RELATIVE,
        lambda run, key: both(run.filters.relative_scores[key], ".2f"),
        PAPER_RELATIVE,
    )
    title = "Correlation; words above both thresholds (if independent)"
    show(title, runs, PAPER_PAIRS, dependence, PAPER_PAIRS)


if __name__ == "__main__":
    main()
