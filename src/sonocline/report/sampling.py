"""Cut a result down to what a page can show, and compute a lazy one in a single pass."""

from collections.abc import Hashable, Sequence
from math import prod

import numpy as np
import xarray as xr

from sonocline.conventions import Integers, Labelled
from sonocline.io.computing import compute, is_lazy

MOST_STEPS = 480
# A map may have this many cells in all its months, which take about half a megabyte of the page.
# A month of it has from 15,000 to 120,000, before months are left out.
MOST_CELLS_IN_ALL_STEPS, CELLS = 250_000, (15_000, 120_000)
# A station is a shape of its own in the page, and takes as much room as this many cells.
STATION_CELLS, MOST_STATIONS = 80, 200


def places(data: xr.DataArray) -> list[Hashable]:
    """The dimensions that tell one water column from another."""
    others = ("time", "depth", "model", "lead", "layer", "frequency")
    return [dim for dim in data.dims if dim not in others]


def is_grid(data: xr.DataArray | xr.Dataset) -> bool:
    """Whether there are cells side by side in both latitude and longitude."""
    return min(data.sizes.get(dim, 0) for dim in ("lat", "lon")) > 1


def is_located(data: xr.DataArray | xr.Dataset) -> bool:
    """Whether every column has a position."""
    return all(name in data.coords and data[name].notnull().all() for name in ("lat", "lon"))


def thinned(data: Labelled, dims: Sequence[Hashable], most: int) -> Labelled:
    """Every n-th index along `dims`, about the middle one, so that about `most` columns are left.

    >>> thinned(xr.DataArray(range(9), dims="x"), ["x"], 3).values.tolist()
    [1, 4, 7]
    """
    sizes = np.array([data.sizes[dim] for dim in dims], int)
    strides, longest = np.ones_like(sizes), np.maximum(sizes // 2, 1)  # a grid stays a grid
    while np.ceil(sizes / strides).prod() > most and (strides < longest).any():
        strides = np.minimum(strides + 1, longest)
    firsts = sizes // 2 % strides
    return data.isel(
        {dim: slice(i, None, n) for dim, i, n in zip(dims, firsts, strides, strict=True)}
    )


def for_maps(data: Labelled, dims: Sequence[Hashable]) -> Labelled:
    """As many cells, or stations, as a map has room for."""
    steps = data.sizes.get("time", data.sizes.get("lead", 1))
    cells = int(np.clip(MOST_CELLS_IN_ALL_STEPS // steps, *CELLS))
    return thinned(data, dims, cells if is_grid(data) else MOST_STATIONS)


def steps_for(count: int, field: xr.DataArray) -> Integers:
    """Which of `count` months to show of a thinned `field`: all, or some from first to last."""
    cells = prod(field.sizes[dim] for dim in places(field))
    room = MOST_CELLS_IN_ALL_STEPS // (cells if is_grid(field) else cells * STATION_CELLS)
    return np.linspace(0, count - 1, min(count, room, MOST_STEPS)).round().astype(int)


def computed(**parts: xr.Dataset) -> list[xr.Dataset]:
    """The parts in memory. Lazy work that they share is done once."""
    if not any(map(is_lazy, parts.values())):
        return list(parts.values())
    tree = compute(xr.DataTree.from_dict(parts), "Computing the report")
    return [tree[name].to_dataset() for name in parts]


def caveats(whole: xr.DataArray, shown: xr.DataArray) -> list[str]:
    """What the reader must be told if the maps leave columns or months out."""
    ours, all_of = (prod(data.sizes[dim] for dim in places(data)) for data in (shown, whole))
    months, all_months = (data.sizes.get("time", 1) for data in (shown, whole))
    parts = [f"{ours:,} of the {all_of:,} columns"] * (ours < all_of)
    parts += [f"{months} of the {all_months} months"] * (months < all_months)
    figures = "maps" if is_grid(shown) else "figures"
    evenly = "evenly spread. Write the result as .nc to have all of it."
    return [f"The {figures} show {' and '.join(parts)}, {evenly}"] if parts else []
