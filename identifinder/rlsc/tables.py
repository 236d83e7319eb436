"""The results as the paper's tables, for the terminal and the report alike."""

import textwrap
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from identifinder.informativeness.listing import shortened
from identifinder.rlsc.features import SETTINGS
from identifinder.rlsc.results import Averages, FilterStudy, RankedWord, Results
from identifinder.support import terminal

SIGNIFICANCE = 0.05


class Table(NamedTuple):
    title: str
    note: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1


def as_text(results: Results) -> str:
    parts = ["\n".join(map(_wrapped, describe(results)))]
    for table in (*detection_tables(results), *filter_tables(results.filters)):
        cells = terminal.table(table.header, table.rows, table.text_columns)
        parts.append(f"{table.title}\n{_wrapped(table.note)}\n\n{cells}")
    return "\n\n\n".join(parts)


def describe(results: Results) -> tuple[str, str]:
    corpus = results.corpus
    return (
        f"{corpus.documents:,} documents, {corpus.tokens:,} tokens, of which "
        f"{corpus.name_tokens:,} are in names ({', '.join(corpus.classes)}).",
        f"Parts of speech for RLSC: {corpus.pos}.",
    )


def system_name(name: str) -> str:
    return f"{'RLSC' if name in SETTINGS else 'CRF' if name == 'full' else 'HMM'} {name}"


def detection_tables(results: Results) -> Iterator[Table]:
    baseline = results.systems["Baseline"].f1_breakeven
    yield Table(
        "Finding names (Table 13)",
        "Means over six folds. F1 breakeven is on tokens, name or not, at the best threshold; "
        "entity F1 needs the exact span and class. Times are CPU time, the median of the folds.",
        ["System", "F1 breakeven", "Over Baseline", "Entity F1", "Training s", "Tokens/s"],
        [
            [
                system_name(name),
                f"{100 * system.f1_breakeven:.2f}",
                f"{100 * (system.f1_breakeven - baseline):+.2f}" if name != "Baseline" else "",
                f"{100 * system.entity_f1:.2f}",
                f"{system.training_seconds:.2f}",
                f"{float(f'{system.tokens_per_second:.3g}'):,.0f}",
            ]
            for name, system in results.systems.items()
        ],
    )
    names = list(results.systems)
    yield Table(
        "Significance (Table 14)",
        "Wilcoxon's T+ on the folds' F1 breakeven, out of 21, or less where folds tie. By the "
        f"exact one-sided test at {SIGNIFICANCE}, * marks a row that beats the column and < a row "
        "that the column beats. The folds share training data, so the test is overconfident.",
        ["", *names[:-1]],
        [
            [name, *(_test(results, name, other) for other in names[:row])]
            + [""] * (len(names) - 1 - row)
            for row, name in enumerate(names)
            if row
        ],
    )


def filter_tables(study: FilterStudy) -> Iterator[Table]:
    yield from word_tables(study)
    yield from score_tables(study)
    yield from dependence_tables(study)


def word_tables(study: FilterStudy) -> Iterator[Table]:
    shown = ("Mixture", "RIDF", "IDF*Mixture")
    yield Table(
        "Top words (Tables 1 and 7)",
        "Each word with its score, and how many of its occurrences are in names.",
        [cell for name in shown for cell in (name, "Score", "In names")],
        _side_by_side([study.top_words[name] for name in shown], ranks=False),
        text_columns=9,
    )
    yield Table(
        "Top words that are mostly names (Tables 2 and 8)",
        "The best-ranked words that have at least half of their occurrences in names.",
        [cell for name in shown for cell in (name, "Rank", "In names")],
        _side_by_side([study.top_name_words[name] for name in shown], ranks=True),
        text_columns=9,
    )


def score_tables(study: FilterStudy) -> Iterator[Table]:
    chance = (study.words + 1) / 2
    ranks = {**study.ranks, "Chance": Averages(chance, chance)}
    yield Table(
        "Ranks of name tokens (Tables 3 and 9)",
        f"Where the word of each name token stands among all {study.words:,} words. "
        "Lower is better.",
        ["Score", "Mean rank", "Median rank"],
        [
            [name, _number(rank.mean, ",.0f"), _number(rank.median, ",.0f")]
            for name, rank in sorted(ranks.items(), key=lambda item: item[1].mean or 0)
        ],
    )
    yield Table(
        "Relative scores of name tokens (Tables 4 and 10)",
        "The score of name tokens over that of all tokens. Higher is better. Compare the "
        "products with the squares.",
        ["Score", "Mean", "Median"],
        [
            [name, _number(ratio.mean, ".2f"), _number(ratio.median, ".2f")]
            for name, ratio in sorted(
                study.relative_scores.items(), key=lambda item: -(item[1].mean or 0)
            )
        ],
    )


def dependence_tables(study: FilterStudy) -> Iterator[Table]:
    conditions = {name: f"{name} > {limit.value:.2f}" for name, limit in study.thresholds.items()}
    yield Table(
        "Overlap above thresholds (Table 5)",
        f"Each threshold splits the {study.name_words:,} words that occur in names about in half.",
        ["Condition", "Words", "If independent"],
        [
            [conditions[name], f"{limit.words_above:,}", ""]
            for name, limit in study.thresholds.items()
        ]
        + [
            [
                f"{conditions[pair.first]} and {conditions[pair.second]}",
                f"{pair.above_both:,}",
                f"{pair.expected_if_independent:,.0f}",
            ]
            for pair in study.pairs
        ],
    )
    yield Table(
        "Correlations (Table 6)",
        "Pearson's coefficient, over the same words.",
        ["Scores", "Correlation"],
        [[f"{pair.first}/{pair.second}", _number(pair.correlation, ".3f")] for pair in study.pairs],
    )


def _test(results: Results, name: str, other: str) -> str:
    test, reverse = results.wilcoxon[name][other], results.wilcoxon[other][name]
    mark = "*" if test.p < SIGNIFICANCE else "<" if reverse.p < SIGNIFICANCE else ""
    return f"{mark}{test.t_plus:g}"


def _side_by_side(lists: list[list[RankedWord]], ranks: bool) -> list[list[str]]:
    def cells(word: RankedWord | None) -> list[str]:
        if word is None:
            return ["", "", ""]
        figure = f"{word.rank:,}" if ranks else f"{word.score:.2f}"
        return [shortened(word.word, 18), figure, f"{word.in_names}/{word.frequency}"]

    return [[cell for word in row for cell in cells(word)] for row in zip_longest(*lists)]


def _number(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


def _wrapped(text: str) -> str:
    return textwrap.fill(terminal.printable(text), 92, break_on_hyphens=False)
