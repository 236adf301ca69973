"""The atlas file: global fields in compressed bands of latitude, so that a point reads little.

It is a NumPy archive, written by `scripts/build_atlas.py`. Each band holds whole numbers on
(..., lat, lon), as differences from west to east, which compress to half the size.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.seawater.pointwise import check_possible

PATH = Path(__file__).with_name("atlas.npz")
BAND_DEGREES = 6

DEPTHS = np.r_[0.0, 10, 20, 30, 50, 75, 100, 150, 200, 300, 400:1201:200, 1500, 2000:5001:1000]


@dataclass(frozen=True)
class Field:
    """A field on a regular global grid."""

    name: str
    spacing: float
    """Degrees between rows, and between columns."""
    origin: float = 0.5
    """The first column's longitude, and the first row's distance from the South Pole."""
    unit: float = 1.0
    """What one count of the stored whole numbers stands for."""

    @property
    def band_rows(self) -> int:
        """The number of rows that are stored together."""
        return round(BAND_DEGREES / self.spacing)

    def corners(self, lat: Floats, lon: Floats) -> tuple[Integers, Integers, Floats]:
        """Rows, columns and bilinear weights, on a first axis of four nodes around each place."""
        y, x = (lat + 90 - self.origin) / self.spacing, (lon - self.origin) / self.spacing
        row, column = np.floor(np.nan_to_num([y, x])).astype(int)
        north, east = y - row, x - column
        rows = np.stack([row, row, row + 1, row + 1]).clip(0, round(180 / self.spacing) - 1)
        columns = np.stack([column, column + 1] * 2) % round(360 / self.spacing)
        weights = [a * b for a in (1 - north, north) for b in (1 - east, east)]
        return rows, columns, np.stack(weights)

    def at(self, rows: Integers, columns: Integers) -> Floats:
        """The values at these nodes, with the field's other axes last."""
        bands, rows = np.divmod(rows, self.band_rows)
        needed = np.flatnonzero(np.bincount(bands.ravel(), minlength=1))
        values = np.empty(rows.shape + _band(self.name, bands.max(initial=0)).shape[2:], np.float32)
        for band in needed:
            here = bands == band
            values[here] = _band(self.name, band)[rows[here], columns[here]]
        return values * self.unit


TEMPERATURE = Field("temperature", 1, unit=0.01)
SALINITY = Field("salinity", 1, unit=0.01)
MEASURED = Field("measured", 1)  # 0 where a column is a copy of the nearest one in the sea
SEASONS = Field("seasons", 2, unit=0.05)  # each month's temperature less the year's
ROOT_FLOOR = Field("root_floor", 1 / 12, origin=0, unit=0.41)  # √depth: finest on the shelves


def member(name: str) -> Integers:
    """One array of the archive."""
    with np.load(PATH) as archive:
        return archive[name]


def labelled(values: Any, name: str) -> xr.DataArray:
    """A number, a DataArray, or a list that becomes the axis `name`."""
    if not isinstance(values, xr.DataArray):
        values = np.asarray(values, float)
        values = xr.DataArray(values, {name: values}, [name] if values.ndim else [])
    if name != "month":
        check_possible(name, values.to_numpy().astype(float))
    return values


@cache  # all bands together are 20 MB
def _band(name: str, band: int) -> Integers:
    steps = member(f"{name}/{band}")
    return np.moveaxis(steps.cumsum(-1, dtype=steps.dtype), (-2, -1), (0, 1)).copy()
