"""The sea floor and the coast, from ETOPO5 (5 minutes of arc, about 9 km)."""

from functools import cache
from typing import Any

import numpy as np
import xarray as xr

from sonocline.atlas.archive import ROOT_FLOOR, labelled, member
from sonocline.conventions import EARTH_RADIUS_KM, Floats

PLACES_AT_ONCE = 64  # against 100,000 points of coast


def sea_floor(*, lat: Any, lon: Any) -> xr.DataArray:
    """The depth of the sea in metres, positive down, and NaN on land.

    `lat` and `lon` are numbers, DataArrays that broadcast, or lists that span a grid.

    >>> 4100 < float(sea_floor(lat=50, lon=-145)) < 4400
    True
    """
    floor = xr.apply_ufunc(_floor, *xr.broadcast(labelled(lat, "lat"), labelled(lon, "lon")))
    floor.attrs = {"standard_name": "sea_floor_depth_below_sea_surface", "units": "m"}
    return floor.rename("sea_floor")


def distance_to_land(*, lat: Any, lon: Any) -> xr.DataArray:
    """Kilometres to the nearest land, and zero on it. The arguments are those of `sea_floor`."""
    distance = xr.apply_ufunc(_distance, *xr.broadcast(labelled(lat, "lat"), labelled(lon, "lon")))
    distance.attrs = {"long_name": "distance to land", "units": "km"}
    return distance.rename("distance_to_land")


def unit_vectors(lat: Floats, lon: Floats) -> Floats:
    """Places on the unit sphere, on a new last axis. Their dot product is a distance's cosine."""
    lat, lon = np.radians(lat), np.radians(lon)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], axis=-1)


def _floor(lat: Floats, lon: Floats) -> Floats:
    rows, columns, weights = ROOT_FLOOR.corners(lat, lon)
    depths = ROOT_FLOOR.at(rows, columns) ** 2
    in_sea = (weights * (depths > 0)).sum(axis=0) >= 0.5
    return np.where(in_sea, (weights * depths).sum(axis=0), np.nan)


def _distance(lat: Floats, lon: Floats) -> Floats:
    places = unit_vectors(lat, lon).reshape(-1, 3)
    groups = np.array_split(places, len(places) // PLACES_AT_ONCE + 1)
    cosine = np.concatenate([(group @ _coast().T).max(axis=1) for group in groups])
    distance = EARTH_RADIUS_KM * np.arccos(np.minimum(cosine, 1)).reshape(lat.shape)
    return distance * np.isfinite(_floor(lat, lon))


@cache
def _coast() -> Floats:
    rows, columns = np.divmod(member("coast").cumsum(), round(360 / ROOT_FLOOR.spacing))
    return unit_vectors(rows * ROOT_FLOOR.spacing - 90, columns * ROOT_FLOOR.spacing)
