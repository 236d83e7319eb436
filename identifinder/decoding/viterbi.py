"""The best path through a lattice. The search is exact."""

from typing import NamedTuple

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN, Lattice
from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, with_rows
from identifinder.support.arrays import Indices, Mask, Scores, aligned_zeros

# Scores are brought back to zero this often, before single floats lose their precision.
_RESCALE_EVERY = 16
_MOVES = len(MOVES)


class Trellis(NamedTuple):
    """Viterbi's working memory, and the path that it found."""

    closed: Scores  # [token, class] the best path that closes the class at the token
    advantage: Scores  # [token, class] of opening the class at the token over continuing it
    current: Scores  # [class] the best path that is in the class at the latest token
    classes: Indices  # [token]
    opens: Mask  # [token]


def empty_trellis(length: int, class_count: int) -> Trellis:
    width = lanes.padded(class_count)
    return Trellis(
        aligned_zeros((length, width), np.float32),
        aligned_zeros((length, width), np.float32),
        aligned_zeros((width,), np.float32),
        np.zeros(length, np.int32),
        np.zeros(length, np.bool_),
    )


@inlined
def viterbi(lattice: Lattice, length: int, bias: Scores, trellis: Trellis) -> None:
    """Leave the best path in ``trellis``. Ties go to continuing, and then to the lower class.

    ``bias[class]`` is added whenever a class opens. It is minus infinity in the padding.
    """
    if lattice.switches.shape[0] == 1 and lattice.switches.shape[2] == lanes.WIDTH:
        _advance_in_registers(lattice, length, bias, trellis)
    else:
        _advance(lattice, length, bias, trellis)
    _trace_back(lattice.switches, length, trellis)


@inlined
def _advance(lattice: Lattice, length: int, bias: Scores, trellis: Trellis) -> None:
    emissions, switches = lattice.emissions, lattice.switches
    closed, current = trellis.closed, trellis.current
    class_count, width = switches.shape[1:]
    per_token = switches.shape[0] > 1
    for lane in range(0, width, lanes.WIDTH):
        score = lanes.load(emissions, (0, OPEN, lane)) + lanes.load(bias, lane)
        lanes.store(current, lane, score)
        lanes.store(closed, (0, lane), score + lanes.load(emissions, (0, CLOSE, lane)))
    for token in range(1, length):
        earlier = np.uint64(token - 1)
        offset = np.float32(0)
        if token % _RESCALE_EVERY == 0:
            offset = current[_best(current, class_count)]
        for lane in range(0, width, lanes.WIDTH):
            opened = lanes.single(-np.inf)
            for previous in range(np.uint64(class_count)):
                switch = lanes.load(switches, (token * per_token, previous, lane))
                opened = lanes.maximum(switch + closed[earlier, previous], opened)
            opened += lanes.load(emissions, (token, OPEN, lane)) + lanes.load(bias, lane)
            continued = lanes.load(current, lane) + lanes.load(emissions, (token, CONTINUE, lane))
            score = lanes.maximum(opened, continued) - offset
            lanes.store(trellis.advantage, (token, lane), opened - continued)
            lanes.store(current, lane, score)
            lanes.store(closed, (token, lane), score + lanes.load(emissions, (token, CLOSE, lane)))


@inlined
def _advance_in_registers(lattice: Lattice, length: int, bias: Scores, trellis: Trellis) -> None:
    """``_advance`` for one vector of classes. Each token waits for the last, so steps are few."""
    emissions = with_rows(lattice.emissions, (_MOVES, lanes.WIDTH))
    switches, biases = lattice.switches, lanes.load(bias, 0)
    current = lanes.load(emissions, (0, OPEN, 0)) + biases
    closed = current + lanes.load(emissions, (0, CLOSE, 0))
    lanes.store(trellis.closed, (0, 0), closed)
    for token in range(1, length):
        opened = lanes.maximum(
            lanes.maximum(_switched(closed, switches, 0), _switched(closed, switches, 2)),
            lanes.maximum(_switched(closed, switches, 4), _switched(closed, switches, 6)),
        )
        opened += lanes.load(emissions, (token, OPEN, 0)) + biases
        continued = current + lanes.load(emissions, (token, CONTINUE, 0))
        offset = current
        current = lanes.maximum(opened, continued)
        if token % _RESCALE_EVERY == 0:
            current -= lanes.largest(offset)
        closed = current + lanes.load(emissions, (token, CLOSE, 0))
        lanes.store(with_rows(trellis.advantage, (lanes.WIDTH,)), (token, 0), opened - continued)
        lanes.store(with_rows(trellis.closed, (lanes.WIDTH,)), (token, 0), closed)


@inlined
def _switched(closed: lanes.Lanes, switches: Scores, first: int) -> lanes.Lanes:
    """The better way into each class from class ``first`` and the next."""
    # Padding never closes, so any row will do for it.
    last = switches.shape[1] - 1
    return lanes.maximum(
        lanes.spread(closed, first) + lanes.load(switches, (0, min(first, last), 0)),
        lanes.spread(closed, first + 1) + lanes.load(switches, (0, min(first + 1, last), 0)),
    )


@inlined
def _trace_back(switches: Scores, length: int, trellis: Trellis) -> None:
    class_count, per_token = switches.shape[1], switches.shape[0] > 1
    name_class = _best(trellis.closed[length - 1], class_count)
    for token in range(length - 1, 0, -1):
        opens = trellis.advantage[np.uint64(token), np.uint64(name_class)] > 0
        trellis.classes[np.uint64(token)], trellis.opens[np.uint64(token)] = name_class, opens
        if opens:
            following, best = name_class, np.float32(-np.inf)
            for previous in range(class_count):
                switch = switches[token * per_token, previous, following]
                score = trellis.closed[token - 1, previous] + switch
                if score > best:
                    name_class, best = previous, score
    trellis.classes[0], trellis.opens[0] = name_class, True


@inlined
def _best(scores: Scores, count: int) -> int:
    best, highest = 0, scores[0]
    for index in range(1, count):
        if scores[index] > highest:
            best, highest = index, scores[index]
    return best
