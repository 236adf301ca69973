"""GeoJSON (RFC 7946): the outlines of a thermocline map, or a point for each cast or station."""

import json
from collections.abc import Iterator, Sequence
from os import PathLike
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import wrap_longitude
from sonocline.errors import InputError
from sonocline.io.atomic import replacing
from sonocline.io.computing import compute, is_lazy
from sonocline.progress import progress
from sonocline.stratification.boundary import cell_area, covered, cut, is_map
from sonocline.stratification.checks import ordered
from sonocline.stratification.outline import outline

COLUMNS_AT_ONCE = 2_000_000
CARRIED = ("cline", "method", "threshold", "isotherm", "model", "source", "simulated")


def write_geojson(
    result: xr.Dataset, path: str | PathLike[str], *, depths: Sequence[float] | None = None
) -> None:
    """Write what `thermocline`, `lateral_boundary` or `thermocline_forecast` returned.

    A map gives a MultiPolygon for each month, whose `depth` is null, around the columns that have
    a layer, and one for each of `depths` that a layer reaches (by default the data's levels).
    A month without data gives none.
    """
    if not isinstance(result, xr.Dataset) or "present" not in result:
        raise InputError(f"{path}: GeoJSON is for a thermocline: write this result as .nc or .csv")
    if not {"lat", "lon"} <= set(result.coords):
        raise InputError(f"{path}: GeoJSON needs a position: give lat and lon, or write .csv")
    levels = np.atleast_1d(result.attrs.get("levels", []) if depths is None else depths)
    result = result.drop_dims("depth", errors="ignore")
    carried = {key: result.attrs[key] for key in CARRIED if key in result.attrs}
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.write('{"type":"FeatureCollection","features":[')
        features = _outlines(result, levels.tolist()) if is_map(result) else _points(result)
        for number, (geometry, properties) in enumerate(features):
            feature = {"type": "Feature", "properties": properties | carried, "geometry": geometry}
            text = json.dumps(feature, separators=(",", ":"), allow_nan=False, default=float)
            file.write(",\n" * bool(number) + text)
        file.write("]}\n")


def _outlines(result: xr.Dataset, depths: list[float]) -> Iterator[tuple[Any, dict[str, Any]]]:
    area = cell_area(result := ordered(result, "lat", "lon")).values
    for layers, labels in _maps(result[["present", "top", "bottom", "observed"]]):
        if not layers.observed.any():
            continue
        shallowest, deepest = float(layers.top.min()), float(layers.bottom.max())
        for depth in [None, *(depth for depth in depths if shallowest <= depth <= deepest)]:
            inside = (covered(layers.present) if depth is None else cut(layers, depth)).values
            properties = labels | {"depth": depth, "area_km2": round(area[inside].sum(), 3)}
            if depth is None:
                thickness = (layers.bottom - layers.top).where(layers.present, 0).values
                properties["volume_km3"] = round((area * thickness).sum() / 1000, 3)
            if depth is None or inside.any():
                polygons = outline(inside, lat=layers.lat.values, lon=layers.lon.values)
                yield {"type": "MultiPolygon", "coordinates": polygons}, properties


def _maps(result: xr.Dataset) -> Iterator[tuple[xr.Dataset, dict[str, Any]]]:
    """Each map in memory, with the coordinates that tell it from the others."""
    result = result.transpose(..., "lat", "lon")
    others = [dim for dim in result.present.dims if dim not in ("layer", "lat", "lon")]
    if not others:
        result, others = result.expand_dims("map"), ["map"]
    total = result.sizes[others[0]]
    step = max(1, COLUMNS_AT_ONCE * total // max(1, result.present.size))
    with progress("Outlining", total) as advance:
        for start in range(0, total, step):
            batch = result.isel({others[0]: slice(start, start + step)}).compute()
            for index in np.ndindex(*(batch.sizes[dim] for dim in others)):
                layers = batch.isel(dict(zip(others, index, strict=True)))
                labels = {k: c.values[()] for k, c in layers.coords.items() if not c.ndim}
                yield layers, {str(name): _plain(value) for name, value in labels.items()}
            advance(batch.sizes[others[0]])


def _points(result: xr.Dataset) -> Iterator[tuple[Any, dict[str, Any]]]:
    result = compute(result, "Computing") if is_lazy(result) else result
    table = (result if result.dims else result.expand_dims("row")).to_dataframe()
    table = table.reset_index(drop=not result.dims)
    table = table[table.present | (table.get("layer", 1) == 1)]
    for values in zip(*(table[name].to_numpy() for name in table), strict=True):
        row = {name: _plain(value) for name, value in zip(table, values, strict=True)}
        lat, lon = row.pop("lat"), row.pop("lon")
        place = None if None in (lat, lon) else [round(wrap_longitude(lon), 6), round(lat, 6)]
        yield place and {"type": "Point", "coordinates": place}, row


def _plain(value: Any) -> Any:
    """A numpy scalar as JSON takes it, with null for what is missing."""
    if isinstance(value, np.datetime64):
        return (
            None if np.isnat(value) else np.datetime_as_string(value, "s").removesuffix("T00:00:00")
        )
    if isinstance(value, float | np.floating):
        return float(str(value)) if np.isfinite(value) else None
    return value.item() if isinstance(value, np.integer | np.bool_) else str(value)
