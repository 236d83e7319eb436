"""Where each nanosecond of a token goes, from raw strings to span arrays.

It samples with Linux's perf, and finds each sample's function with binutils' nm and addr2line.
The kernels are compiled anew, with line numbers.
"""

import argparse
import os
import pickle
import re
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

# A sample counts for the last stage that has one of the functions that it is inside.
STAGES = {
    "Scanner: tokens": "fill_tokens note_unusual token_end _word_end lists_of _letters_end "
    "_clitic_length with_suffix",
    "Scanner: sentences": "_split_sentences may_end_sentence",
    "Choosing the tokens to score": "tag_batch",
    "Looking words up": "look_up_words",
    "Words met for the first time": "_add_words spell word_feature",
    "Counting the document's words": "read_document forget_document",
    "Context, name lists and pairs": "score_tokens",
    "Summing rows": "_sum_rows",
    "Viterbi": "decode_tokens",
    "Second pass": "_decode_again find_mentions cast_votes count_votes _decode_whole",
    "Rules for dates and sums": "find_matches merge",
}
SYSTEM, PYTHON = "The system: fresh memory", "Python and NumPy: batching, copying the text"
_ROUNDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.profile", description=__doc__)
    parser.add_argument("-m", "--model", default="en")
    model = parser.parse_args().model
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.update(NUMBA_CACHE_DIR=scratch, NUMBA_DEBUGINFO="1", NUMBA_BOUNDSCHECK="0")
        _profile(model, Path(scratch))


def _profile(model: str, scratch: Path) -> None:
    from benchmarks.markdown import print_table
    from benchmarks.speed.earlier import fresh
    from benchmarks.speed.workload import Workload
    from identifinder.kernels import internals

    compiled, dumps = [], internals.dumps
    internals.dumps = lambda kernel: compiled.append(kernel) or dumps(kernel)
    work = Workload(model, 1, _ROUNDS, scratch)
    text, taggers = work.speed_text, [fresh(work.tagger) for _ in range(_ROUNDS)]
    record = ["perf", "record", "-q", "-e", "cpu-clock", "-F", "2000", "-o", scratch / "samples"]
    with subprocess.Popen([*record, "-p", str(os.getpid())]) as perf:
        time.sleep(2)
        start = time.process_time()
        for tagger in taggers:
            tagger.spans(text.texts)
        nanoseconds = 1e9 * (time.process_time() - start) / (_ROUNDS * text.tokens)
        perf.send_signal(signal.SIGINT)
    listing = _output("perf", "script", "-i", scratch / "samples", "-F", "ip")
    samples = Counter(int(address, 16) for address in listing.split())
    stages = {address: SYSTEM if address >> 63 else PYTHON for address in samples}
    for kernel in compiled:
        (scratch / "kernel.o").write_bytes(pickle.loads(dumps(kernel))[0][2][0])
        stages.update(_stages_in(kernel, scratch / "kernel.o", list(samples)))
    shares = dict.fromkeys([*STAGES, PYTHON, SYSTEM], 0.0)
    for address, count in samples.items():
        shares[stages[address]] += count / samples.total()
    rows = [
        (stage, f"{share * nanoseconds:.1f}", f"{share:.0%}")
        for stage, share in (shares | {"In all": 1}).items()
    ]
    print_table(f"Model `{model}`:", ["Stage", "ns a token", "Share"], rows)


def _stages_in(kernel, path: Path, addresses: list[int]) -> Iterator[tuple[int, str]]:
    symbols = re.findall(r"(\w+) (\w+) [TtWw] (\S+)", _output("nm", "-S", path))
    entry = kernel.fndesc.llvm_cpython_wrapper_name
    offset = next(int(start, 16) for start, _, name in symbols if name == entry)
    base = kernel.library.get_pointer_to_function(entry) - offset
    end = base + max(int(start, 16) + int(size, 16) for start, size, _ in symbols)
    inside = [address for address in addresses if base <= address < end]
    section = ".ltext" if b".ltext" in path.read_bytes() else ".text"
    places = "\n".join(hex(address - base) for address in inside)
    found = _output("addr2line", "-aif", "-j", section, "-e", path, given=places)
    for address, callers in zip(inside, re.split(r"(?m)^0x\w+$", found)[1:], strict=True):
        for stage, functions in STAGES.items():
            # In a mangled name, each part follows its length.
            if any(f"{len(name)}{name}" in callers for name in functions.split()):
                yield address, stage


def _output(*command: object, given: str = "") -> str:
    arguments = list(map(str, command))
    return subprocess.run(arguments, input=given, capture_output=True, text=True, check=True).stdout


if __name__ == "__main__":
    main()
