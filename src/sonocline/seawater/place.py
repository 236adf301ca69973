"""Where water is, and what TEOS-10 needs to know of the place: its pressure and its salt."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial
from math import prod
from typing import Any

import gsw
import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.seawater.depth import teos10_depth, teos10_pressure
from sonocline.seawater.pointwise import Values, pointwise

STANDARD_SALINITY = 35.0
SOUTHERN_LIMIT = -86.0  # of TEOS-10's table of the salt's composition
MOST_CELLS_KEPT = 4_000_000  # a global 1° grid of 58 levels, 27 MB


@dataclass(frozen=True)
class Place:
    """Arrays that broadcast with the water's own. NaN marks an unknown position."""

    depth: Floats
    pressure: Floats
    lat: Floats
    lon: Floats

    def salinity_line(self) -> tuple[Floats, Floats]:
        """The `offset` and `slope` in: Absolute Salinity = offset + slope × practical salinity.

        Looking a place up costs twice as much as sound speed itself. The line is exact, so it is
        found once for each cell, and remembered for the next month on the same grid.
        """
        arrays = (self.pressure, self.lat, self.lon)
        if prod(np.broadcast_shapes(*map(np.shape, arrays))) > MOST_CELLS_KEPT:
            return _line(*arrays)
        return _kept_line(*((np.asarray(a, float).tobytes(), np.shape(a)) for a in arrays))


def at_place(formula: Callable[..., Floats], attrs: dict[str, str], **inputs: Values) -> Values:
    """Like `pointwise`, but `depth`, `pressure`, `lat` and `lon` reach `formula` as one `Place`.

    Any of them that is None is taken from the coordinates of the first input that has any.
    """
    coords: Any = next((value.coords for value in inputs.values() if hasattr(value, "coords")), {})
    if inputs["depth"] is not None and inputs["pressure"] is not None:
        raise InputError("both depth and pressure were given: give one")
    if inputs["depth"] is None and inputs["pressure"] is None:
        vertical = "pressure" if "pressure" in coords else "depth"
        if vertical not in coords:
            raise InputError("the water has no depth: give depth= in m or pressure= in dbar")
        inputs[vertical] = coords[vertical]
    for name in ("lat", "lon"):
        if inputs[name] is None:
            inputs[name] = coords.get(name, np.nan)
    return pointwise(partial(_placed, formula), attrs, **inputs)


def _placed(formula: Callable[..., Floats], lat: Floats, lon: Floats, **water: Floats) -> Floats:
    if "depth" in water:
        depth = water.pop("depth")
        pressure = teos10_pressure(depth, lat)
    else:
        pressure = water.pop("pressure")
        depth = teos10_depth(pressure, lat)
    return formula(Place(depth=depth, pressure=pressure, lat=lat, lon=lon), **water)


def _line(pressure: Floats, lat: Floats, lon: Floats) -> tuple[Floats, Floats]:
    lat = np.maximum(lat, SOUTHERN_LIMIT)
    offset = np.nan_to_num(gsw.SA_from_SP(0.0, 0.0, lon, lat))  # zero but in the Baltic
    standard = gsw.SA_from_SP(STANDARD_SALINITY, pressure, lon, lat)
    standard = np.nan_to_num(standard, nan=gsw.SR_from_SP(STANDARD_SALINITY))
    return offset, (standard - offset) / STANDARD_SALINITY


@lru_cache(maxsize=8)
def _kept_line(*arrays: tuple[bytes, tuple[int, ...]]) -> tuple[Floats, Floats]:
    return _line(*(np.frombuffer(data).reshape(shape) for data, shape in arrays))
