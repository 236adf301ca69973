"""The fixed sample that SVR parameters and entropy weights are learnt from."""

import math

import numpy as np
import xarray as xr

from sonocline.conventions import Integers

LINES = 1440
# Few rows, because each is a tile to refine; few months, because each is a file to read.
MOST = {"lat": 12, "lon": 120, "draw": 4}
FEWEST_MONTHS = 4


def fixed_sample(data: xr.DataArray, whole: str) -> xr.DataArray:
    """Evenly spread lines along the dimension `whole`, in memory.

    They depend on the grid alone: not on chunks, nor on the meridian at which the grid starts.
    """
    others = [str(dim) for dim in data.dims if dim not in (whole, "time")]
    counts = {dim: min(data.sizes[dim], MOST.get(dim, LINES)) for dim in others}
    if "time" in data.dims:
        in_a_month = max(1, math.prod(data.sizes[dim] for dim in others))
        counts["time"] = min(data.sizes["time"], max(FEWEST_MONTHS, LINES // in_a_month))
    return data.isel({dim: _picks(data, dim, count) for dim, count in counts.items()}).compute()


def _picks(data: xr.DataArray, dim: str, count: int) -> Integers:
    size = data.sizes[dim]
    picks = ((np.arange(count) + 0.5) * size / max(count, 1)).astype(int)
    if dim == "time" and size >= 12 * count:
        picks += (3 * np.arange(count) - picks + 6) % 12 - 6  # the seasons in turn
    if dim == "lon" and dim in data.coords:
        return np.argsort(data[dim].values % 360)[picks]
    return picks
