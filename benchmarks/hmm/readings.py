"""Dev F1 of ``classic`` under each reading of the points that the paper leaves open."""

from statistics import mean

from benchmarks import corpora
from benchmarks.hmm.samples import as_corpora
from benchmarks.markdown import print_table
from identifinder.labelled.held_out import assess
from identifinder.presets.classic.model import train_classic
from identifinder.presets.classic.reading import SETTLED

CHANGES = {
    "As settled": {},
    **{f"Factored level has {n} × the data": {"factored_data": n} for n in (1, 2, 5, 10, 20)},
    "No old-count factor anywhere": {"old_count": False, "factored_data": 1},
    "firstWord for lower-case words too": {"first_word": "any"},
    "Contiguous halves": {"halves": "contiguous"},
    "`_UNK_` model only where a distribution mentions it": {"whole_step": False},
}


def main() -> None:
    data = [as_corpora(corpora.load(n, "train"), corpora.load(n, "dev")) for n in corpora.TABLE]
    rows = []
    for name, change in CHANGES.items():
        reading = SETTLED._replace(**change)
        if reading != SETTLED or not change:
            scores = [100 * assess(train_classic(train, reading), dev).f1 for train, dev in data]
            rows.append([name, *(f"{score:.1f}" for score in scores), f"{mean(scores):.2f}"])
    print_table("Dev F1:", ["Reading", *corpora.TABLE, "Mean"], rows)


if __name__ == "__main__":
    main()
