"""The builder's defaults, apart from it so that the command's help need not import numba."""

DEFAULT_DIMENSIONS = 96
DEFAULT_MAX_WORDS = 200_000
DEFAULT_MIN_COUNT = 2
