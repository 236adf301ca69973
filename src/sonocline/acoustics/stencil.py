"""Which columns of a record serve each station of a track, and with what weights."""

import json
from dataclasses import dataclass

import numpy as np
import xarray as xr

from sonocline.acoustics.column import label
from sonocline.atlas.floor import unit_vectors
from sonocline.conventions import Floats, Integers, distance_km, place_label, wrap_longitude
from sonocline.errors import InputError
from sonocline.models.fitted import FittedModel

# How far a lone column or a line of stations reaches, in km: past the corner of a 1° cell.
REACH = 100.0


@dataclass(frozen=True)
class Stencil:
    """An interpolation from a few columns of a record.

    Attributes:
        columns: The indexer that picks them, along a new dimension `column`.
        weights: On `(station, column)`.
        farthest: Off a grid, the greatest distance in km from a station to its nearest column.
    """

    columns: dict[str, xr.Variable]
    weights: Floats
    farthest: float = 0.0

    def blend(self, values: Floats) -> Floats:
        """From `(..., depth, column)` to `(..., station, depth)`, passing over empty columns."""
        known, weights = np.isfinite(values), self.weights.T.astype(values.dtype)
        with np.errstate(invalid="ignore"):
            blended = (np.where(known, values, 0) @ weights) / (
                known.astype(values.dtype) @ weights
            )
        return blended.swapaxes(-1, -2)


def stencil(record: xr.Dataset, *, lat: Floats, lon: Floats, reach: float = REACH) -> Stencil:
    """Bilinear on a grid, linear between two stations of a line, and else the nearest column."""
    space = [str(dim) for dim in record.sound_speed.dims if dim not in ("time", "depth")]
    shape = [record.sizes[dim] for dim in space]
    if not {"lat", "lon"} <= set(record.coords) or record.lat.isnull().all():
        if space:
            raise InputError(f"{label(record)} has no lat and lon: add them, or pick one column")
        return Stencil({}, np.ones((len(lat), 1)))
    if space == ["lat", "lon"]:
        cells, shares = _bilinear(record, lat, lon)
        outside, farthest = np.isnan(shares).any(1), 0.0
    else:
        north, east = (
            x.transpose(*space).values.ravel() for x in xr.broadcast(record.lat, record.lon)
        )
        cells, shares, away = _linear(north, east, lat, lon)
        outside, farthest = away > reach, float(away.max())
    if outside.any():
        first = outside.argmax()
        corners = (place_label(lat=f(record.lat), lon=f(record.lon)) for f in (np.min, np.max))
        raise InputError(
            f"{place_label(lat=lat[first], lon=lon[first])} is outside {label(record)}, which "
            f"covers {' to '.join(dict.fromkeys(corners))}: choose a place there, or other data"
        )
    used = np.unique(cells[shares > 0])
    weights = ((cells[..., None] == used) * shares[..., None]).sum(1)
    where = np.unravel_index(used, shape) if space else ()
    columns = {dim: xr.Variable("column", i) for dim, i in zip(space, where, strict=True)}
    return Stencil(columns, weights, farthest)


def model_for(model: FittedModel, history: xr.DataArray) -> FittedModel:
    """The part of a model of a whole region that was fitted on the columns of `history`."""
    fitted, grid = model.dataset, json.loads(model.dataset.attrs["grid"])
    space = [dim for dim in grid if dim not in ("depth", "column")]
    if not space or "lat" not in fitted.coords or "lat" not in history.coords:
        return model
    if not model.model.columnwise:
        raise InputError(
            f"the model {fitted.attrs['model']} takes its region whole, and a profile reads only a "
            "few columns: use another model, or write one column of its forecast"
        )
    places = (x.variable for x in (history.lat, history.lon, fitted.lat, fitted.lon))
    away = xr.apply_ufunc(lambda a, b, c, d: distance_km(lat=a, lon=b, to_lat=c, to_lon=d), *places)
    if (away.min(space) > 1).any():
        raise InputError(
            "the model was not fitted on the columns about that place: "
            "choose a place inside its region, or leave the model out"
        )
    sizes = json.dumps({"depth": grid["depth"], **history.lat.sizes})
    return FittedModel(model.model, fitted.isel(away.argmin(space)).assign_attrs(grid=sizes))


def _bilinear(record: xr.Dataset, lat: Floats, lon: Floats) -> tuple[Integers, Floats]:
    north, east = record.lat.values.astype(float), record.lon.values.astype(float)
    rows, row_shares = _bracket(north, lat)
    lon = wrap_longitude(lon, (east.min() + east.max()) / 2 - 180)
    step = np.ptp(east) / max(len(east) - 1, 1)
    columns, column_shares = _bracket(east, lon, 360 if np.ptp(east) + 1.5 * step > 360 else None)
    cells = rows[:, :, None] * len(east) + columns[:, None]
    return cells.reshape(-1, 4), (row_shares[:, :, None] * column_shares[:, None]).reshape(-1, 4)


def _bracket(
    centres: Floats, wanted: Floats, period: float | None = None
) -> tuple[Integers, Floats]:
    """The two cells about each value, and their shares: NaN beyond the rim of the last cell."""
    order = np.argsort(centres)
    centres = centres[order]
    if period:
        order = np.r_[order[-1], order, order[0]]
        centres = np.r_[centres[-1] - period, centres, centres[0] + period]
    # Rounded, as coordinates stored in single precision would give a neighbour a tiny share.
    place = np.interp(wanted, centres, np.arange(len(centres))).round(3)
    rim = np.diff(centres)[[0, -1]] / 2 if len(centres) > 1 else (0.5, 0.5)
    inside = (wanted >= centres[0] - rim[0] - 1e-4) & (wanted <= centres[-1] + rim[1] + 1e-4)
    share = np.where(inside, place % 1, np.nan)
    cells = np.stack([np.floor(place), np.ceil(place)], axis=1).astype(int)
    return order[cells], np.stack([1 - share, share], axis=1)


def _linear(
    north: Floats, east: Floats, lat: Floats, lon: Floats
) -> tuple[Integers, Floats, Floats]:
    """The nearest column, and the next nearest of those that lie on the other side."""
    away = distance_km(lat=lat[:, None], lon=lon[:, None], to_lat=north, to_lon=east)
    nearest, stations = np.nanargmin(away, axis=1), np.arange(len(lat))
    columns = unit_vectors(north.astype(float), east.astype(float))
    steps = columns - columns[nearest, None]
    offset = unit_vectors(lat, lon) - columns[nearest]
    share = np.einsum("scx,sx->sc", steps, offset) / np.maximum((steps**2).sum(-1), 1e-20)
    partner = np.where((share > 1e-3) & (away < 2 * REACH), away, np.inf).argmin(1)
    share = np.where(away < 2 * REACH, share, 0)[stations, partner].clip(0, 0.5).round(3)
    return np.stack([nearest, partner], 1), np.stack([1 - share, share], 1), away[stations, nearest]
