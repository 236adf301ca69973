"""Pick columns and levels out of a point, stations or a grid, and name places and periods."""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from sonocline.conventions import Labelled, distance_km, month_label, place_label

BOA_DEEPEST = 1950  # metres


def space(data: xr.Dataset | xr.DataArray) -> list[str]:
    """The horizontal dimensions."""
    return [dim for dim in ("lat", "lon", "station") if dim in data.dims]


def column_at(region: Labelled, *, north: float, east: float) -> Labelled:
    """The well observed column nearest to a place, given in shares of the region's extent."""
    values = region if isinstance(region, xr.DataArray) else next(iter(region.values()))
    counts = values.count([dim for dim in values.dims if dim not in space(region)])
    place = {
        name: float(region[name].min() + share * (region[name].max() - region[name].min()))
        for name, share in (("lat", north), ("lon", east))
    }
    return nearest(region, place, among=counts >= 0.5 * counts.max())


def nearest(data: Labelled, place: dict[str, float], among: xr.DataArray | bool = True) -> Labelled:
    """The column nearest to a place, out of those where `among` holds."""
    if not space(data):
        return data
    return data.isel(km_from(data, place).fillna(0).where(among).argmin(...))


def levels_like(data: xr.DataArray, depths: Sequence[float]) -> list[int]:
    """The indices of the levels nearest to a paper's depths, shrunk to fit shallower data."""
    held = np.flatnonzero(data.notnull().any([dim for dim in data.dims if dim != "depth"]))
    levels = data.depth.values[held]
    shrink = 1 if levels[-1] >= max(depths) else levels[-1] / BOA_DEEPEST
    return sorted({int(held[np.abs(levels - shrink * depth).argmin()]) for depth in depths})


def where(data: xr.Dataset | xr.DataArray) -> str:
    """A point or a region as it is printed."""
    if np.isnan(data.lat).all():
        return "an unknown place"
    corners = (
        place_label(lat=f(data.lat.values), lon=f(data.lon.values)) for f in (np.min, np.max)
    )
    return " to ".join(dict.fromkeys(corners))


def months(data: xr.Dataset | xr.DataArray) -> str:
    """A period as it is printed."""
    return " to ".join(dict.fromkeys(month_label(data.time.values[end]) for end in (0, -1)))


def km_from(data: xr.Dataset | xr.DataArray, place: dict[str, float]) -> xr.DataArray:
    """The distance of each column from a place."""
    return distance_km(**place, to_lat=data.lat, to_lon=data.lon)
