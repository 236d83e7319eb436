"""The points that the paper leaves open."""

from typing import Literal, NamedTuple


class Reading(NamedTuple):
    """The defaults did best on development data, and are the only reading that a file can hold.

    ``benchmarks.hmm.readings`` measures the others.
    """

    # Whether a back-off level's weight is reduced by the count of the level above it.
    old_count: bool = True
    # How many times the data of P(<w,f> | NC) the level P(w | NC) P(f | NC) counts as having.
    factored_data: int = 10
    # Which words have firstWord at the start of a sentence.
    first_word: Literal["capitalised", "any"] = "capitalised"
    # How the sentences are halved for the unknown-word model.
    halves: Literal["contiguous", "interleaved"] = "interleaved"
    # Whether an unknown word calls on that model for all of a step between two words, or only
    # for the distributions that mention it.
    whole_step: bool = True


SETTLED = Reading()
