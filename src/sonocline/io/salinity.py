"""Fill missing salinity, so that no temperature is lost for the want of it."""

from collections.abc import Hashable
from functools import lru_cache

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.atlas.climatology import climatology, nominal_caveat
from sonocline.conventions import ATTRIBUTES, Floats, Mask
from sonocline.errors import InputError, notify
from sonocline.io.salinity_memory import SalinityMemory
from sonocline.seawater.place import STANDARD_SALINITY
from sonocline.seawater.pointwise import check_possible

SAME_PLACE_DEGREES = 0.5
UNDATED = pd.Timestamp("2200-01-01")  # such a cast comes last, so that it reaches no other


def fill_salinity(data: xr.Dataset, *, constant: float | None = None) -> xr.Dataset:
    """Give every temperature a salinity, and report the share that was filled.

    A missing value is the record's own climatology, from earlier months only, or else the atlas.
    Either is shifted to meet the values above and below it, so that the profile has no step.
    Measured values, land and the sea floor stay as they are.

    Args:
        data: A history on (time, depth, ...), or casts on (cast, depth). It may have no salinity.
        constant: The value to fill with instead.
    """
    filled, share = fill_block(data, constant=constant)
    if share:
        told = f"salinity is missing for {_percent(share)} of the temperatures: "
        told += _origin(data, constant)
        notify(told)
        filled.salinity.attrs["comment"] = told
    return filled


def fill_block(
    data: xr.Dataset, *, constant: float | None = None, memory: SalinityMemory | None = None
) -> tuple[xr.Dataset, float]:
    """`fill_salinity` without the notice: the filled data, and the share that was filled.

    A record that is too large for memory is filled block by block, with one `memory` for the
    blocks of each tile. The result is that of filling it whole.
    """
    if constant is not None:
        if np.isnan(constant):
            raise InputError("the salinity given is not a number: give one such as 35")
        check_possible("salinity", np.asarray(constant, float))
    if "temperature" not in data:
        return data, 0.0
    series = "cast" if "cast" in data.dims else "time"
    temperature = data.temperature.transpose(series, "depth", ...)
    if "salinity" not in data:
        empty = np.full(temperature.shape, np.nan, temperature.dtype)
        data = data.assign(salinity=(temperature.dims, empty, ATTRIBUTES["salinity"]))
    given = data.salinity.broadcast_like(temperature).transpose(*temperature.dims)
    known = ~np.isnan(temperature.to_numpy())
    holes = np.isnan(given.to_numpy()) & known
    if not holes.any():
        return data, 0.0

    values = given.to_numpy().copy()
    columns = (*values.shape[:2], -1)
    if constant is not None:
        values[holes] = constant
    elif series == "cast":
        _fill_casts(values, holes, temperature)
    else:
        times, atlas = temperature.time.to_numpy(), _atlas(temperature)
        _fill(
            values.reshape(columns), holes.reshape(columns), atlas, temperature.depth, times, memory
        )
    salinity = given.copy(data=values).transpose(*data.temperature.dims)
    share = np.count_nonzero(holes) / np.count_nonzero(known)
    return data.assign(salinity=salinity.variable), share


def _fill(
    values: Floats,
    holes: Mask,
    atlas: Floats,
    depth: xr.DataArray,
    times: np.ndarray,
    memory: SalinityMemory | None = None,
) -> None:
    """Fill `values` on (time, depth, column) in place, from an `atlas` that broadcasts to it."""
    if memory is None and np.isnan(values).all():
        np.copyto(values, atlas, where=holes)
        return
    wanted = np.asarray(holes.any(axis=1))
    own = (memory or SalinityMemory(times, values.__getitem__)).normals(times[0], values, wanted)
    time, column = np.nonzero(wanted)
    normal = _join(own, np.broadcast_to(atlas, values.shape)[time, :, column], depth.to_numpy())
    given = values[time, :, column]
    filled = np.maximum(_join(given, normal, depth.to_numpy()), 0)
    values[time, :, column] = np.where(holes[time, :, column], filled, given)


def _fill_casts(values: Floats, holes: Mask, casts: xr.DataArray) -> None:
    """Casts that were taken close together share a climatology; a drifting float's do not."""
    atlas = _atlas(casts).T
    times, lat, lon = (_along(casts, name, ["cast"]) for name in ("time", "lat", "lon"))
    times = pd.to_datetime(times).fillna(UNDATED).to_numpy()
    cells = pd.DataFrame({"lat": lat, "lon": lon % 360}) // SAME_PLACE_DEGREES
    # A cast of unknown place is alone.
    cells["lat"] = cells.lat.fillna(pd.Series(1000.0 + np.arange(len(cells))))
    for group in cells.groupby(["lat", "lon"], dropna=False).indices.values():
        group = group[np.argsort(times[group], kind="stable")]
        if holes[group].any():
            near = values[group, :, None]
            _fill(near, holes[group, :, None], atlas[group, :, None], casts.depth, times[group])
            values[group] = near[..., 0]


def _join(known: Floats, background: Floats, depth: Floats) -> Floats:
    """`known`, and in its gaps `background`, shifted to meet it. Both are on (profile, depth).

    The shift is the expected value of red noise in depth, given its nearest values above and below:
    nearly a straight line across a short gap, and fading beyond the last value, over 100 m at the
    surface and 600 m at 1000 m.
    """
    stretched = np.r_[-50, 2 * np.log1p(np.maximum(depth, 0) / 200), 50]
    shift = np.pad(known - background, [(0, 0), (1, 1)])
    gaps, levels = np.isnan(shift), np.arange(len(stretched))
    profile, level = np.nonzero(gaps)
    above = np.maximum.accumulate(np.where(gaps, 0, levels), axis=1)[gaps]
    upward = np.where(gaps, levels[-1], levels)[:, ::-1]
    below = np.minimum.accumulate(upward, axis=1)[:, ::-1][gaps]
    up, down = stretched[level] - stretched[above], stretched[below] - stretched[level]
    weighted = shift[profile, above] * np.sinh(down) + shift[profile, below] * np.sinh(up)
    shift[gaps] = weighted / np.sinh(up + down)
    return background + shift[:, 1:-1]


def _atlas(temperature: xr.DataArray) -> Floats:
    """The atlas' salinity on (depth, column), or 35 where the place is unknown."""
    across = [dim for dim in temperature.dims if dim not in ("time", "depth")]
    lat, lon = (_along(temperature, name, across) for name in ("lat", "lon"))
    axes = (np.maximum(temperature.depth.to_numpy(), 0), lat, lon)
    return _kept_atlas(*(axis.astype(float).tobytes() for axis in axes))


@lru_cache(maxsize=4)  # blocks come month after month on the same grid
def _kept_atlas(depth: bytes, lat: bytes, lon: bytes) -> Floats:
    north, east = (xr.DataArray(np.frombuffer(axis), dims="column") for axis in (lat, lon))
    atlas = climatology(lat=north, lon=east, depth=np.frombuffer(depth))
    return atlas.salinity.fillna(STANDARD_SALINITY).to_numpy()


def _along(data: xr.DataArray, name: str, dims: list[Hashable]) -> np.ndarray:
    """A coordinate for each of the columns that `dims` span; NaN if there is no such coordinate."""
    coordinate = data[name].variable if name in data.coords else xr.Variable((), np.nan)
    return coordinate.set_dims({dim: data.sizes[dim] for dim in dims}).to_numpy().ravel()


def _origin(data: xr.Dataset, constant: float | None) -> str:
    if constant is not None:
        return f"set to {constant:g}"
    placed = all(name in data.coords and data[name].notnull().all() for name in ("lat", "lon"))
    atlas = "the Levitus atlas" if placed else "35 where the place is unknown (give lat and lon)"
    atlas += _caveat(data)
    if "salinity" in data and data.salinity.notnull().any():
        return f"filled from the record's earlier values, or else with {atlas}"
    return f"filled with {atlas}"


def _caveat(data: xr.Dataset) -> str:
    """Whether any of the columns that lack salinity lies where the atlas is only nominal."""
    holes = data.temperature.notnull() & data.get("salinity", xr.DataArray(np.nan)).isnull()
    across = [dim for dim in holes.dims if dim not in ("time", "depth")]
    lacking = holes.any({"time", "depth"} & set(holes.dims)).to_numpy().ravel()
    lat, lon = (_along(holes, name, across)[lacking] for name in ("lat", "lon"))
    return nominal_caveat(lat=lat, lon=lon)


def _percent(share: float) -> str:
    return "under 1%" if share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"
