"""From the model files of earlier releases to today's. A new format version adds one step.

A step describes its own two versions, so it calls no code that a later version could change.
"""

import numpy as np

from identifinder.support.container import Arrays, Metadata, Migration


def _from_version_1(metadata: Metadata, arrays: Arrays) -> tuple[Metadata, Arrays]:
    """Version 2 leaves out the zeros of the large tables of ``full``."""
    if metadata["tagger"]["preset"] != "full":
        return metadata, arrays
    arrays = dict(arrays)
    for name in ("feature_rows", "pair_rows"):
        cells = arrays.pop(name).ravel()
        present = cells != 0
        arrays[f"{name}/present"], arrays[f"{name}/values"] = np.packbits(present), cells[present]
    return metadata, arrays


MIGRATIONS: tuple[Migration, ...] = (_from_version_1,)
