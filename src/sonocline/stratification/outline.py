"""Polygons around the chosen cells of a grid, in longitudes from −180 to 180."""

from collections.abc import Iterator

import numpy as np
from contourpy import contour_generator

from sonocline.conventions import Floats, Mask, wrap_longitude
from sonocline.stratification.axes import cell_edges, is_ring, repeats_meridian

# Just over a half, so that the date line can run exactly between a cell inside and one outside.
EDGE = 0.5 + 1e-9
# A bay that only touches the date line is opened by this much, lest its ring touch itself there.
OPENING = 1e-3


def outline(inside: Mask, *, lat: Floats, lon: Floats) -> list[list[list[list[float]]]]:
    """The coordinates of a GeoJSON MultiPolygon around the cells that are True, on (lat, lon).

    The outline runs halfway between centres and cuts corners. An outer ring is anticlockwise, and a
    hole clockwise. A region that crosses the date line is cut there.

    >>> outline(np.ones((2, 2), bool), lat=np.array([0.5, 1.5]), lon=np.array([179.5, 180.5]))[1]
    [[[-180.0, 0.0], [-179.0, 0.0], [-179.0, 2.0], [-180.0, 2.0], [-180.0, 0.0]]]
    """
    if repeats_meridian(lon):
        inside, lon = inside[:, :-1], lon[:-1]
    south, north = cell_edges(lat)[[0, -1]].clip(-90, 90)
    y = np.concatenate([[south], lat, [north]])
    polygons = []
    for x, field in _sides(np.pad(inside, ((1, 1), (0, 0)), "edge"), lon.astype(float)):
        contours = contour_generator(x, y, field, fill_type="OuterOffset")
        for points, offsets in zip(*contours.filled(EDGE, 2), strict=True):
            outer, *holes = map(_corners, np.split(points.round(6) + 0.0, offsets[1:-1]))
            if len(outer) > 3:
                polygons.append([outer, *(hole for hole in holes if len(hole) > 3)])
    return polygons


def _sides(inside: Mask, lon: Floats) -> Iterator[tuple[Floats, Floats]]:
    """The longitudes and the field on each side of the date line, out to the grid's edges."""
    if is_ring(lon):
        order = np.argsort(wrap_longitude(lon))
        order = np.concatenate([order[-1:], order, order[:1]])
        x, field = wrap_longitude(lon)[order], inside[:, order]
        x[[0, -1]] += -360, 360
        yield _between(x, field, -180, 180)
        return
    west, east = cell_edges(lon)[[0, -1]]
    x, field = np.concatenate([[west], lon, [east]]), np.pad(inside, ((0, 0), (1, 1)), "edge")
    x += wrap_longitude(west) - west
    yield _between(x, field, x[0], min(x[-1], 180))
    if x[-1] > 180:
        yield _between(x - 360, field, -180, x[-1] - 360)


def _between(x: Floats, field: Mask, west: float, east: float) -> tuple[Floats, Floats]:
    def column(at: float) -> Floats:
        left, share = divmod(np.interp(at, x, np.arange(len(x))), 1)
        return (1 - share) * field[:, int(left)] + share * field[:, min(int(left) + 1, len(x) - 1)]

    kept = slice(np.searchsorted(x, west + 1e-9), np.searchsorted(x, east - 1e-9))
    columns = np.column_stack([column(west), field[:, kept], column(east)])
    ends, beside = columns[:, [0, -1]], columns[:, [1, -2]]
    columns[:, [0, -1]] -= OPENING * (np.isclose(ends, 0.5) & (beside == 0))
    return np.concatenate([[west], x[kept], [east]]), columns


def _corners(ring: Floats) -> list[list[float]]:
    """A closed ring without the points that repeat, or that lie on a straight line."""
    ring = ring[1:][np.diff(ring, axis=0).any(axis=1)]
    before, after = ring - np.roll(ring, 1, axis=0), np.roll(ring, -1, axis=0) - ring
    ring = ring[np.abs(before[:, 0] * after[:, 1] - before[:, 1] * after[:, 0]) > 1e-13]
    first = np.lexsort(ring.T[::-1])[:1]
    ring = np.roll(ring, -first.sum(), axis=0)
    return np.concatenate([ring, ring[:1]]).tolist()
