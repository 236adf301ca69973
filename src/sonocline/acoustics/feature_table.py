"""Every acoustic feature of a block of columns, summed up over draws, on plain arrays."""

import numpy as np

from sonocline.acoustics.channels import channels
from sonocline.acoustics.column import DEEPEST, floor_under, interpolate, neighbours
from sonocline.acoustics.extension import Filled, fill, levels_for, temperature_for
from sonocline.conventions import Floats
from sonocline.seawater.absorption import absorption

FEATURES = {
    "sonic_layer_depth": ("sonic layer depth", "m"),
    "duct_cutoff": ("cut-off frequency of the surface duct", "Hz"),
    "channel_axis": ("depth of the sound channel's axis", "m"),
    "critical_depth": ("critical depth", "m"),
    "depth_excess": ("depth excess", "m"),
}
# Each chance is that of the feature named beside it being there at all.
CHANCES = {"duct": "duct_cutoff", "channel": "channel_axis", "depth_excess": "depth_excess"}
# Values in one pass, which keeps each work array to a few megabytes.
BATCH = 2**19


def descriptions(level: float) -> dict[str, dict[str, str]]:
    """The first columns of the table, in order, with their attributes."""
    interval = f"end of the {100 * level:g}% interval"
    ends = {"": "", "_lower": f", lower {interval}", "_upper": f", upper {interval}"}
    return {
        name + end: {"long_name": long_name + words, "units": units}
        for name, (long_name, units) in FEATURES.items()
        for end, words in ends.items()
    } | {
        f"chance_of_{name}": {"long_name": f"chance of a {name.replace('_', ' ')}", "units": "1"}
        for name in CHANCES
    }


def tabulate(
    speed: Floats,
    draws: Floats,
    salinity: Floats,
    *site: Floats,
    depth: Floats,
    charted: bool,
    frequency: Floats,
    level: float,
) -> Floats:
    """The variables of `descriptions` and then the absorption at each frequency, on a last axis.

    Args:
        speed: On `(..., depth)`, NaN on land and under the floor.
        draws: On `(..., draw, depth)`.
        salinity: Like `speed`, and NaN where it is not known.
        *site: Latitude, longitude, month and floor, on `(...)`.
        depth: The levels.
        charted: Whether the floor is from a chart, which a deeper value may overrule.
        frequency: Hz.
        level: The share of draws that an interval holds.
    """
    # A leading axis lets a lone column be indexed like a block.
    speed, draws = speed[None], draws[None]
    wet = np.isfinite(speed).any(-1)
    table = np.full((wet.size, len(descriptions(level)) + len(frequency)), np.nan, np.float32)
    salinity = np.broadcast_to(salinity, speed.shape)
    levels = levels_for(depth, DEEPEST)
    for cells in _batches(np.flatnonzero(wet), len(levels)):
        at = np.unravel_index(cells, wet.shape)
        lat, lon, month, floor = (np.broadcast_to(x, wet.shape)[at].astype(float) for x in site)
        mean = speed[at]
        if charted:
            floor = floor_under(floor, depth[neighbours(mean)[0][:, -1]])
        grid = levels[: levels.searchsorted(max(floor.max(), depth[-1]), "right") + 1]
        water = (interpolate(depth, x, grid) for x in (mean, salinity[at]))
        filled = fill(grid, *water, lat=lat, lon=lon, month=month)

        features = []
        for rows in _batches(np.arange(len(cells)), draws.shape[-2] * len(grid)):
            part = slice(rows[0], rows[-1] + 1)
            drawn = draws[tuple(index[part] for index in at)].swapaxes(0, 1)
            full = filled.carry(depth, drawn - mean[part], part)
            features.append(_summarise(channels(grid, full, floor[part]), level))
        losses = _mean_absorption(grid, filled, floor, frequency, lat=lat, lon=lon)
        table[cells] = np.column_stack([np.concatenate(features), *losses])
    return table.reshape(*wet.shape[1:], -1)


def _batches(items: np.ndarray, size: int) -> list[np.ndarray]:
    step = max(1, BATCH // size)
    return [items[start : start + step] for start in range(0, len(items), step)]


def _summarise(found: dict[str, Floats], level: float) -> Floats:
    """From features on `(draw, column)`, the table on `(column, variable)`."""
    shares = np.array([[0.5], [0.5 - level / 2], [0.5 + level / 2]])
    rows = []
    for name in FEATURES:
        ranked, count = np.sort(found[name], axis=0), np.isfinite(found[name]).sum(0)
        ends = np.take_along_axis(ranked, np.rint(shares * (count - 1)).astype(int), 0)
        rows += list(np.where(2 * count >= len(ranked), ends, np.nan))
    return np.column_stack(rows + [np.isfinite(found[name]).mean(0) for name in CHANCES.values()])


def _mean_absorption(
    depth: Floats, water: Filled, floor: Floats, frequency: Floats, *, lat: Floats, lon: Floats
) -> list[Floats]:
    if not len(frequency):
        return []
    at = {"salinity": water.salinity, "depth": depth}
    temperature = temperature_for(water.speed, lat=lat[:, None], lon=lon[:, None], **at)
    weights = np.diff(np.minimum(depth, floor[:, None])) / floor[:, None]
    losses = (absorption(frequency=hertz, temperature=temperature, **at) for hertz in frequency)
    return [(weights * (loss[:, 1:] + loss[:, :-1]) / 2).sum(-1) for loss in losses]
