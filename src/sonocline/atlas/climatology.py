"""The Levitus climatology at any place, depth and time of year."""

from typing import Any

import gsw
import numpy as np
import xarray as xr

from sonocline.atlas.archive import (
    DEPTHS,
    MEASURED,
    SALINITY,
    SEASONS,
    TEMPERATURE,
    Field,
    labelled,
)
from sonocline.conventions import Floats, Mask, with_attributes, wrap_longitude

SOURCE = "Levitus climatology (NOAA)"
# Levitus leaves these seas out. The atlas has one nominal profile for each box of lat and lon.
NOMINAL_SEAS = {"Black Sea": ((41, 48), (27, 42)), "Caspian": ((36, 48), (46, 55))}
# A node on land holds a copy of the nearest sea, which may lie across an isthmus. It counts only
# where there is nothing better.
LAND_WEIGHT = 1e-3


def climatology(*, lat: Any, lon: Any, depth: Any = None, month: Any = None) -> xr.Dataset:
    """In-situ temperature and practical salinity from the bundled atlas.

    Each argument is a number, a DataArray, or a list that becomes an axis. No value is NaN, so
    that coasts and slopes are served: land has the water of the nearest sea, and a column goes on
    below its floor with the deep water of its own basin. `sea_floor` says where the sea is.

    Args:
        lat: Degrees north.
        lon: Degrees east, in either convention.
        depth: Metres; by default the atlas' 20 levels. Below 5000 m, water warms by compression.
        month: 1 to 12, each standing for the middle of its month, so that 1.5 is the first of
            February. By default the annual mean. Salinity has no seasons.

    >>> water = climatology(lat=50, lon=-145, depth=0, month=[2, 8])
    >>> water.temperature.round().values
    array([ 5., 13.], dtype=float32)
    """
    lat, lon = xr.broadcast(labelled(lat, "lat"), labelled(lon, "lon"))
    depth = labelled(DEPTHS if depth is None else depth, "depth")
    temperature, salinity = _columns(TEMPERATURE, lat, lon), _columns(SALINITY, lat, lon)
    if month is not None:
        month = labelled(month, "month")
        temperature = _in_month(temperature, lat, lon, month)
    temperature, salinity = _at_depth(temperature, depth), _at_depth(salinity, depth)
    if depth.max() > DEPTHS[-1]:
        temperature = temperature + xr.apply_ufunc(_compression, temperature, salinity, depth)
    temperature = np.maximum(temperature, freezing_point(salinity, depth))
    water = xr.Dataset({"temperature": temperature, "salinity": salinity}).astype(np.float32)
    for name in water:
        water[name].attrs = {}
    order = dict.fromkeys([*getattr(month, "dims", ()), *depth.dims, *lat.dims])
    source = SOURCE + nominal_caveat(lat=lat, lon=lon)
    return with_attributes(water.transpose(*order)).assign_attrs(source=source)


def nominal_caveat(*, lat: Any, lon: Any) -> str:
    """What must follow the name of Levitus, if any of these places gets a nominal profile.

    >>> nominal_caveat(lat=43, lon=34), nominal_caveat(lat=43, lon=5)
    (', but in the Black Sea a nominal profile that is not based on data', '')
    """
    lat, lon = np.broadcast_arrays(lat, wrap_longitude(np.asarray(lon)))
    seas = []
    for name, ((south, north), (west, east)) in NOMINAL_SEAS.items():
        near = (south - 1 < lat) & (lat < north + 1) & (west - 1 < lon) & (lon < east + 1)
        if near.any() and not _measured(lat[near], lon[near]).all():
            seas.append(f"the {name}")
    where = " and ".join(seas)
    return f", but in {where} a nominal profile that is not based on data" if seas else ""


def covered(*, lat: Any, lon: Any) -> xr.DataArray:
    """Whether Levitus has a cell of its own next to the place.

    It has none inland, in small bays, or in the Black Sea and the Caspian. For those two,
    `climatology` gives one nominal profile each.

    >>> covered(lat=43, lon=[5, 34]).values
    array([ True, False])
    """
    lat, lon = xr.broadcast(labelled(lat, "lat"), labelled(lon, "lon"))
    near = _measured(lat.to_numpy(), lon.to_numpy())
    return xr.DataArray(near, lat.coords, lat.dims, name="covered")


def freezing_point(salinity: Any, depth: Any) -> Any:
    """In °C, by a plane that is within 0.1 of TEOS-10 wherever water is near to freezing."""
    return -0.0555 * salinity - 7.6e-4 * depth


def _measured(lat: Floats, lon: Floats) -> Mask:
    rows, columns, weights = MEASURED.corners(lat, lon)
    return (weights * MEASURED.at(rows, columns)).sum(axis=0) > 0


def _columns(field: Field, lat: xr.DataArray, lon: xr.DataArray) -> xr.DataArray:
    rows, columns, weights = field.corners(lat.to_numpy(), lon.to_numpy())
    weights = weights * np.maximum(MEASURED.at(rows, columns), LAND_WEIGHT)
    values = np.einsum("c...,c...z->...z", weights / weights.sum(axis=0), field.at(rows, columns))
    return xr.DataArray(values.astype(np.float32), lat.coords, (*lat.dims, "level"))


def _in_month(
    annual: xr.DataArray, lat: xr.DataArray, lon: xr.DataArray, month: xr.DataArray
) -> xr.DataArray:
    """Add the month's departure from the year's mean, which fades to nothing at 1000 m."""
    rows, columns, weights = SEASONS.corners(lat.to_numpy(), lon.to_numpy())
    seasons = np.einsum("c...,c...mz->...mz", weights.astype(np.float32), SEASONS.at(rows, columns))
    deeper = [(0, 0)] * (seasons.ndim - 1) + [(0, len(DEPTHS) - seasons.shape[-1])]
    apart = abs((month - xr.DataArray(np.arange(1, 13), dims="season") + 6) % 12 - 6)
    shares = (1 - apart).clip(min=0).astype(np.float32)
    anomalies = xr.DataArray(np.pad(seasons, deeper), lat.coords, (*lat.dims, "season", "level"))
    return annual + xr.dot(shares, anomalies, dim="season")


def _at_depth(columns: xr.DataArray, depth: xr.DataArray) -> xr.DataArray:
    return xr.apply_ufunc(_monotone_cubic, columns, depth, input_core_dims=[["level"], []])


def _monotone_cubic(columns: Floats, depth: Floats) -> Floats:
    """Fritsch and Butland's interpolation: straight lines would put the channel axis on a level.

    scipy has it, but takes longer to import than a whole profile takes to make, and cannot give
    each column depths of its own.
    """
    gaps = np.diff(DEPTHS).astype(np.float32)
    chords = np.diff(columns) / gaps
    upper, lower = chords[..., :-1], chords[..., 1:]
    near, far = 2 * gaps[1:] + gaps[:-1], gaps[1:] + 2 * gaps[:-1]
    slopes = np.zeros_like(columns)  # level at both ends, and at each extreme
    product = (near + far) * upper * lower
    np.divide(product, near * lower + far * upper, out=slopes[..., 1:-1], where=product > 0)

    level = (np.searchsorted(DEPTHS, depth) - 1).clip(0, len(gaps) - 1)
    x = np.minimum((depth - DEPTHS[level]) / gaps[level], 1).astype(np.float32)
    index = np.arange(0, columns.size, len(DEPTHS)).reshape(columns.shape[:-1]) + level
    top, bottom = columns.take(index), columns.take(index + 1)
    bend = gaps[level] * x * (1 - x) * ((1 - x) * slopes.take(index) - x * slopes.take(index + 1))
    return top + (bottom - top) * x**2 * (3 - 2 * x) + bend


def _compression(temperature: Floats, salinity: Floats, depth: Floats) -> Floats:
    """The warming of water that sinks from the last level. Here a metre is about 1.03 dbar."""
    last, deeper = 1.03 * DEPTHS[-1], 1.03 * np.maximum(depth, DEPTHS[-1])
    return gsw.pt_from_t(gsw.SR_from_SP(salinity), temperature, last, deeper) - temperature
