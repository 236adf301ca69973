"""Which casts belong to the place that was asked for."""

from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from sonocline.conventions import Floats, Mask, distance_km, place_label, wrap_longitude
from sonocline.errors import InputError
from sonocline.io.observations.casts import Casts
from sonocline.io.observations.report import Report
from sonocline.io.request import Request

Point: TypeAlias = tuple[float, float]

STATION_SHARE = 2 / 3  # of the casts must lie within the radius, for the rest to be strays


def asked_points(request: Request) -> list[Point]:
    """The point or the stations that were asked for; none if it was a range or nothing."""
    exact = [isinstance(value, float | np.ndarray) for value in (request.lat, request.lon)]
    if any(exact) and not all(exact):
        raise InputError("for casts, give --lat and --lon both as numbers or both as ranges")
    pairs = np.broadcast(np.asarray(request.lat), np.asarray(request.lon)) if all(exact) else ()
    return [(float(lat), float(lon)) for lat, lon in pairs]


def placed(casts: Casts, request: Request) -> Casts:
    """Blank impossible positions. Give the asked point to casts of which none has a position."""
    known = (np.abs(casts.lat) <= 90) & (np.abs(casts.lon) <= 360)
    points = asked_points(request)
    given = points[0] if len(points) == 1 and not known.any() else (np.nan, np.nan)
    lat, lon = np.where(known, casts.lat, given[0]), np.where(known, casts.lon, given[1])
    return replace(casts, lat=lat, lon=_signed(lon))


def asked_casts(casts: Casts, request: Request, source: str, report: Report) -> Casts:
    """The casts within the radius of the asked point, or within the asked ranges."""
    if request.lat is None and request.lon is None:
        return casts
    if points := asked_points(request):
        places = " or ".join(place_label(lat=lat, lon=lon) for lat, lon in points[:3])
        where = f"within {request.radius:g} km of {places}{' or …' * (len(points) > 3)}"
        wanted = np.min([_distances(casts, point) for point in points], axis=0) <= request.radius
    else:
        where = "within the ranges of --lat and --lon"
        wanted = _in_box(casts, request.lat, request.lon)
    if not wanted.any():
        raise InputError(f"{source} has no cast {where}: {_way_to_casts(casts, *points[:1])}")
    if len(points) == 1 and (wanted | np.isnan(casts.lat)).all():
        return casts  # as none is known to be elsewhere, the point is that of any without one
    return _picked(casts, wanted, where, report)


def _picked(casts: Casts, near: Mask, where: str, report: Report) -> Casts:
    unplaced = np.isnan(casts.lat)
    report.drop((~near & ~unplaced).sum(), "cast", f"not {where}")
    report.drop(unplaced.sum(), "cast", "with no position")
    return casts.select(near)


def stations(
    casts: Casts, request: Request, source: str, report: Report, *, moored: bool
) -> list[tuple[Casts, Point]]:
    """The casts that may be pooled into each history, and its place."""
    if moored and len(points := asked_points(request)) < 2:
        sites = sorted(set(zip(casts.lon % 360, casts.lat, strict=True)))
        if len(sites) == 1 or not points:
            return [
                (casts.select((casts.lon % 360 == lon) & (casts.lat == lat)), (lat, _signed(lon)))
                for lon, lat in sites
            ]
    return [
        (asked_casts(casts, replace(request, lat=lat, lon=lon), source, Report()), (lat, lon))
        for lat, lon in asked_points(request)
    ] or [_main_station(casts, request, source, report)]


def _main_station(
    casts: Casts, request: Request, source: str, report: Report
) -> tuple[Casts, Point]:
    if np.isnan(casts.lat).all():
        raise InputError(f"{source} gives no position: name the place with --lat and --lon")
    lat, lon = point = _centre(casts)
    distance = _distances(casts, point)
    if not _is_station(distance[~np.isnan(distance)], request.radius):
        raise InputError(
            f"{source}: the casts lie up to {np.nanmax(distance):,.0f} km from their centre, too "
            f"far apart for one history: pick a place, as in {_suggestion(casts, point)}, "
            f"and widen --radius beyond {request.radius:g} km if you mean to pool more"
        )
    where = f"within {request.radius:g} km of the station, {place_label(lat=lat, lon=lon)}"
    return _picked(casts, distance <= request.radius, where, report), point


def _is_station(distance: Floats, radius: float) -> bool:
    """Whether all casts are near their centre, or so crowd round it that the rest are strays.

    A drifting float or a line of stations has no such crowd.

    >>> _is_station(np.array([0, 2, 5, 9, 300]), 50), _is_station(np.linspace(0, 70), 50)
    (True, False)
    """
    near = np.mean(distance <= radius)
    return bool(near == 1 or (near >= STATION_SHARE and np.median(distance) <= radius / 3))


def _signed(lon: Any) -> Any:
    return np.where(np.abs(lon) > 180, wrap_longitude(lon), lon)


def _centre(casts: Casts) -> Point:
    known = ~np.isnan(casts.lat)
    lon = casts.lon[known]
    unbroken = lon + 360 * np.round((lon[0] - lon) / 360)
    return float(np.median(casts.lat[known])), float(_signed(np.median(unbroken)))


def _distances(casts: Casts, point: Point) -> Floats:
    return distance_km(lat=casts.lat, lon=casts.lon, to_lat=point[0], to_lon=point[1])


def _in_box(casts: Casts, lat: Any, lon: Any) -> Mask:
    south, north = (-90, 90) if lat is None else sorted(lat)
    west, east = (0, 360) if lon is None else lon
    width = east - west if east >= west else (east - west) % 360
    return (casts.lat >= south) & (casts.lat <= north) & ((casts.lon - west) % 360 <= width)


def _suggestion(casts: Casts, point: Point) -> str:
    nearest = np.nanargmin(_distances(casts, point))
    return f"--lat {casts.lat[nearest]:.2f} --lon {casts.lon[nearest]:.2f}"


def _way_to_casts(casts: Casts, point: Point | None = None) -> str:
    if np.isnan(casts.lat).all():
        return "it gives no position, so name one point with --lat and --lon"
    if point is None:
        return f"there are some at {_suggestion(casts, _centre(casts))}"
    away = np.nanmin(_distances(casts, point))
    return f"the nearest is {away:,.0f} km away, so try {_suggestion(casts, point)} or --radius"
