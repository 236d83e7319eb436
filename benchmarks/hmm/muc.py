"""``classic`` on the seven MUC classes of ``ieer``, by cross-validation, with and without case."""

from itertools import compress

import identifinder
from benchmarks import corpora
from benchmarks.markdown import print_table
from identifinder.evaluation.trials import fold_numbers
from identifinder.text.case import recase

FOLDS = 10


def main() -> None:
    documents = corpora.load("ieer", "all")
    folds = fold_numbers(len(documents), FOLDS)
    results = {}
    for case in (None, "upper", "speech"):
        gold, predicted = [], []
        for fold in range(FOLDS):
            train = compress(documents, folds != fold)
            tagger = identifinder.train(train, preset="classic", case=case)
            held = [recase(d, case) if case else d for d in compress(documents, folds == fold)]
            gold += held
            predicted += tagger.tag_many(held)
        results[case or "mixed"] = identifinder.evaluate(gold, predicted)

    def row(name: str, scores: list) -> list[str]:
        return [name, f"{scores[0].gold:,}", *(f"{100 * score.f1:.1f}" for score in scores)]

    every = list(results.values())
    rows = [
        row(label, [result.classes[label] for result in every]) for label in corpora.MUC_CLASSES
    ]
    rows += [row("All", every), row("All, MUC partial credit", [result.muc for result in every])]
    title = f"F1 over {FOLDS} folds of {len(documents)} documents:"
    print_table(title, ["Class", "Names", *results], rows)


if __name__ == "__main__":
    main()
