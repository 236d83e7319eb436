"""The choices that the command line shows, apart from the code that needs numba."""

from typing import Literal

Style = Literal["label", "numbered", "mask", "surrogate"]

# Log odds added for each name. A miss costs more here than a word hidden needlessly.
RECALL = 4.0
