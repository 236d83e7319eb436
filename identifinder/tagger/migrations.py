"""From the model files of earlier releases to today's. A new format version adds one step.

A step describes its own two versions, so it calls no code that a later version could change.
"""

import numpy as np

from identifinder.support.container import Arrays, Metadata, Migration


def _from_version_1(metadata: Metadata, arrays: Arrays) -> tuple[Metadata, Arrays]:
    """In ``full``, version 2 adds hidden classes and the second pass, and stores no zeros."""
    if metadata["tagger"]["preset"] != "full":
        return metadata, arrays
    arrays = dict(arrays)
    for name in ("feature_rows", "pair_rows"):
        cells = arrays.pop(name).ravel()
        present = cells != 0
        arrays[f"{name}/present"], arrays[f"{name}/values"] = np.packbits(present), cells[present]
    return metadata | {"model": metadata["model"] | {"hidden": 0, "second_pass": 0}}, arrays


MIGRATIONS: tuple[Migration, ...] = (_from_version_1,)
