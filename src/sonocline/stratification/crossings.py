"""The definitions of a thermocline that name one depth: steepest pair, isotherm and Fiedler's.

Each takes columns on (depth, column), and returns the fields of `gradient.FIELDS` in one slot.
"""

import numpy as np

from sonocline.conventions import Floats
from sonocline.stratification.gradient import LEAST_SPAN
from sonocline.svr.jit import compiled

FIEDLER_DROP, FIEDLER_DEPTH = 0.8, 400.0


def steepest_pair(columns: Floats, depth: Floats, *, threshold: float) -> Floats:
    """The two neighbouring levels with the greatest gradient, if it is over the threshold."""
    top, bottom, change = found = np.full((3, columns.shape[1]), np.nan)
    _steepest(columns, depth, float(threshold), np.empty_like(depth), np.empty_like(depth), found)
    return _layer(columns, top, bottom, (top + bottom) / 2, change)


def isotherm(columns: Floats, depth: Floats, *, value: float) -> Floats:
    """Where a column first falls through `value`, and the two levels around that depth."""
    top, bottom, core, change = falling(columns, depth, np.full(columns.shape[1], value))
    return _layer(columns, top, bottom, core, change)


def fiedler(columns: Floats, depth: Floats) -> Floats:
    """The variable representative isotherm of Fiedler (2010), doi:10.4319/lom.2010.8.313.

    The layer starts 0.8 °C below the surface value, at Tm, and takes in half of the fall from Tm to
    the value at 400 m, or at the last level of a shallower column. Its core is at a quarter.
    """
    start = value_at(columns, depth, -np.inf) - FIEDLER_DROP
    fall = start - value_at(columns, depth, FIEDLER_DEPTH)
    fall[fall <= 0] = np.nan
    top, core, bottom = (
        falling(columns, depth, start - share * fall)[2] for share in (0, 0.25, 0.5)
    )
    return _layer(columns, top, bottom, core, -fall / 2)


def falling(columns: Floats, depth: Floats, values: Floats, below: float = -np.inf) -> Floats:
    """Where each column first falls to its entry of `values`, deeper than `below`.

    Returns the level above, the level below, the depth between them, and the change across them.
    """
    found = np.full((4, columns.shape[1]), np.nan)
    _falling(columns, depth, values.astype(np.float64), float(below), found)
    return found


def value_at(columns: Floats, depth: Floats, wanted: float) -> Floats:
    """Each column's value at a depth, or at the column's end if it does not reach that depth."""
    found = np.full(columns.shape[1], np.nan)
    _value_at(columns, depth, float(wanted), found)
    return found


def _layer(columns: Floats, top: Floats, bottom: Floats, core: Floats, change: Floats) -> Floats:
    count = np.where(np.isfinite(columns).sum(axis=0) > 1, np.isfinite(core), np.nan)
    fields = [top, bottom, core, change / (bottom - top), change, count]
    return np.array(fields, np.float32)[:, None]


@compiled
def _steepest(
    columns: Floats, depth: Floats, threshold: float, z: Floats, t: Floats, found: Floats
) -> None:
    for column in range(columns.shape[1]):
        size, above, best = 0, 0, threshold
        for level in range(len(depth)):
            if not np.isfinite(columns[level, column]):
                continue
            z[size], t[size] = depth[level], columns[level, column]
            while above + 1 < size and z[size] - z[above + 1] >= LEAST_SPAN:
                above += 1
            span, change = z[size] - z[above], t[size] - t[above]
            if span >= LEAST_SPAN and abs(change) > best * span:
                best = abs(change) / span
                found[0, column], found[1, column], found[2, column] = z[above], z[size], change
            size += 1


@compiled
def _falling(columns: Floats, depth: Floats, values: Floats, below: float, found: Floats) -> None:
    for column in range(columns.shape[1]):
        upper = above = np.nan
        for level in range(len(depth)):
            lower, here = depth[level], columns[level, column]
            if not np.isfinite(here):
                continue
            if above >= values[column] > here:
                crossing = upper + (lower - upper) * (above - values[column]) / (above - here)
                if crossing > below:
                    found[0, column], found[1, column] = upper, lower
                    found[2, column], found[3, column] = crossing, here - above
                    break
            upper, above = lower, here


@compiled
def _value_at(columns: Floats, depth: Floats, wanted: float, found: Floats) -> None:
    for column in range(columns.shape[1]):
        upper = above = np.nan
        for level in range(len(depth)):
            lower, here = depth[level], columns[level, column]
            if not np.isfinite(here):
                continue
            found[column] = here
            if lower >= wanted:
                if upper < wanted:
                    found[column] += (above - here) * (lower - wanted) / (lower - upper)
                break
            upper, above = lower, here
