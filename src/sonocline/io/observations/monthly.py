"""From the casts of one station to a monthly history. Each month is made of its own casts alone."""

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


def _cast_medians(casts: Casts, name: str, month: Integers, levels: Floats) -> Floats:
    known = casts.with_samples(~np.isnan(casts.samples[name]))
    medians = np.full((month[-1] + 1, levels.size), np.nan)
    starts = np.searchsorted(month[known.cast], np.arange(month[-1] + 2))
    for row, (start, end) in enumerate(pairwise(starts)):
        if start < end:
            part = slice(start, end)
            cast = known.cast[part] - known.cast[start]
            profiles = on_levels(cast, known.depth[part], known.samples[name][part], levels)
            medians[row] = _median(profiles)
    # This bridges, for instance, a month's shallow cast and its deep one.
    return _bridged(medians, levels, levels)


def _sensor_means(casts: Casts, name: str, month: Integers, levels: Floats) -> Floats:
    depths = np.unique(casts.depth)
    cell = month[casts.cast] * depths.size + np.searchsorted(depths, casts.depth)
    means = mean_by(cell, casts.samples[name], (month[-1] + 1) * depths.size)
    return _bridged(means.reshape(-1, depths.size), depths, levels)


def _bridged(field: Floats, depths: Floats, levels: Floats) -> Floats:
    bridged = np.full((len(field), levels.size), np.nan)
    row, column = np.nonzero(~np.isnan(field))
    if row.size:
        bridged[: row[-1] + 1] = on_levels(row, depths[column], field[row, column], levels)
    return bridged


def _median(profiles: Floats) -> Floats:
    """As `np.nanmedian` over casts, many times quicker."""
    ordered, column = np.sort(profiles, axis=0), np.arange(profiles.shape[1])
    count = (~np.isnan(profiles)).sum(axis=0)
    return (ordered[(count - 1) // 2, column] + ordered[count // 2, column]) / 2


def on_levels(cast: Integers, depth: Floats, values: Floats, levels: Floats) -> Floats:
    """Interpolate ordered samples linearly to `(cast, level)`, but not across a wide gap.

    A gap is wide if it exceeds 50 m plus three quarters of the depth at which it starts.

    >>> depth, values = np.array([4.0, 20, 500]), np.array([20.0, 12, 5])
    >>> on_levels(np.zeros(3, int), depth, values, np.array([0.0, 10, 100, 500, 600]))
    array([[20., 17., nan,  5., nan]])
    """
    # Each sample starts a segment, with a slope if it may be joined to the next.
    gap = np.diff(cast * STRIDE + depth, append=np.inf)
    joined = gap <= np.minimum(50 + 0.75 * depth, STRIDE - 11000)
    slope = np.where(joined, np.diff(values, append=0) / gap, 0)
    end = np.where(joined, np.inf, (1 + NEAR) * depth)
    reach = np.where(depth <= SURFACE_LAYER, 0, (1 - NEAR) * depth)
    start = np.where(np.r_[False, joined[:-1]], depth, reach)
    offset = np.arange(cast[-1] + 1)[:, None] * STRIDE
    segment = np.searchsorted(cast * STRIDE + start, offset + levels, "right") - 1
    inside = (cast[segment] * STRIDE == offset) & (levels <= end[segment]) & (segment >= 0)
    below = np.maximum(levels - depth[segment], 0)
    return np.where(inside, values[segment] + slope[segment] * below, np.nan)
