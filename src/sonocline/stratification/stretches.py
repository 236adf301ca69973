"""Interpolate along one axis, each stretch of water by itself."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sonocline.conventions import Floats, Integers
from sonocline.stratification.axes import Axis
from sonocline.stratification.interpolators import Interpolator


class Stretch(NamedTuple):
    """Consecutive points of an axis, and the lines that have water on just those points."""

    lines: Integers
    points: Integers
    positions: Floats


def refine_block(block: Floats, along: int, axis: Axis, interpolate: Interpolator) -> Floats:
    """`block` with its dimension `along` on the fine axis."""
    block = np.moveaxis(block, along, -1)
    lines = block.reshape(-1, block.shape[-1])
    lines = _bridged(lines, axis.coarse) if axis.vertical else lines
    fine = np.full((len(lines), len(axis.fine)), np.nan, block.dtype)
    for stretch in stretches(lines, axis):
        period = axis.period if len(stretch.points) == len(axis.coarse) else 0
        targets, new = _targets(stretch, axis, closed=bool(period))
        if not len(targets):
            continue
        values = lines[np.ix_(stretch.lines, stretch.points)]
        if len(stretch.points) > 1:
            values = interpolate(stretch.positions, values, new, period)
        if targets[-1] - targets[0] < len(targets):  # a slice is several times as fast
            fine[stretch.lines, targets[0] : targets[-1] + 1] = values
        else:
            fine[np.ix_(stretch.lines, targets)] = values
    return np.moveaxis(fine.reshape(*block.shape[:-1], -1), -1, along)


def stretches(lines: Floats, axis: Axis) -> Iterator[Stretch]:
    """The unbroken runs of values in `lines`, those with the same ends together."""
    wet, size = np.isfinite(lines), lines.shape[1]
    # A ring is read from its first dry point, so that no run is cut where the array ends.
    turn = wet.argmin(axis=1) if axis.period else np.zeros(len(wet), int)
    if turn.any():
        wet = np.take_along_axis(wet, (turn[:, None] + np.arange(size)) % size, axis=1)
    line, shore = np.nonzero(np.diff(wet, axis=1, prepend=False, append=False))
    line, start, length = line[::2], shore[::2], shore[1::2] - shore[::2]
    key = (start + turn[line]) % size * (size + 1) + length
    order = np.argsort(key, kind="stable")
    keys, firsts = np.unique(key[order], return_index=True)
    for ends, members in zip(keys, np.split(line[order], firsts[1:]), strict=False):
        first, count = divmod(ends, size + 1)
        turns, points = np.divmod(first + np.arange(count), size)
        yield Stretch(members, points, axis.coarse[points] + axis.period * turns)


def _bridged(lines: Floats, positions: Floats) -> Floats:
    """`lines`, with straight lines across the gaps that have values on both sides."""
    known = np.isfinite(lines)
    broken = np.flatnonzero(np.diff(known, axis=1, prepend=False, append=False).sum(axis=1) > 2)
    lines = lines.copy() if len(broken) else lines
    for i in broken:
        lines[i] = np.interp(positions, positions[known[i]], lines[i, known[i]], np.nan, np.nan)
    return lines


def _targets(stretch: Stretch, axis: Axis, *, closed: bool) -> tuple[Integers, Floats]:
    """The fine points that a stretch fills, and their positions along it.

    A column ends at its last level. A row reaches the coast at the edge of its last cell, and
    keeps its last value over that half cell.
    """
    first, last = stretch.positions[[0, -1]]
    place = (axis.owner - stretch.points[0]) % len(axis.coarse)
    targets = np.flatnonzero(place < len(stretch.points))
    new = stretch.positions[place[targets]] + (axis.fine - axis.coarse[axis.owner])[targets]
    if axis.vertical:
        inside = (new > first - 1e-4) & (new < last + 1e-4)
        targets, new = targets[inside], new[inside]
    return targets, new if closed else new.clip(first, last)
