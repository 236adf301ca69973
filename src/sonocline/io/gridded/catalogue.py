"""What a set of gridded files holds, learnt from their headers alone."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from math import prod
from pathlib import Path

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers, month_label, month_start
from sonocline.errors import InputError, notify
from sonocline.io.gridded.cells import Cells, select, surrounding
from sonocline.io.gridded.containers import open_container
from sonocline.io.gridded.fields import Field, Header
from sonocline.io.gridded.grid import Grid
from sonocline.io.gridded.means import monthly_means
from sonocline.io.gridded.names import QUANTITIES
from sonocline.io.gridded.regridding import same_cells
from sonocline.io.gridded.series import Series
from sonocline.io.gridded.times import CLIMATOLOGY_YEAR
from sonocline.io.request import Request
from sonocline.progress import progress

_KEPT = ("title", "test_from", "simulated", "sampling", "climatology")
_FINEST_FIRST = ("", "monthly", "seasonal", "annual")


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The series of each quantity, the cells and months to read, and the result's attributes."""

    series: dict[str, Series]
    cells: Cells
    months: range
    attrs: dict[str, str]
    notes: list[str]

    @property
    def main(self) -> Series:
        """Temperature, or sound speed in files that have none. It sets the grid and the months."""
        return self.series.get("temperature") or self.series["sound_speed"]

    @property
    def kinds(self) -> dict[str, str]:
        """The kind of each quantity, as it is stored."""
        return {quantity: series.fields[0].kind for quantity, series in self.series.items()}

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of each variable."""
        return len(self.months), *self.cells.shape

    @property
    def dims(self) -> tuple[str, ...]:
        """The dimensions of each variable."""
        return "time", "depth", *self.cells.dims

    def part(self, months: slice, *places: slice) -> "Catalogue":
        """The same files, for fewer months and cells."""
        return replace(self, months=self.months[months], cells=self.cells.part(*places))

    def sample(self, values: int, *, month: int) -> "Catalogue":
        """One month, and as many of the middle rows as hold about so many `values`."""
        levels, *places = self.cells.shape
        rows = max(1, values // (levels * prod(places[1:])))
        start = max(0, (sum(places[:1]) - rows) // 2)
        slices = (slice(start, start + rows), slice(None))[: len(places)]
        return replace(self, months=range(month, month + 1), cells=self.cells.part(*slices))

    def absent(self, series: Series) -> Integers:
        """The months that no file of `series` holds."""
        return np.setdiff1d(self.months, series.month)

    def frame(self) -> xr.Dataset:
        """The coordinates, with no variable yet."""
        return xr.Dataset(coords={"time": month_start(self.months), **self.cells.coords()})

    def read(self, advance: Callable[[float], None] = lambda share: None) -> xr.Dataset:
        """The values, in standard units but still of the files' `kinds`."""
        values = monthly_means(self.series, self.months, self.cells, advance)
        _blank_zero_land(values)
        return self.frame().assign({name: (self.dims, array) for name, array in values.items()})


def catalogue(paths: list[Path], request: Request, label: str) -> Catalogue:
    """Read the headers of `paths`, check that they belong together, and pick the cells."""
    fields, attrs = _scan(paths, request)
    finest = min(
        (f.steps.climatology for f in fields if f.steps), key=_FINEST_FIRST.index, default=""
    )
    fields = [f for f in fields if not f.steps or f.steps.climatology == finest]
    groups = {q: [f for f in fields if f.quantity == q] for q in QUANTITIES}
    series = {q: Series.of(group) for q, group in groups.items() if any(f.steps for f in group)}
    if lost := [n for q, n in request.columns.items() if q in QUANTITIES and q not in series]:
        raise InputError(f"{label} has no variable {lost[0]!r} by depth: check its spelling")
    main = series.get("temperature") or series.get("sound_speed")
    if main is None or not main.month.size:
        raise InputError(
            f"{label} holds no temperature or sound speed by time and depth: add the files that "
            "do, or name the variable, as in --column temperature=NAME"
        )
    cells = _chosen_cells(main, request, label)
    notes = [note for quantity, one in series.items() for note in _checked(quantity, one, cells)]
    if assumed := dict.fromkeys(told for field in fields for told in field.assumptions):
        notify(f"{label}: {'; '.join(assumed)}: if not, give the units or the kind as an option")
    if finest:
        attrs["climatology"] = finest
        notes.append(f"{finest} climatology dated in {CLIMATOLOGY_YEAR}")
    product = main.fields[0].product.name
    by_ship = (
        product == "CF" and cells.grid.layout == "point" and _is_of_casts(attrs.get("title", ""))
    )
    attrs = {"sampling": "casts" if by_ship else "monthly mean", "product": product} | attrs
    months = range(main.month[0], main.month[-1] + 1)
    return Catalogue(series, cells, months, attrs, list(dict.fromkeys(notes)))


def _chosen_cells(main: Series, request: Request, label: str) -> Cells:
    """The cells asked for. No file may have more of them than the first, or they would be lost."""
    pick = surrounding if request.around else select
    first, *others = {id(field.grid): field for field in main.fields}.values()
    try:
        cells = pick(first.grid, lat=request.lat, lon=request.lon, radius=request.radius)
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    for field in filter(lambda field: same_cells(field.grid, cells), others):
        theirs = pick(field.grid, lat=request.lat, lon=request.lon, radius=request.radius)
        if theirs.shape != cells.shape:
            raise InputError(
                f"{field.path} is on another grid than {first.path}, with more levels or cells: "
                "give files of one grid, or a box that both cover"
            )
    return cells


def _blank_zero_land(values: dict[str, Floats]) -> None:
    """Some models write land as 0: in salinity, or without it, in temperature down to the end."""
    if "salinity" in values:
        if (land := values["salinity"] == 0).any():
            for array in values.values():
                array[land & (array == 0)] = np.nan
    elif (temperature := values.get("temperature")) is not None and temperature.shape[1] > 1:
        floored = (temperature[:, -2:] == 0).all(axis=1, keepdims=True)
        if floored.any():
            rock = np.logical_and.accumulate(temperature[:, ::-1] == 0, axis=1)[:, ::-1]
            temperature[rock & floored] = np.nan


def _is_of_casts(title: str) -> bool:
    """Whether a title tells of a station that a ship visits, whose months are a cast or two."""
    visited = re.search(r"casts|bottle|ctd|time.series|monitoring", title, re.IGNORECASE)
    return bool(visited) and not re.search(r"moor|buoy|grid|model|analys", title, re.IGNORECASE)


def _scan(paths: list[Path], request: Request) -> tuple[list[Field], dict[str, str]]:
    fields: list[Field] = []
    attrs: dict[str, str] = {}
    grids: dict[tuple[object, ...], Grid] = {}  # equal grids become one object
    results = []
    with progress("Reading headers", len(paths)) as advance:
        for path in paths:
            with open_container(path.absolute(), sparse=True) as file:
                if len(paths) > 1 and {"kind", "sonocline_version"} <= set(file.attrs):
                    results.append(path)
                elif found := list(Header(file, request).fields()):
                    fields += [
                        replace(field, grid=grids.setdefault(field.grid.key(), field.grid))
                        for field in found
                    ]
                    attrs = {k: str(file.attrs[k]) for k in _KEPT if k in file.attrs} | attrs
                elif len(paths) > 1:
                    notify(f"left out {path}: it holds no temperature, salinity or sound speed")
            advance(1)
    if results:
        notify(f"left out {results[0]}: it is a result of sonocline, not a record of the sea")
    return fields, attrs


def _checked(quantity: str, series: Series, cells: Cells) -> Iterator[str]:
    """Refuse files that do not belong together, and yield a note on each conversion."""
    first = series.fields[0]
    for field in {id(field.grid): field for field in series.fields}.values():
        if field.grid is cells.grid or same_cells(field.grid, cells):
            continue
        if quantity != "salinity" or field.grid.layout != "grid":
            other = "the temperature" if field is first else first.path
            raise InputError(
                f"{field.path} is on another grid than {other}: give files of one region"
            )
        yield "salinity interpolated to the temperature's grid"
    for field in series.fields:
        if field.kind != first.kind:
            raise InputError(
                f"{field.path} holds {field.kind} {quantity}, and {first.path} {first.kind}: "
                "give files of one product"
            )
        if field.is_anomaly and not series.mean:
            raise InputError(
                f"{field.path} holds only anomalies: add the file with {field.product.name}'s "
                f"mean {quantity}, {field.product.means[quantity]}"
            )
        yield from filter(None, [field.conversion, *field.assumptions])
    if series.mean:
        yield f"{quantity} as mean plus anomaly"
    if first.kind in ("potential", "conservative", "absolute"):
        yield f"{first.kind} {quantity} to {QUANTITIES[quantity].kind}"
    if cells.grid.pressure is not None:
        yield "pressure levels labelled with their depth at 45°"
    if (most := series.steps_in_months().max(initial=0)) > 1:
        yield f"up to {most} steps averaged to each month"


def spans(months: Integers, most: int = 4) -> str:
    """Months as they are printed, runs of them joined.

    >>> spans(np.array([0, 1, 2, 12]))
    '1970-01 to 1970-03, 1971-01'
    """
    runs = np.split(month_start(months), np.flatnonzero(np.diff(months) > 1) + 1)
    labels = [" to ".join(dict.fromkeys(map(month_label, run[[0, -1]]))) for run in runs]
    return ", ".join(labels[:most]) + (", ..." if len(labels) > most else "")
