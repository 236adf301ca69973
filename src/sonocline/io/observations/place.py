"""Which casts belong to the place that was asked for."""

from dataclasses import replace
from typing import Any

import numpy as np

from sonocline.conventions import Floats, Mask, distance_km, place_label, wrap_longitude
from sonocline.errors import InputError
from sonocline.io.observations.casts import Casts
from sonocline.io.observations.options import Options
from sonocline.io.observations.report import Report

STATION_SHARE = 0.75  # of the casts, within the radius, make the rest strays and not a survey


def asked_point(options: Options) -> tuple[float, float] | None:
    """The point that the options name, unless they name a range or nothing."""
    numbers = [value is not None and np.ndim(value) == 0 for value in (options.lat, options.lon)]
    if any(numbers) and not all(numbers):
        raise InputError("for casts, give --lat and --lon both as numbers or both as ranges")
    return (float(options.lat), float(options.lon)) if all(numbers) else None


def placed(casts: Casts, options: Options) -> Casts:
    """Blank impossible positions. Give the asked point to casts of which none has a position."""
    known = (np.abs(casts.lat) <= 90) & (np.abs(casts.lon) <= 360)
    lat, lon = (None if known.any() else asked_point(options)) or (np.nan, np.nan)
    lat, lon = np.where(known, casts.lat, lat), np.where(known, casts.lon, lon)
    return replace(casts, lat=lat, lon=_signed(lon))


def asked_casts(casts: Casts, options: Options, source: str, report: Report) -> Casts:
    """The casts within the radius of the asked point, or within the asked ranges."""
    if options.lat is None and options.lon is None:
        return casts
    if point := asked_point(options):
        where = f"within {options.radius:g} km of {place_label(lat=point[0], lon=point[1])}"
        wanted = _distances(casts, point) <= options.radius
    else:
        where = "within the ranges of --lat and --lon"
        wanted = _in_box(casts, options.lat, options.lon)
    if not wanted.any():
        raise InputError(f"{source} has no cast {where}: {_way_to_casts(casts, point)}")
    report.drop((~wanted).sum(), "cast", f"not {where}")
    return casts.select(wanted)


def at_one_station(
    casts: Casts, options: Options, source: str, report: Report
) -> tuple[Casts, tuple[float, float]]:
    """The casts that may be pooled into one history, and its place."""
    if point := asked_point(options):
        return casts, point
    if np.isnan(casts.lat).all():
        raise InputError(f"{source} gives no position: name the place with --lat and --lon")
    lat, lon = point = _centre(casts)
    distance = _distances(casts, point)
    near = distance <= options.radius
    if near.sum() < STATION_SHARE * (~np.isnan(distance)).sum():
        raise InputError(
            f"{source}: the casts lie up to {np.nanmax(distance):,.0f} km from their centre, too "
            f"far apart for one history: pick a place, as in {_suggestion(casts, point)}, "
            f"and widen --radius beyond {options.radius:g} km if you mean to pool more"
        )
    where = f"not within {options.radius:g} km of the station, {place_label(lat=lat, lon=lon)}"
    report.drop((~near).sum(), "cast", where)
    return casts.select(near), point


def _signed(lon: Floats) -> Floats:
    return np.where(np.abs(lon) > 180, wrap_longitude(lon), lon)


def _centre(casts: Casts) -> tuple[float, float]:
    known = ~np.isnan(casts.lat)
    lon = casts.lon[known]
    unbroken = lon + 360 * np.round((lon[0] - lon) / 360)
    return float(np.median(casts.lat[known])), float(_signed(np.median(unbroken)))


def _distances(casts: Casts, point: tuple[float, float]) -> Floats:
    return distance_km(lat=casts.lat, lon=casts.lon, to_lat=point[0], to_lon=point[1])


def _in_box(casts: Casts, lat: Any, lon: Any) -> Mask:
    south, north = (-90, 90) if lat is None else sorted(lat)
    west, east = (0, 360) if lon is None else lon
    width = east - west if east >= west else (east - west) % 360
    return (casts.lat >= south) & (casts.lat <= north) & ((casts.lon - west) % 360 <= width)


def _suggestion(casts: Casts, point: tuple[float, float]) -> str:
    nearest = np.nanargmin(_distances(casts, point))
    return f"--lat {casts.lat[nearest]:.2f} --lon {casts.lon[nearest]:.2f}"


def _way_to_casts(casts: Casts, point: tuple[float, float] | None) -> str:
    if np.isnan(casts.lat).all():
        return "it gives no position, so name one point with --lat and --lon"
    if point is None:
        return f"there are some at {_suggestion(casts, _centre(casts))}"
    away = np.nanmin(_distances(casts, point))
    return f"the nearest is {away:,.0f} km away, so try {_suggestion(casts, point)} or --radius"
