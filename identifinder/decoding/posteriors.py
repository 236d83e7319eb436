"""Forward-backward: the probability of each move and each name, summed over all paths."""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN, Lattice
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, subroutine
from identifinder.support.arrays import Doubles, aligned_zeros

# The mass of the paths up to a token that are in a class there, or have just opened it; and of
# the paths on from there, or those that close it there. Forward masses sum to one at each token.
FORWARD, OPENED, BACKWARD, CLOSING = range(4)
_MOVES = len(MOVES)


class Sums(NamedTuple):
    """The working memory of forward-backward."""

    factors: Doubles  # [token, move, class] exp(emissions); OPEN and CONTINUE are rescaled
    switch_factors: Doubles  # [token or 1, as given or transposed, class, class]
    masses: Doubles  # [token, mass, class]
    carried: Doubles  # [class]


def empty_sums(lattice: Lattice) -> Sums:
    length, _, width = lattice.emissions.shape
    return Sums(
        aligned_zeros((length, _MOVES, width), np.float64),
        aligned_zeros((len(lattice.switches), 2, width, width), np.float64),
        aligned_zeros((length, 4, width), np.float64),
        aligned_zeros((width,), np.float64),
    )


@subroutine
def forward_backward(lattice: Lattice, length: int, sums: Sums) -> None:
    """Fill ``sums``. Then FORWARD x BACKWARD is the probability that a token is in a class,
    OPENED x BACKWARD that it opens the class, and FORWARD x CLOSING that it closes it.
    """
    emissions, switches = lattice.emissions, lattice.switches
    class_count, width = switches.shape[1:]
    for token in range(length):
        for move in range(_MOVES):
            for lane in range(0, width, lanes.WIDTH):
                scores = lanes.double(lanes.load(emissions, (token, move, lane)))
                lanes.store(sums.factors, (token, move, lane), lanes.exp(scores))
    for padding in range(class_count, width):
        sums.factors[0, OPEN, padding] = 0
    for table in range(min(length, switches.shape[0])):
        for previous in range(class_count):
            for lane in range(0, width, lanes.WIDTH):
                scores = lanes.double(lanes.load(switches, (table, previous, lane)))
                lanes.store(sums.switch_factors, (table, 0, previous, lane), lanes.exp(scores))
            for following in range(class_count):
                factor = sums.switch_factors[table, 0, previous, following]
                sums.switch_factors[table, 1, following, previous] = factor
    _forward(sums, length, class_count)
    _backward(sums, length, class_count)


@inlined
def name_probability(sums: Sums, first: int, stop: int, name_class: int) -> float:
    """The probability that exactly these tokens are one name of this class."""
    probability = (
        sums.masses[first, OPENED, name_class] * sums.masses[stop - 1, CLOSING, name_class]
    )
    for token in range(first + 1, stop):
        probability *= sums.factors[token, CONTINUE, name_class]
    return probability  # type: ignore[no-any-return]


@inlined
def _forward(sums: Sums, length: int, class_count: int) -> None:
    factors, masses = sums.factors, sums.masses
    width, per_token = factors.shape[2], sums.switch_factors.shape[0] > 1
    for token in range(length):
        everything = lanes.double(0.0)
        for lane in range(0, width, lanes.WIDTH):
            opened, continued = lanes.load(factors, (token, OPEN, lane)), lanes.double(0.0)
            if token:
                opened *= _switched(sums, token * per_token, 0, class_count, lane)
                continued = lanes.load(masses, (token - 1, FORWARD, lane))
                continued *= lanes.load(factors, (token, CONTINUE, lane))
            lanes.store(masses, (token, OPENED, lane), opened)
            lanes.store(masses, (token, FORWARD, lane), opened + continued)
            everything += opened + continued
        scale = 1.0 / lanes.total(everything)
        for lane in range(0, width, lanes.WIDTH):
            for mass in (FORWARD, OPENED):
                lanes.store(
                    masses, (token, mass, lane), lanes.load(masses, (token, mass, lane)) * scale
                )
            for move in (OPEN, CONTINUE):
                lanes.store(
                    factors, (token, move, lane), lanes.load(factors, (token, move, lane)) * scale
                )
            closing = lanes.load(factors, (token, CLOSE, lane))
            lanes.store(sums.carried, lane, lanes.load(masses, (token, FORWARD, lane)) * closing)


@inlined
def _backward(sums: Sums, length: int, class_count: int) -> None:
    factors, masses = sums.factors, sums.masses
    width, per_token = factors.shape[2], sums.switch_factors.shape[0] > 1
    ending = 0.0
    for name_class in range(class_count):
        ending += sums.carried[name_class]
    for token in range(length - 1, -1, -1):
        for lane in range(0, width, lanes.WIDTH):
            closing, continued = lanes.load(factors, (token, CLOSE, lane)), lanes.double(0.0)
            if token == length - 1:
                closing /= ending
            else:
                closing *= _switched(sums, (token + 1) * per_token, 1, class_count, lane)
                continued = lanes.load(masses, (token + 1, BACKWARD, lane))
                continued *= lanes.load(factors, (token + 1, CONTINUE, lane))
            lanes.store(masses, (token, CLOSING, lane), closing)
            lanes.store(masses, (token, BACKWARD, lane), closing + continued)
        for lane in range(0, width, lanes.WIDTH):
            opening = lanes.load(factors, (token, OPEN, lane))
            lanes.store(sums.carried, lane, lanes.load(masses, (token, BACKWARD, lane)) * opening)


@inlined
def _switched(sums: Sums, table: int, direction: int, class_count: int, lane: int) -> lanes.Lanes:
    """The carried mass of every class, taken through the switches."""
    mass = lanes.double(0.0)
    for name_class in range(np.uint64(class_count)):
        factors = lanes.load(sums.switch_factors, (table, direction, name_class, lane))
        mass += factors * sums.carried[name_class]
    return mass
