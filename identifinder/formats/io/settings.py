"""What a user can say about the files that are read and written."""

from collections.abc import Sequence
from typing import Literal

import msgspec

Split = Literal["file", "line", "paragraph"]
RowPer = Literal["name", "document"]
OffsetUnit = Literal["code-points", "utf-16", "utf-8", "graphemes"]


class ReadSettings(msgspec.Struct, frozen=True, kw_only=True):
    """The options of ``read``, which describes them."""

    format: str | None = None
    encoding: str | None = None
    split: Split = "file"
    text_key: str | None = None
    label_key: str | None = None
    id_key: str | None = None
    id_labels: Sequence[str] | None = None
    only_labels: Sequence[str] | None = None
    offsets: OffsetUnit | None = None
    keep_empty: bool = False
    skip_bad: bool = False
    in_parts: bool = False  # for ``tag`` alone: see ``plain.Part``


class WriteSettings(msgspec.Struct, frozen=True, kw_only=True):
    """The options of ``write``, which describes them."""

    data_key: str | None = None
    from_name: str | None = None
    to_name: str | None = None
    row_per: RowPer = "name"
