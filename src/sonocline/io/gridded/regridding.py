"""Bring a second grid onto the chosen cells.

IAP's salinity lies half a cell from its temperature, and HYCOM's runs differ in how they count
longitude.
"""

from collections.abc import Callable

import numpy as np

from sonocline.conventions import Floats, Integers, wrap_longitude
from sonocline.io.gridded.cells import SLACK, Cells
from sonocline.io.gridded.grid import Grid


def same_cells(grid: Grid, cells: Cells) -> bool:
    """Whether `grid` has a centre at each of `cells`, whatever its order and convention."""
    if "grid" not in (grid.layout, cells.grid.layout):
        pairs = [(getattr(grid, a), getattr(cells.grid, a)) for a in ("depth", "lat", "lon")]
        return all(
            a.shape == b.shape and bool((abs(wrap_longitude(a - b)) < 10 * SLACK).all())
            for a, b in pairs
        )
    if grid.layout != "grid":
        return False
    return all((share == 0).all() for _, _, share in _neighbours(grid, cells))


def regridded(read: Callable[..., Floats], grid: Grid, cells: Cells) -> Floats:
    """Interpolate linearly. `read(levels, rows, columns)` gives `grid`'s, after a time axis."""
    neighbours = _neighbours(grid, cells)
    needed = [np.union1d(before, after) for before, after, _ in neighbours]
    values = read(*needed)
    for axis, (indices, (before, after, share)) in enumerate(
        zip(needed, neighbours, strict=True), 1
    ):
        a, b = (values.take(np.searchsorted(indices, side), axis) for side in (before, after))
        weight = share.astype(np.float32).reshape(-1, *[1] * (3 - axis))
        # Beside land, the one wet neighbour serves.
        values = np.where(np.isnan(a), b, np.where(np.isnan(b), a, a + (b - a) * weight))
        values = np.where(np.isnan(weight), np.float32(np.nan), values)
    return values


def _neighbours(grid: Grid, cells: Cells) -> list[tuple[Integers, Integers, Floats]]:
    """For levels, rows and columns: the indices on either side, and the share of the second.

    The share is NaN beyond the edge of `grid`.
    """
    lon = wrap_longitude(grid.lon[0], cells.lon.min() - 360)
    around = np.concatenate([lon, lon + 360, lon + 720])
    depth, lat, (before, after, share) = (
        _between(grid.depth, cells.grid.depth[cells.levels], np.inf),
        _between(grid.lat[:, 0], cells.lat, 5),
        _between(around, cells.lon, 5),
    )
    return [depth, lat, (before % lon.size, after % lon.size, share)]


def _between(have: Floats, want: Floats, widest: float) -> tuple[Integers, Integers, Floats]:
    order = np.argsort(have)
    have = have[order]
    before = np.searchsorted(have, want + 10 * SLACK).clip(1) - 1
    exact = abs(have[before] - want) <= 10 * SLACK
    after = np.where(exact, before, np.minimum(before + 1, have.size - 1))
    width = have[after] - have[before]
    inside = (have[before] < want) & (want < have[after]) & (width <= widest)
    share = np.where(inside, (want - have[before]) / np.where(inside, width, 1), np.nan)
    return order[before], order[after], np.where(exact, 0, share)
