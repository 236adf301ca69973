"""Drop values that no sea could have, judging each cast by itself alone.

Each test blanks values in place, and counts them in the report.
"""

import gsw
import numpy as np

from sonocline.conventions import Floats, Integers, Mask
from sonocline.io.observations.casts import Casts
from sonocline.io.observations.report import Report

# From water under ice shelves to the Persian Gulf in summer, and from rivers to the deepest trench.
POSSIBLE = {
    "depth": (0.0, 11000.0),
    "temperature": (-3.0, 40.0),
    "salinity": (0.0, 50.0),
    "sound_speed": (1380.0, 1750.0),
}
WARMEST = ((100, 300, 600), (40, 30, 25))  # m, °C; the deep Red Sea has 22 °C
# The spike test of Argo's real-time quality control, above and below 500 m.
SPIKE = {"temperature": (6.0, 2.0), "salinity": (0.9, 0.3)}
SPEED_SPIKE = 20.0  # m/s, against both neighbours within 10 m
UNSTABLE = 0.3  # kg/m³; water this much denser than that below would have sunk


def is_impossible(values: Floats, name: str) -> Mask:
    """Where `values` of the quantity `name` are beyond any in the sea. NaN is not."""
    low, high = POSSIBLE[name]
    return (values < low) | (values > high)


def reject(casts: Casts, name: str, rows: Mask | Integers, why: str, report: Report) -> None:
    """Blank these samples of one variable, and any sound speed that was computed from them."""
    values = casts.samples[name]
    rows = np.flatnonzero(rows) if rows.dtype == bool else rows
    rows = rows[~np.isnan(values[rows])]
    report.drop(rows.size, f"{name} value", why)
    values[rows] = np.nan
    if "sound_speed" in casts.samples:
        casts.samples["sound_speed"][rows] = np.nan


def drop_impossible(casts: Casts, report: Report) -> None:
    """Reject what is out of range, such as -999 for a gap."""
    for name in casts.variables:
        values = casts.samples[name]
        impossible = is_impossible(values, name)
        if name == "temperature":
            warm = np.flatnonzero(values > min(WARMEST[1]))
            impossible[warm] |= values[warm] > np.interp(casts.depth[warm], *WARMEST)
        reject(casts, name, impossible, "out of range", report)


def drop_spikes(casts: Casts, report: Report) -> None:
    """Reject a sample far off both neighbours, unless density shows a stable layer.

    The samples must be in depth order. A cold layer or a river's plume is stable, and stays.
    """
    for name in casts.variables:
        rows = np.flatnonzero(~np.isnan(casts.samples[name]))
        values, cast = (
            x if rows.size == x.size else x[rows] for x in (casts.samples[name], casts.cast)
        )
        steps = np.diff(values, prepend=np.nan, append=np.nan)
        steps[1:-1][cast[1:] != cast[:-1]] = np.nan
        over_upper, over_lower = steps[:-1], -steps[1:]
        # At a cast's end one neighbour decides, as fmin and fmax pass over NaN.
        excess = np.maximum(np.fmin(over_upper, over_lower), -np.fmax(over_upper, over_lower))
        if name == "sound_speed":
            at = np.flatnonzero((excess > SPEED_SPIKE) & ~np.isnan(over_upper + over_lower))
            spikes = at[casts.depth[rows[at + 1]] - casts.depth[rows[at - 1]] < 20]
        else:
            at = np.flatnonzero(excess > min(SPIKE[name]))
            at = at[excess[at] > np.where(casts.depth[rows[at]] < 500, *SPIKE[name])]
            upper, lower = at - ~np.isnan(over_upper[at]), at + ~np.isnan(over_lower[at])
            spikes = at[
                _overturns(casts, name, rows[upper], rows[at])
                | _overturns(casts, name, rows[at], rows[lower])
            ]
        reject(casts, name, rows[spikes], "in a spike", report)


def drop_overturned(casts: Casts, report: Report) -> None:
    """Reject a cast that gets lighter from its top to its middle and again to its bottom.

    That is what swapped columns or reversed depths look like. The variable at fault goes.
    """
    if not set(SPIKE) <= set(casts.samples):
        return
    rows = np.flatnonzero(~np.isnan(casts.samples["temperature"] + casts.samples["salinity"]))
    first = np.flatnonzero(np.diff(casts.cast[rows], prepend=-1))
    last = np.r_[first, rows.size][1:] - 1
    top, middle, bottom = rows[first], rows[(first + last) // 2], rows[last]
    upper, lower = _density_rise(casts, top, middle), _density_rise(casts, middle, bottom)
    overturned = (np.maximum(upper, lower) < -UNSTABLE / 6) & (upper + lower < -UNSTABLE)
    top, bottom = top[overturned], bottom[overturned]
    culprits = {name: _density_rise(casts, top, bottom, (name,)) < -UNSTABLE / 2 for name in SPIKE}
    for name, guilty in culprits.items():
        rejected = np.isin(casts.cast, casts.cast[top[guilty]])
        reject(casts, name, rejected, "in a cast that gets lighter with depth", report)


def _overturns(casts: Casts, name: str, upper: Integers, lower: Integers) -> Mask:
    """Whether the pair is unstable, and through `name` rather than the other variable."""
    alone = _density_rise(casts, upper, lower, (name,))
    return np.maximum(alone, _density_rise(casts, upper, lower)) < -UNSTABLE / 2


def _density_rise(
    casts: Casts, upper: Integers, lower: Integers, through: tuple[str, ...] = tuple(SPIKE)
) -> Floats:
    """Density of the lower samples less that of the upper ones, at the depth between them.

    A variable that is not in `through`, or that either sample lacks, is held constant.
    """
    rows, pairs = np.array([upper, lower]), {}
    for name, typical in (("temperature", 10.0), ("salinity", 35.0)):
        pair = casts.samples[name][rows] if name in casts.samples else np.full(rows.shape, np.nan)
        held = np.nan_to_num(np.fmax(*pair), nan=typical)
        pairs[name] = np.where(np.isnan(pair).any(axis=0) | (name not in through), held, pair)
    # Practical salinity and depth stand in for absolute salinity and pressure: ample for this.
    depth = casts.depth[rows]
    conservative = pairs["temperature"] - 1e-4 * depth
    density = gsw.rho(pairs["salinity"], conservative, depth.mean(axis=0))
    return density[1] - density[0]
