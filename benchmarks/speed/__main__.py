"""Tagging speed and memory beside CRFsuite and spaCy, in turn in one run.

Figures are medians on one core, but for --threads. Each repeat starts from a fresh Tagger, so that
new words cost what they cost. The peers tag a sample of the speed text. CRFsuite is trained on
uner-en-ewt, and gets its tokens from our compiled scanner.
"""

import argparse
import os
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.timing import CHECKOUT, ONE_THREAD

# Set before NumPy loads, or spaCy's arithmetic could spread over every core.
os.environ.update(ONE_THREAD)


def main() -> None:
    from benchmarks import cache
    from benchmarks.markdown import print_table
    from benchmarks.speed import in_process, memory, plot, whole_process
    from benchmarks.speed.workload import Workload

    measures = {
        "first-run": whole_process.first_run,
        "throughput": in_process.throughput,
        "command": whole_process.command,
        "sentence": in_process.sentence,
        "threads": whole_process.threads,
        "german": in_process.german,
        "skipping": in_process.skipping,
        "second-pass": in_process.second_pass,
        "start-up": whole_process.start_up,
        "memory": memory.streams,
        "long-document": memory.long_document,
    }
    quick = list(measures)
    measures |= {name: getattr(in_process, name) for name in ("confidence", "classes", "classic")}
    names = [*measures, "plot"]
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=names)
    parser.add_argument("-m", "--model", default="en")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--earlier", type=Path, metavar="CHECKOUT", help="time that version too")
    parser.add_argument("--quick", action="store_true", help="the main rows, in about five minutes")
    parser.add_argument("--share", type=float, default=1, help="scale all the data, for a dry run")
    parser.add_argument("--plot", type=Path, default=CHECKOUT / "docs" / "f1-against-speed.svg")
    cache.add_argument(parser)
    arguments = parser.parse_args()
    measures["plot"] = partial(plot.plot, path=arguments.plot, cache_folder=arguments.cache)

    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        # The commands run in the checkout, so a model's path must not be relative.
        model = os.path.abspath(given) if os.path.isfile(given := arguments.model) else given
        checkout = arguments.earlier and arguments.earlier.resolve()
        work = Workload(
            model, arguments.share, arguments.repeats, Path(scratch), checkout, arguments.quick
        )
        for name in arguments.rows or (quick if arguments.quick else names):
            start = time.perf_counter()
            for row in measures[name](work):
                rows.append(row)
                print(*row, sep="; ", file=sys.stderr)
            print(f"({name} took {time.perf_counter() - start:.0f} s)", file=sys.stderr)
    title = f"Model `{arguments.model}`, medians of {arguments.repeats}:"
    header = ["What", "Measured", "Compared", "Earlier version"][: 4 if checkout else 3]
    print_table(title, header, [row[: len(header)] for row in rows])


if __name__ == "__main__":
    main()
