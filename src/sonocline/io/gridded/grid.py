"""Where a file's values lie."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.gridded.axes import coordinate
from sonocline.io.gridded.containers import Array, Container
from sonocline.io.units import measures, to_standard
from sonocline.seawater.depth import MID_LATITUDE, teos10_depth

Layout: TypeAlias = Literal["point", "stations", "grid", "curvilinear"]

DEEPEST = 12_100  # metres: sonar profiles are padded to 12,000


@dataclass(frozen=True, eq=False)
class Grid:
    """Levels and places, in the file's order.

    Every layout is held as rows and columns, so that `lat` and `lon` broadcast: a regular grid has
    a column of latitudes and a row of longitudes, and stations are a single row.
    """

    layout: Layout
    depth: Floats
    pressure: Floats | None
    lat: Floats
    lon: Floats
    stations: tuple[str, ...] = ()

    def key(self) -> tuple[object, ...]:
        """Equal for equal grids."""
        return self.layout, self.lat.shape, *(a.tobytes() for a in (self.depth, self.lat, self.lon))


def read_grid(
    file: Container, axes: Mapping[str, str], level_units: str
) -> tuple[Grid, dict[str, str]]:
    """The grid that `axes` span, and which of "depth", "row" and "column" each dimension is."""
    vertical = file.arrays[axes["depth"]]
    if len(vertical.dims) > 1:
        raise InputError(
            f"{file.path}: its levels vary by place: interpolate to fixed depths first"
        )
    depth, pressure = _levels(file, axes["depth"], level_units)
    roles = dict.fromkeys(vertical.dims, "depth")
    if "lat" not in axes or "lon" not in axes:
        nowhere = np.full((1, 1), np.nan)
        return Grid("point", depth, pressure, nowhere, nowhere), roles

    lat, lon = coordinate(file, axes["lat"]), coordinate(file, axes["lon"])
    north, east = file.arrays[axes["lat"]].dims, file.arrays[axes["lon"]].dims
    if not (lat.size and lon.size) or (abs(lat) > 90.001).any() or (abs(lon) > 720).any():
        raise InputError(f"{file.path}: {axes['lat']!r} and {axes['lon']!r} are not in degrees")
    names: tuple[str, ...] = ()
    layout: Layout
    if lat.ndim == lon.ndim == 2:
        layout, lon = "curvilinear", lon if north == east else lon.T
        if (lat == lat[:1]).all() and (lon == lon[:, :1]).all():
            north, lat, lon = north[::-1], lat.T, lon.T
        if (lat == lat[:, :1]).all() and (lon == lon[:1]).all():  # a mesh of a regular grid
            layout, lat, lon = "grid", lat[:, :1], lon[:1]
        roles |= dict(zip(north, ("row", "column"), strict=True))
    elif lat.size == lon.size == 1 and "station" not in north:
        layout, lat, lon = "point", lat.reshape(1, 1), lon.reshape(1, 1)
    elif north == east or east == ("station",) or north == ("station",):
        layout, (dim,) = "stations", north or east
        lat, lon = np.broadcast_arrays(lat.reshape(1, -1), lon.reshape(1, -1))
        names = _station_names(file, dim)
        roles[dim] = "column"
    else:
        layout, lat, lon = "grid", lat.reshape(-1, 1), lon.reshape(1, -1)
        roles |= dict.fromkeys(north, "row") | dict.fromkeys(east, "column")
    if layout == "grid" and not (np.isfinite(lat).all() and np.isfinite(lon).all()):
        raise InputError(f"{file.path}: its latitudes or longitudes have missing values")
    return Grid(layout, depth, pressure, lat, lon, names), roles


def _levels(file: Container, name: str, units: str) -> tuple[Floats, Floats | None]:
    """The depth of each level, and its pressure if the file is on pressure levels."""
    levels = coordinate(file, name).ravel()
    if (levels <= 0).all():  # heights
        levels = abs(levels)
    where = f"{file.path}: {name!r}"
    pressure = None
    if measures(units, "pressure"):
        pressure = to_standard(levels, "pressure", units, where=where)[0]
        depth = teos10_depth(np.maximum(pressure, 0), np.array(MID_LATITUDE))
    else:
        depth = to_standard(levels, "depth", units, where=where)[0]
        beside = file.arrays.get("pressure")  # as this library writes pressure levels
        if beside and beside.dims == file.arrays[name].dims and beside.text("units") == "dbar":
            pressure = coordinate(file, "pressure").ravel()
    if not depth.size or not ((depth >= 0) & (depth <= DEEPEST)).all():
        raise InputError(f"{where} is not between 0 and {DEEPEST:,} m: check its units")
    if np.unique(depth).size < depth.size:
        raise InputError(f"{where} holds the same level twice: drop one")
    return depth, pressure


def _station_names(file: Container, dim: str) -> tuple[str, ...]:
    def labels(name: str, array: Array) -> bool:
        return array.dims[:1] == (dim,) and (name == dim or array.text("cf_role").endswith("_id"))

    for name, array in file.arrays.items():
        if labels(name, array):
            values = array.values()
            if values.ndim == 2:  # NetCDF-3 spells text out in characters
                values = np.array([b"".join(row) for row in values])
            if values.dtype.kind == "S":
                values = np.char.decode(values, "utf-8", "replace")
            return tuple(values.tolist())
    return ()
