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
PLUME = 30.0  # m
BRACKISH = 5.0  # a record with no salinity above this may be a lake's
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
        if name == "salinity" and (blanks := _zeros_for_blanks(casts)).size:
            impossible[blanks] = (values[~impossible] > BRACKISH).any()
        reject(casts, name, impossible, "out of range", report)


def drop_spikes(casts: Casts, report: Report) -> None:
    """Reject a sample far off both neighbours, unless density shows a stable layer.

    The samples must be in depth order. A cold layer or a river's plume is stable, and stays.
    """
    for name in casts.variables:
        upper, at, lower = _jumps(casts, name, min(SPIKE.get(name, [SPEED_SPIKE])))
        values, depth = casts.samples[name], casts.depth
        over_upper, over_lower = (
            np.where(other == at, np.nan, values[at] - values[other]) for other in (upper, lower)
        )
        # At a cast's end one neighbour decides, as fmin and fmax pass over NaN.
        excess = np.maximum(np.fmin(over_upper, over_lower), -np.fmax(over_upper, over_lower))
        if name == "sound_speed":
            between = (upper < at) & (at < lower) & (depth[lower] - depth[upper] < 20)
            spikes = at[between & (excess > SPEED_SPIKE)]
        else:
            far = excess > np.where(depth[at] < 500, *SPIKE[name])
            upper, at, lower = upper[far], at[far], lower[far]
            spikes = at[_overturns(casts, name, upper, at) | _overturns(casts, name, at, lower)]
        reject(casts, name, spikes, "in a spike", report)


def drop_overturned(casts: Casts, report: Report) -> None:
    """Reject a cast that gets lighter from its top to its middle and again to its bottom.

    That is what swapped columns or reversed depths look like. The variable at fault goes.
    """
    if not set(SPIKE) <= set(casts.samples):
        return
    lacking = np.isnan(casts.samples["temperature"]) | np.isnan(casts.samples["salinity"])
    rows = np.flatnonzero(~lacking)
    starts = np.searchsorted(casts.cast, np.arange(len(casts) + 1))
    ends = np.searchsorted(rows, starts)
    sampled = ends[1:] > ends[:-1]
    first, last = ends[:-1][sampled], ends[1:][sampled] - 1
    top, middle, bottom = rows[first], rows[(first + last) // 2], rows[last]
    upper, lower = _density_rise(casts, top, middle), _density_rise(casts, middle, bottom)
    overturned = (np.maximum(upper, lower) < -UNSTABLE / 6) & (upper + lower < -UNSTABLE)
    top, bottom = top[overturned], bottom[overturned]
    culprits = {name: _density_rise(casts, top, bottom, (name,)) < -UNSTABLE / 2 for name in SPIKE}
    for name, guilty in culprits.items():
        if guilty.any():
            rejected = np.isin(casts.cast, casts.cast[top[guilty]])
            reject(casts, name, rejected, "in a cast that gets lighter with depth", report)


def _zeros_for_blanks(casts: Casts) -> Integers:
    """Salinities of exactly 0 that run through a cast to below any river's plume."""
    zero = np.flatnonzero(casts.samples["salinity"] == 0)
    cast = casts.cast[zero]
    return zero[(np.bincount(cast)[cast] > 1) & np.isin(cast, cast[casts.depth[zero] > PLUME])]


def _jumps(casts: Casts, name: str, least: float) -> tuple[Integers, Integers, Integers]:
    """The samples that differ from a neighbour by over `least`, between their two neighbours.

    At the end of a cast, a sample is its own neighbour.
    """
    known = ~np.isnan(casts.samples[name])
    values, cast = (x if known.all() else x[known] for x in (casts.samples[name], casts.cast))
    steps, joined = np.diff(values), np.r_[False, cast[1:] == cast[:-1], False]
    jump = np.r_[False, (steps > least) | (steps < -least), False] & joined
    at = np.flatnonzero(jump[:-1] | jump[1:])
    trio = np.array([at - joined[at], at, at + joined[at + 1]])
    upper, at, lower = trio if known.all() else np.flatnonzero(known)[trio]
    return upper, at, lower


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
