"""One cast out of whatever the user gave: a file, an array or a number."""

import numbers
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.acoustics.column import as_water, label, one_column
from sonocline.acoustics.update import SLOW, lasting
from sonocline.conventions import distance_km
from sonocline.errors import notify
from sonocline.io.reader import read_casts
from sonocline.models.history import provenance


def cast_for(
    source: Any,
    *,
    lat: float | None = None,
    lon: float | None = None,
    time: pd.Timestamp | None = None,
    reading: dict[str, Any] | None = None,
) -> xr.Dataset:
    """The cast in `source`; of several, the one that says most about this place and time.

    A number is the sound speed at the surface.
    """
    if isinstance(source, numbers.Real):
        source = xr.DataArray(
            [float(source)], {"depth": [0.0]}, attrs={"source": "the surface value"}
        )
    if not isinstance(source, xr.Dataset | xr.DataArray):
        name, source = source, read_casts(source, **(reading or {}))
        if isinstance(name, str | PathLike):  # a saved profile names the record that it came from
            source.attrs["source"] = str(name)
    casts = as_water(source)
    if casts.sound_speed.sizes.get("cast", 1) > 1:
        count, casts = casts.sizes["cast"], casts.isel(cast=_most_telling(casts, lat, lon, time))
        which = "latest" if time is None and lat is None else "nearest in time and place"
        notify(f"{label(casts)} holds {count} casts: the {which} is used")
    return one_column(casts)


def cast_distance(cast: xr.Dataset, *, lat: float, lon: float) -> float:
    """Kilometres from a place to where the cast was taken."""
    return float(distance_km(lat=lat, lon=lon, to_lat=float(cast.lat), to_lon=float(cast.lon)))


def separation(cast: xr.Dataset, *, lat: float, lon: float, time: pd.Timestamp) -> dict[str, Any]:
    """Attributes that say what the cast was, how far from the profile, and what it then weighs."""
    days = abs(time - pd.Timestamp(cast.time.values[()])) / pd.Timedelta(days=1)
    km = cast_distance(cast, lat=lat, lon=lon)
    return {key: value for key, value in provenance(cast).items() if key == "simulated"} | {
        "cast": cast.attrs.get("source", "the cast"),
        "cast_depth": float(cast.depth[-1]),
        "cast_age_days": days,
        "cast_distance_km": km,
        "cast_weight": lasting(days=days, km=km)[0],
    }


def _most_telling(
    casts: xr.Dataset, lat: float | None, lon: float | None, time: pd.Timestamp | None
) -> int:
    days = km = np.zeros(casts.sizes["cast"])
    if "time" in casts.coords:
        moment = casts.time.max().values if time is None else time.to_datetime64()
        days = np.abs(casts.time.values - moment) / np.timedelta64(1, "D")
    if lat is not None and lon is not None and "lat" in casts.coords:
        km = distance_km(lat=lat, lon=lon, to_lat=casts.lat.values, to_lon=casts.lon.values)
    apart = np.hypot(np.nan_to_num(days, nan=1e6) / SLOW[0], np.nan_to_num(km, nan=1e6) / SLOW[1])
    return int(np.where(casts.sound_speed.notnull().any("depth"), apart, np.inf).argmin())
