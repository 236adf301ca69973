"""Any array with a `depth`, made into one water column; and arithmetic along its depth."""

import re
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import ArrayLike

from sonocline.atlas.floor import sea_floor
from sonocline.conventions import Floats, Integers
from sonocline.errors import InputError
from sonocline.seawater.depth import depth_from_pressure

DEEPEST = 12000.0
# A profile that goes this far down, and under the charted floor, was extended to suit a sounder.
MADE_UP = 5500.0
DRAWS = "sound_speed_draws"
# Wide of any natural water, and narrow enough to catch feet a second or the wrong variable.
PLAUSIBLE_SPEEDS = (1300.0, 1900.0)


def as_water(data: xr.DataArray | xr.Dataset) -> xr.Dataset:
    """A Dataset with `sound_speed` along an increasing `depth`, and whatever came with it."""
    if isinstance(data, xr.DataArray):
        name = data.name if data.name in ("temperature", "salinity") else "sound_speed"
        data = data.to_dataset(name=name).assign_attrs(data.attrs)
    if "sound_speed" not in data or "depth" not in data.sound_speed.indexes:
        raise InputError(
            f"{label(data)} has no sound speed along a depth coordinate: "
            "pass a profile, a cast, or a forecast of sound_speed"
        )
    return data if data.indexes["depth"].is_monotonic_increasing else data.sortby("depth")


def one_column(data: xr.DataArray | xr.Dataset) -> xr.Dataset:
    """The single profile in `data`, at its true depths and without empty rows."""
    water = as_water(data)
    others = {dim: size for dim, size in water.sound_speed.sizes.items() if dim != "depth"}
    for dim, size in others.items():
        if size != 1:
            raise InputError(
                f"{label(water)} holds {size} profiles along {dim!r} where one is needed: "
                f"use `sonocline profile`, or pick one with .isel({dim}=0)"
            )
    water = water.isel(dict.fromkeys(others, 0)).compute()
    speed = water.sound_speed.values
    water = true_depths(water.isel(depth=np.isfinite(speed) & (water.depth.values >= 0)))
    if not water.sizes["depth"]:
        raise InputError(f"{label(water)} has no values here: choose a place and month with data")
    if np.nanmin(speed) < PLAUSIBLE_SPEEDS[0] or np.nanmax(speed) > PLAUSIBLE_SPEEDS[1]:
        raise InputError(
            f"{label(water)} runs from {np.nanmin(speed):g} to {np.nanmax(speed):g}, "
            "which is not the sound speed of water: give it in m/s"
        )
    return water.drop_duplicates("depth")


def true_depths(water: xr.Dataset) -> xr.Dataset:
    """Replace nominal levels by a cast's own depths, or those of the pressures at its latitude."""
    if "measured_depth" in water.coords:
        depth = water.measured_depth.fillna(water.depth).values.astype(float)
    elif "pressure" in water.coords and "lat" in water.coords:
        depth = depth_from_pressure(water.pressure.values, lat=float(water.lat.values.mean()))
    else:
        return water
    water = water.drop_vars(["pressure", "measured_depth"], errors="ignore")
    return water.assign_coords(depth=("depth", depth, water.depth.attrs))


def with_place(
    water: xr.Dataset, *, lat: float | None, lon: float | None, date: object
) -> xr.Dataset:
    """`water` with whichever of these are given in the place of its own."""
    if lat is not None and lon is not None:
        check_position(lat=lat, lon=lon)
    given = {"lat": lat, "lon": lon, "time": None if date is None else parse_date(date)}
    return water.assign_coords({name: value for name, value in given.items() if value is not None})


def check_position(*, lat: float, lon: float) -> None:
    """Refuse anything but one point on the globe."""
    if np.ndim(lat) or np.ndim(lon):
        raise InputError(f"a profile is for one point, not lat {lat}, lon {lon}: give two numbers")
    if not (-90 <= lat <= 90 and -360 <= lon <= 360):
        raise InputError(
            f"lat {lat:g}, lon {lon:g} is not on the globe: give degrees north and east, "
            "latitude first"
        )


def parse_date(text: object) -> pd.Timestamp:
    """A moment in UTC, written year first. A month stands for its 15th.

    >>> parse_date("2024/3"), parse_date("2024-03-02T06:00+02:00")
    (Timestamp('2024-03-15 00:00:00'), Timestamp('2024-03-02 04:00:00'))
    """
    written = re.sub(r"^(\d{4})[/.](\d+)[/.]?", r"\1-\2-", str(text).strip()).rstrip("-")
    written += "-15" if re.fullmatch(r"\d{4}-\d\d?", written) else ""
    time = pd.to_datetime(written, format="ISO8601", errors="coerce", utc=True)
    if pd.isna(time) or len(written) < 8 or not 1800 <= time.year <= 2200:
        raise InputError(f"{text!r} is not a date: write the year first, as in 2027-03-15")
    return time.tz_localize(None)


def label(water: xr.Dataset) -> str:
    """What to call `water` in a message."""
    return str(water.attrs.get("source", "the profile"))


def scalar(water: xr.Dataset, name: str) -> float:
    """A single number that `water` carries, such as `lat`, or NaN if it has none."""
    return float(water[name]) if name in water.variables else np.nan


def salinity_of(water: xr.Dataset) -> xr.DataArray:
    """The salinity of `water`, or NaN along `depth` if it has none."""
    return water.get("salinity", xr.full_like(water.depth, np.nan, float))


def checked_bottom(bottom: float) -> float:
    """`bottom`, if it is the depth of some sea."""
    if not 0 < bottom <= DEEPEST:
        raise InputError(
            f"the bottom cannot be at {bottom:g} m: give metres, positive down, up to {DEEPEST:g}"
        )
    return float(bottom)


def bottom_of(column: xr.Dataset, bottom: float | None = None) -> float:
    """`bottom` if given, else the column's own, else ETOPO's unless the column goes deeper."""
    if bottom is not None:
        return checked_bottom(bottom)
    if "bottom" in column.variables:
        return float(column.bottom)
    lat, lon = scalar(column, "lat"), scalar(column, "lon")
    floor = np.nan if np.isnan(lat + lon) else float(sea_floor(lat=lat, lon=lon))
    return checked_bottom(floor_under(floor, column.depth.values[-1]))


def floor_under(charted: Any, last: Any) -> Any:
    """The charted floor, unless there is none or a profile's `last` row shows deeper water.

    >>> floor_under(np.array([np.nan, 20, 4000, 4000]), np.array([8, 35, 1975, 12000]))
    array([   8.,   35., 4000., 4000.])
    """
    return np.where(np.isnan(charted) | ((last > charted) & (last < MADE_UP)), last, charted)


def interpolate(depth: Floats, values: Floats, levels: ArrayLike) -> Floats:
    """Interpolate the last axis linearly to `levels`. Beyond the ends the result is NaN.

    >>> interpolate(np.array([0.0, 10.0]), np.array([1.0, 3.0]), [5, 10, 15])
    array([ 2.,  3., nan])
    """
    place = np.interp(np.asarray(levels, float), depth, np.arange(len(depth)), np.nan, np.nan)
    known = np.nan_to_num(place)
    above, below = np.floor(known).astype(int), np.ceil(known).astype(int)
    share = (place - above).astype(np.result_type(values, np.float32))
    return values[..., above] + share * (values[..., below] - values[..., above])


def neighbours(values: Floats) -> tuple[Integers, Integers]:
    """For each row of the last axis, the nearest rows above and below it that have a value.

    A row with a value is its own neighbour. Beyond an end, both are that end.
    """
    size = values.shape[-1]
    rows, known = np.arange(size), np.isfinite(values)
    above = np.maximum.accumulate(np.where(known, rows, -1), axis=-1)
    below = np.minimum.accumulate(np.where(known, rows, size)[..., ::-1], axis=-1)[..., ::-1]
    above = np.where(above < 0, below, above).clip(max=size - 1)
    return above, np.where(below == size, above, below)


def bridge(depth: Floats, values: Floats) -> Floats:
    """Fill the gaps between values along the last axis linearly, and leave the ends empty.

    >>> bridge(np.arange(4.0), np.array([1.0, np.nan, 2.0, np.nan]))
    array([1. , 1.5, 2. , nan])
    """
    above, below = neighbours(values)
    upper, lower = (np.take_along_axis(values, rows, -1) for rows in (above, below))
    gap = above < below
    share = (depth - depth[above]) / np.where(gap, depth[below] - depth[above], 1)
    return np.where(gap, upper + share * (lower - upper), values).astype(values.dtype)
