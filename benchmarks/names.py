"""The command ``names`` on many documents: ``python -m benchmarks.names [COUNT...]``.

Each document is a line. All draw on the same names, so memory should stay level.
"""

import random
import sys
from collections.abc import Iterator

from benchmarks import timing
from benchmarks.markdown import print_table

_FIRST_NAMES = "Maria Peter Helen David Susan Thomas Ana Luis Joan Owen"
_SURNAMES = "Sandoval Brandreth Quarles Tallant Ostrow Vennick Ashgrove Farrant Orwin Stannard"
_PLACES = "Lisbon Denver Leeds Osaka Lima Geneva Toronto Dublin"


def lines(count: int) -> Iterator[bytes]:
    choose = random.Random(0).choice
    first_names, surnames, places = _FIRST_NAMES.split(), _SURNAMES.split(), _PLACES.split()
    for number in range(count):
        surname = choose(surnames)
        yield (
            f"In report {number % 1000}, {choose(first_names)} {surname} of the World Health "
            f"Organization flew to {choose(places)}. Dr. {surname} said that the WHO would pay.\n"
        ).encode()


def main() -> None:
    command = [*timing.IDENTIFINDER, "names", "--split", "line", "--to", "tsv"]
    timing.run(command, lines(10))  # compiles
    rows = []
    for count in map(int, sys.argv[1:] or ["100000", "1000000"]):
        process = timing.run(command, lines(count))
        rows.append([f"{count:,}", f"{process.seconds:.1f}", f"{process.peak_megabytes:.0f}"])
    print_table("identifinder names", ["Documents", "Seconds", "Peak MB"], rows)


if __name__ == "__main__":
    main()
