"""From the casts of one station to a monthly history. Each month is made of its own casts alone."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers, month_number, month_start
from sonocline.io.observations.casts import STRIDE, Casts, mean_by
from sonocline.io.observations.levels import own_levels, standard_levels

SURFACE_LAYER = 12.0  # m; a first sample this shallow stands for the water above it
NEAR = 0.025  # a cast's first or last sample stands for a level within this share of its depth
LEAST_COVER = 0.25  # of the months; levels at the top or bottom with fewer are left out


def monthly_history(casts: Casts, names: list[str], *, moored: bool) -> xr.Dataset:
    """`names` on `(time, depth)`, from dated casts in order of time and depth.

    A month is the median of its casts, or the mean of a mooring's readings.
    """
    month = month_number(casts.time)
    first, month = month[0], month - month[0]
    measured = ~np.isnan(casts.samples[names[0]])
    levels = own_levels(casts.depth[measured], month[casts.cast[measured]])
    if levels is None:
        levels = standard_levels(casts.depth[measured].max())
    casts = casts if moored else _with_lone_samples_joined(casts, month)
    summarise = _sensor_means if moored else _cast_medians
    fields = {name: summarise(casts, name, month, levels) for name in names}
    known = ~np.isnan(fields[names[0]])
    months, cover = np.flatnonzero(known.any(axis=1)), known.sum(axis=0)
    covered = np.flatnonzero(cover >= LEAST_COVER * cover.max())
    history = xr.Dataset(
        {name: (("time", "depth"), field) for name, field in fields.items()},
        {"time": month_start(first + np.arange(month[-1] + 1)), "depth": levels},
    )
    span = slice(months.min(initial=month[-1] + 1), months.max(initial=-1) + 1)
    return history.isel(time=span, depth=slice(covered[0], covered[-1] + 1))


def _with_lone_samples_joined(casts: Casts, month: Integers) -> Casts:
    """A month's casts of one sample make one cast, or most would fall between the levels."""
    lone = np.flatnonzero(np.bincount(casts.cast) == 1)
    if not lone.size:
        return casts
    number = np.arange(len(casts))
    number[lone] = lone[np.searchsorted(month[lone], month[lone])]
    return replace(casts, cast=number[casts.cast]).in_depth_order()


def _cast_medians(casts: Casts, name: str, month: Integers, levels: Floats) -> Floats:
    profiles = Profiles(casts.cast, casts.depth, casts.samples[name])
    medians = np.full((month[-1] + 1, levels.size), np.nan)
    starts = np.searchsorted(month, np.arange(month[-1] + 2))
    for row, (start, end) in enumerate(pairwise(starts)):
        if start < end:
            medians[row] = _median(profiles.at(np.arange(start, end), levels))
    # This bridges, for instance, a month's shallow cast and its deep one.
    return _bridged(medians, levels, levels)


def _sensor_means(casts: Casts, name: str, month: Integers, levels: Floats) -> Floats:
    depths = np.unique(casts.depth)
    cell = month[casts.cast] * depths.size + np.searchsorted(depths, casts.depth)
    means = mean_by(cell, casts.samples[name], (month[-1] + 1) * depths.size)
    return _bridged(means.reshape(-1, depths.size), depths, levels)


def _bridged(field: Floats, depths: Floats, levels: Floats) -> Floats:
    row, column = np.indices(field.shape).reshape(2, -1)
    return Profiles(row, depths[column], field.ravel()).at(np.arange(len(field)), levels)


def _median(profiles: Floats) -> Floats:
    """As `np.nanmedian` over casts, many times quicker."""
    ordered, level = np.sort(profiles.T.astype(np.float32, order="C")), np.arange(profiles.shape[1])
    count = len(profiles) - np.count_nonzero(np.isnan(ordered), axis=1)
    return (ordered[level, (count - 1) // 2] + ordered[level, count // 2]) / 2


class Profiles:
    """Ordered samples, joined by straight lines except across a wide gap.

    A gap is wide if it exceeds 50 m plus three quarters of the depth at which it starts. All casts
    lie end to end on one line, with NaN at the breaks, so that one call interpolates many.

    >>> profiles = Profiles(np.zeros(3, int), np.array([4.0, 20, 500]), np.array([20.0, 12, 5]))
    >>> profiles.at(np.array([0]), np.array([0.0, 10, 100, 500, 600]))
    array([[20., 17., nan,  5., nan]])
    """

    def __init__(self, cast: Integers, depth: Floats, values: Floats) -> None:
        if (missing := np.isnan(values)).any():
            cast, depth, values = cast[~missing], depth[~missing], values[~missing]
        line = cast * STRIDE + depth
        broken = (np.diff(depth) > 50 + 0.75 * depth[:-1]) | (cast[1:] != cast[:-1])
        first = np.flatnonzero(np.r_[True, broken][: line.size])
        last = np.r_[first, line.size][1:] - 1
        top = line[first] - np.where(depth[first] <= SURFACE_LAYER, 1, NEAR) * depth[first] - 1e-3
        bottom = line[last] + NEAR * depth[last] + 1e-3
        # Around each unbroken piece: its first value held upwards, its last downwards, then NaN.
        before = np.column_stack([first, last + 1, last + 1]).ravel()
        places = np.column_stack([top, bottom, bottom + 1e-3]).ravel()
        held = np.column_stack([values[first], values[last], np.full(first.size, np.nan)]).ravel()
        self._line = np.insert(line, np.r_[0, before], np.r_[-1, places])
        self._values = np.insert(values, np.r_[0, before], np.r_[np.nan, held])

    def at(self, casts: Integers, levels: Floats) -> Floats:
        """The values of these casts on `(cast, level)`."""
        return np.interp(casts[:, None] * STRIDE + levels, self._line, self._values)
