"""Run a compiled search down every column of an array, in memory or chunk by chunk."""

import math
from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
import xarray as xr

from sonocline.conventions import Floats

# Takes values on (depth, column) and their depths, and returns values on (..., column).
Search: TypeAlias = Callable[[Floats, Floats], Floats]


def over_columns(search: Search, data: xr.DataArray, sizes: Mapping[str, int]) -> xr.DataArray:
    """`data` with the dimensions `sizes`, which `search` returns, in place of depth."""
    if data.chunks and len(data.chunksizes["depth"]) > 1:
        data = data.chunk(dict.fromkeys(data.dims, "auto") | {"depth": -1})
    data = data.transpose("depth", ...)
    if data.chunks:
        # `apply_ufunc` would copy each chunk to put depth last, which takes as long as the search.
        chunks = ((math.prod(sizes.values()),), *data.chunks[1:])
        meta = np.empty((0,) * data.ndim, np.float32)
        found = data.data.map_blocks(
            search_block, data.depth.values, search, chunks=chunks, meta=meta
        )
    else:
        found = search_block(data.values, data.depth.values, search)
    found = found.reshape((*sizes.values(), *data.shape[1:]))
    coords = data.isel(depth=0, drop=True).coords
    return xr.DataArray(found, coords, (*sizes, *data.dims[1:])).transpose(..., *sizes)


def search_block(block: Floats, depth: Floats, search: Search) -> Floats:
    """What `search` finds in values on (depth, ...), flattened into the place of depth."""
    # One type and layout for every caller, since each other one would be compiled anew.
    columns = np.require(block, np.float32, ["C", "W"]).reshape(len(block), -1)
    found = search(columns, depth.astype(np.float64))
    return found.reshape(math.prod(found.shape[:-1]), *block.shape[1:])
