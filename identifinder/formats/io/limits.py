"""How large an input may be. Each limit lies far above what real data needs."""

import os
from typing import IO

from identifinder.errors import InputError

RECORD_BYTES = 512 * 2**20  # One line, or one file in a format that is read whole.
NESTING = 100  # In JSON and XML.
XML_ELEMENTS = 2_000_000  # In one document.
EXPANSION = 200  # How many times its size a packed file may unpack to, if over RECORD_BYTES.
TOKEN_LENGTH = 100_000
LABEL_LENGTH = 1_000
TRAINING_CLASSES = 200


def record_limit() -> str:
    return f"the limit of {RECORD_BYTES // 2**20} MiB"


class Allowance:
    """How much a workbook, a Parquet file or a DocBin may unpack to."""

    def __init__(self, packed: IO[bytes]) -> None:
        self._most = max(RECORD_BYTES, EXPANSION * packed.seek(0, os.SEEK_END))
        self._spent = 0
        packed.seek(0)

    def check(self, size: int) -> None:
        if size > self._most:
            limit = f"{record_limit()}, and to over {EXPANSION} times its own size"
            raise InputError(f"the file unpacks to more than {limit}")

    def spend(self, size: int) -> None:
        self._spent += size
        self.check(self._spent)
