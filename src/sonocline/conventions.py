"""The names, CF attributes and calendar of the data model."""

from typing import Any, TypeAlias, TypeVar

import numpy as np
import pandas as pd
import xarray as xr
from numpy.typing import NDArray

from sonocline.errors import InputError

Floats: TypeAlias = NDArray[np.floating[Any]]
Integers: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Labelled = TypeVar("Labelled", xr.DataArray, xr.Dataset)

EARTH_RADIUS_KM = 6371.0

ATTRIBUTES: dict[str, dict[str, str]] = {
    "time": {"standard_name": "time", "axis": "T"},
    "depth": {"standard_name": "depth", "units": "m", "positive": "down", "axis": "Z"},
    "pressure": {"standard_name": "sea_water_pressure_due_to_sea_water", "units": "dbar"},
    "lat": {"standard_name": "latitude", "units": "degrees_north"},
    "lon": {"standard_name": "longitude", "units": "degrees_east"},
    "temperature": {
        "standard_name": "sea_water_temperature",
        "long_name": "temperature",
        "units": "degree_Celsius",
    },
    "salinity": {
        "standard_name": "sea_water_practical_salinity",
        "long_name": "salinity",
        "units": "1",
    },
    "sound_speed": {
        "standard_name": "speed_of_sound_in_sea_water",
        "long_name": "sound speed",
        "units": "m s-1",
    },
}

_SPOKEN_UNITS = {"m s-1": "m/s", "degree_Celsius": "°C", "1": ""}


def with_attributes(data: xr.Dataset) -> xr.Dataset:
    """Give each variable and coordinate that has a standard name its CF attributes."""
    data = data.copy()
    for name, variable in data.variables.items():
        variable.attrs = variable.attrs | ATTRIBUTES.get(str(name), {})
    return data


def spoken_units(data: xr.DataArray) -> str:
    """The units of `data` as they are written in a sentence or on an axis."""
    units = str(data.attrs.get("units", ""))
    return _SPOKEN_UNITS.get(units, units)


def parse_month(text: object) -> pd.Timestamp:
    """The first day of the month that `text` names, year first.

    >>> parse_month("2019-3")
    Timestamp('2019-03-01 00:00:00')
    """
    month = pd.to_datetime(str(text).replace("/", "-"), format="ISO8601", errors="coerce")
    if pd.isna(month):
        raise InputError(f"{text!r} is not a month: write the year first, as in 2019-01")
    return pd.Timestamp(month.year, month.month, 1)


def month_label(time: Any) -> str:
    """A month as it is printed, such as 2019-03."""
    return str(np.asarray(time).astype("datetime64[M]"))


def month_number(time: Any) -> Integers:
    """Months since January 1970. Modulo 12 it is the calendar month, January being 0."""
    return np.asarray(time).astype("datetime64[M]").astype(np.int64)


def month_start(number: Any) -> NDArray[np.datetime64]:
    """The inverse of `month_number`."""
    return np.asarray(number).astype("datetime64[M]").astype("datetime64[ns]")


def wrap_longitude(lon: Any, west: float = -180.0) -> Any:
    """The same meridian within the 360° that start at `west`.

    >>> wrap_longitude(215.0)
    -145.0
    """
    return (lon - west) % 360 + west


def distance_km(*, lat: Any, lon: Any, to_lat: Any, to_lon: Any) -> Any:
    """Great-circle distance by the haversine formula. The arguments broadcast."""
    north, east = np.radians(to_lat - lat), np.radians(to_lon - lon)
    across = np.cos(np.radians(lat)) * np.cos(np.radians(to_lat))
    haversine = np.sin(north / 2) ** 2 + across * np.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1)))


def place_label(*, lat: float, lon: float) -> str:
    """A position as it is printed.

    >>> place_label(lat=-0.5, lon=215)
    '0.5°S 145°W'
    """
    lat, lon = round(float(lat), 3), round(wrap_longitude(float(lon)), 3)
    return f"{abs(lat):g}°{'S' if lat < 0 else 'N'} {abs(lon):g}°{'W' if lon < 0 else 'E'}"
