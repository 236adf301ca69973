"""Sound speed on `(cast, depth)`, where most cells are empty and many casts share a place."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.conventions import Floats
from sonocline.seawater.depth import teos10_depth, teos10_pressure
from sonocline.seawater.place import Place
from sonocline.seawater.pointwise import in_blocks
from sonocline.seawater.speed import FORMULAS

BLOCK_CELLS = 1_000_000


def cast_speeds(casts: xr.Dataset, formula: str) -> xr.DataArray:
    """Sound speed at each sample.

    Pressure and the make-up of the salt cost more than the speed itself, so they are found once
    for each level and tenth of a degree. In the open sea that moves it by about 0.001 m/s at most.
    """
    evaluate, arguments = FORMULAS[formula]
    temperature, salinity = casts.temperature.to_numpy(), casts.salinity.to_numpy()
    lat, lon = casts.lat.to_numpy().round(1), casts.lon.to_numpy().round(1)
    _, first, site = np.unique(lat + 1j * lon, return_index=True, return_inverse=True)
    speed, levels = np.full(temperature.shape, np.nan, np.float32), casts.sizes["depth"]
    step = 1 + BLOCK_CELLS // levels

    def fill(start: int) -> None:
        block = slice(start, start + step)
        cell = np.flatnonzero(~np.isnan(temperature[block]))
        row = cell // levels
        spot, spots = pd.factorize(cell + (site[block][row] - row) * levels)
        cast = first[spots // levels]
        place = _place(casts, spots % levels, lat=lat[cast], lon=lon[cast])
        water = temperature[block].take(cell), salinity[block].take(cell)
        speed[block].put(cell, in_blocks(evaluate, *water, *(x[spot] for x in arguments(place))))

    with ThreadPoolExecutor() as threads:
        list(threads.map(fill, range(0, len(speed), step)))
    return casts.temperature.copy(deep=False, data=speed)


def _place(casts: xr.Dataset, level: np.ndarray, *, lat: Floats, lon: Floats) -> Place:
    if "pressure" in casts.coords:
        pressure = casts.pressure.to_numpy()[level]
        return Place(depth=teos10_depth(pressure, lat), pressure=pressure, lat=lat, lon=lon)
    depth = casts.depth.to_numpy()[level]
    return Place(depth=depth, pressure=teos10_pressure(depth, lat), lat=lat, lon=lon)
