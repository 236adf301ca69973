"""Pick the cells that `lat` and `lon` ask for."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers, Mask, distance_km, place_label, wrap_longitude
from sonocline.errors import InputError
from sonocline.io.gridded.grid import Grid, Layout

SLACK = 1e-4  # degrees or metres: coordinates are often stored in single precision


@dataclass(frozen=True, eq=False)
class Cells:
    """A selection from `grid`, in the data model's order.

    On a "grid", every row is taken with every column. Otherwise rows and columns are pairs.
    """

    grid: Grid
    layout: Layout
    rows: Integers
    columns: Integers
    lat: Floats
    lon: Floats
    stations: Any = None

    @property
    def levels(self) -> Integers:
        """The file's levels from the surface down."""
        return np.argsort(self.grid.depth)

    @property
    def dims(self) -> tuple[str, ...]:
        """The horizontal dimensions of the result."""
        return {"point": (), "stations": ("station",), "grid": ("lat", "lon")}[self.layout]

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of one month."""
        return self.grid.depth.size, *(self.lat.size, self.lon.size)[: len(self.dims)]

    def part(self, *slices: slice) -> "Cells":
        """The cells within one slice for each of `dims`."""
        if not slices:
            return self
        down, across = slices[0], slices[-1]
        return replace(
            self,
            rows=self.rows[down],
            lat=self.lat[down],
            columns=self.columns[across],
            lon=self.lon[across],
            stations=None if self.stations is None else self.stations[across],
        )

    def coords(self) -> dict[str, xr.Variable]:
        """Every coordinate but time."""
        coords = {"depth": xr.Variable("depth", self.grid.depth[self.levels])}
        if self.grid.pressure is not None:
            coords["pressure"] = xr.Variable("depth", self.grid.pressure[self.levels])
        if self.stations is not None:
            coords["station"] = xr.Variable("station", self.stations)
        for name, dims, values in (
            ("lat", self.dims[:1], self.lat),
            ("lon", self.dims[-1:], self.lon),
        ):
            coords[name] = xr.Variable(dims, values if dims else values[0])
        return coords


def select(grid: Grid, *, lat: Any, lon: Any, radius: float) -> Cells:
    """The cells of `grid` for numbers (a point), tuples (a box) or arrays (stations).

    Longitudes come back in the convention that they were asked for in.
    """
    if np.isnan(grid.lat).all():
        if not (isinstance(lat, float) and isinstance(lon, float)):
            raise InputError("the data have no latitude and longitude: give the place as lat, lon")
        only = np.zeros(1, int)
        return Cells(grid, "point", only, only, np.array([lat]), np.array([lon]))
    if isinstance(lat, float | np.ndarray) and isinstance(lon, float | np.ndarray):
        return _nearest(grid, lat, lon, radius)
    if grid.layout == "grid":
        rows, columns = _rows(grid, lat), _columns(grid, lon)
        east = _from_west(grid.lon[0], lon)[columns]
        steps = np.diff(east)
        if isinstance(lon, tuple) and lon[0] > lon[1] and (steps > _widest_step(grid) + 1).any():
            raise InputError(f"lon {lon[0]:g}:{lon[1]:g} runs round the globe: put the west first")
        return Cells(grid, "grid", rows, columns, grid.lat[rows, 0], east)
    east = grid.lon if lon is None else _from_west(grid.lon, lon)
    inside = _within(grid.lat, lat) & _within(east, _eastward(lon))
    if not inside.any():
        raise _off_grid(grid, f"lat {_asked(lat)}, lon {_asked(lon)}")
    return _stations(grid, inside, east)


def surrounding(grid: Grid, *, lat: Any, lon: Any, radius: float) -> Cells:
    """The cells to interpolate from at a point or along a track.

    On a regular grid they are the smallest box of centres round it; else those within `radius`.
    """
    north, east = np.broadcast_arrays(np.atleast_1d(lat), np.unwrap(np.atleast_1d(lon), period=360))
    if grid.layout == "point":
        return select(grid, lat=float(north[0]), lon=float(east[0]), radius=radius)
    nearest = _nearest(grid, north, east, radius)  # which refuses a place off the grid
    if grid.layout == "grid":
        centres = _turned(grid.lon[0], (east.min() + east.max()) / 2 - 180)
        box = _enclosing(grid.lat[:, 0], north), _enclosing(centres, east)
        return select(grid, lat=box[0], lon=box[1], radius=radius)
    near = np.zeros(grid.lat.shape, bool)
    near[nearest.rows, nearest.columns] = True
    for a, b in zip(north, east, strict=True):
        near |= distance_km(lat=a, lon=b, to_lat=grid.lat, to_lon=grid.lon) <= radius
    return _stations(grid, near, _turned(grid.lon, east[0] - 180))


def _enclosing(centres: Floats, points: Floats) -> tuple[float, float]:
    below, above = (
        centres[centres <= points.min() + SLACK],
        centres[centres >= points.max() - SLACK],
    )
    return float(below.max(initial=centres.min())), float(above.min(initial=centres.max()))


def _stations(grid: Grid, chosen: Mask, lon: Floats) -> Cells:
    rows, columns = np.nonzero(chosen)
    layout: Layout = "point" if grid.layout == "point" else "stations"
    return Cells(grid, layout, rows, columns, grid.lat[chosen], lon[chosen], _named(grid, columns))


def extent(lat: Floats, lon: Floats) -> str:
    """The span of some places, as it is printed.

    >>> extent(np.array([-5.0, 5.0]), np.array([170.0, -170.0]))
    '5°S to 5°N, 170°E eastward to 170°W'
    """
    east = _from_west(lon[np.isfinite(lon)], None)
    corners = [place_label(lat=float(f(lat)), lon=float(f(east))) for f in (np.nanmin, np.nanmax)]
    lats, lons = (dict.fromkeys(ends) for ends in zip(*map(str.split, corners), strict=True))
    return f"{' to '.join(lats)}, {' eastward to '.join(lons)}"


def _nearest(grid: Grid, lat: Any, lon: Any, radius: float) -> Cells:
    north, east = np.broadcast_arrays(np.atleast_1d(lat), np.atleast_1d(lon))
    pairs = [_nearest_cell(grid, a, b, radius) for a, b in zip(north, east, strict=True)]
    rows, columns = np.transpose(pairs)
    at_lat, at_lon = (a[rows, columns] for a in np.broadcast_arrays(grid.lat, grid.lon))
    at_lon = _turned(at_lon, east - 180)
    if isinstance(lat, float) and isinstance(lon, float):
        return Cells(grid, "point", rows, columns, at_lat, at_lon)
    return Cells(grid, "stations", rows, columns, at_lat, at_lon, _named(grid, columns))


def _nearest_cell(grid: Grid, lat: float, lon: float, radius: float) -> tuple[int, int]:
    if grid.layout == "grid":
        row, column = _closest(grid.lat[:, 0] - lat), _closest(wrap_longitude(grid.lon[0] - lon))
        if row is not None and column is not None:
            return row, column
    else:
        away = distance_km(lat=lat, lon=lon, to_lat=grid.lat, to_lon=grid.lon)
        row, column = map(int, np.unravel_index(np.nanargmin(away), away.shape))
        if grid.layout == "curvilinear":  # within a cell's width, however wide cells are
            around = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
            radius = max(radius, np.nanmax(away[around]) - away[row, column])
        if away[row, column] <= radius:
            return row, column
    raise _off_grid(grid, place_label(lat=lat, lon=lon))


def _closest(offsets: Floats) -> int | None:
    """The cell that holds a point, given each centre's offset. An edge goes north or east."""
    best = int(np.argmin(abs(offsets - SLACK)))
    others = abs(offsets - offsets[best])
    others = np.sort(others[others > SLACK])[:2]
    # At the rim the second neighbour is two steps away, and says nothing of this cell's width.
    between = (offsets > 0).any() and (offsets < 0).any() and others.size == 2
    width = min(others[1], 2 * others[0]) if between else others[0] if others.size else 1.0
    return best if abs(offsets[best]) <= width / 2 + SLACK else None


def _rows(grid: Grid, lat: Any) -> Integers:
    return _along(grid, "lat", lat, grid.lat[:, 0], lat)


def _columns(grid: Grid, lon: Any) -> Integers:
    return _along(grid, "lon", lon, _from_west(grid.lon[0], lon), _eastward(lon))


def _along(grid: Grid, name: str, asked: Any, centres: Floats, wanted: Any) -> Integers:
    """Indices of the wanted centres in increasing order, a repeated meridian only once."""
    if isinstance(wanted, float):
        best = _closest(centres - wanted)
        found = np.array([] if best is None else [best], int)
    else:
        order = np.unique(centres.round(4), return_index=True)[1]
        found = order[_within(centres[order], wanted)]
    if found.size:
        return found
    if isinstance(wanted, tuple) and _closest(centres - np.mean(wanted)) is not None:
        raise InputError(
            f"{name} {_asked(asked)} holds no cell's centre: widen it, or give a point"
        )
    raise _off_grid(grid, f"{name} {_asked(asked)}")


def _within(values: Floats, wanted: Any) -> Any:
    low, high = (-np.inf, np.inf) if wanted is None else (np.min(wanted), np.max(wanted))
    return (values >= low - SLACK) & (values <= high + SLACK)


def _eastward(lon: Any) -> Any:
    """A range across the date line or Greenwich, without its jump: (170, -170) is (170, 190)."""
    if isinstance(lon, tuple) and lon[1] < lon[0]:
        return lon[0], wrap_longitude(lon[1], lon[0])
    return lon


def _from_west(lon: Floats, asked: Any) -> Floats:
    """The same meridians, counted east from the start of what was asked for or of the data."""
    if asked is not None:
        return _turned(lon, asked[0] - SLACK if isinstance(asked, tuple) else asked - 180)
    ordered = np.sort(_turned(lon, lon.flat[0]), axis=None)
    gaps = np.diff(ordered, append=ordered[0] + 360)
    if gaps.max() > 1.5 * gaps[-1] and gaps.max() > 3 * np.median(gaps):  # a region, cut in two
        return _turned(lon, wrap_longitude(ordered[gaps.argmax() + 1], lon.min()) - SLACK)
    return _turned(lon, ordered[0] - SLACK)


def _turned(lon: Floats, west: Any) -> Floats:
    """`wrap_longitude` by whole turns, so that a longitude that needs none is not rounded."""
    return lon - 360 * np.floor((lon - west) / 360)


def _widest_step(grid: Grid) -> float:
    return float(np.diff(np.sort(_from_west(grid.lon[0], None))).max(initial=0))


def _named(grid: Grid, columns: Integers) -> Any:
    return np.array(grid.stations)[columns] if grid.stations else None


def _asked(wanted: Any) -> str:
    return "any" if wanted is None else ":".join(f"{x:g}" for x in np.atleast_1d(wanted))


def _off_grid(grid: Grid, asked: str) -> InputError:
    mend = "ask for a place there" + (", or a wider radius" if grid.layout != "grid" else "")
    return InputError(f"{asked} is off the grid, which is {extent(grid.lat, grid.lon)}: {mend}")
