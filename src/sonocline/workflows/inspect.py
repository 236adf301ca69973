"""`inspect`: what was understood of some data, and what can be done with them."""

import shlex
import warnings
from collections.abc import Iterator
from math import prod
from os import PathLike, fspath
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.conventions import Integers, month_label, month_number, spoken_units
from sonocline.errors import InputError, Notice
from sonocline.io import water
from sonocline.io.gridded.catalogue import Catalogue, catalogue, spans
from sonocline.io.gridded.cells import extent
from sonocline.io.observations.reader import read_observed_history
from sonocline.io.reader import holds_casts, read_casts, read_catalogue
from sonocline.io.request import Request
from sonocline.io.sources import Files, Source, find_files
from sonocline.models.history import FEWEST_MONTHS
from sonocline.verify.summary import SIMULATED

MOST_VALUES = 5_000_000  # of more than this, a sample of months and rows is read
MOST_APART = 20  # files that do not belong together are described one by one

Lines = Iterator[tuple[str, str]]


def inspect(source: Source, **options: Any) -> xr.Dataset:
    """Describe data as `read` understands them, even those that make no monthly history.

    Takes the options of `read`. Of a large grid, it reads every header but only a sample of values.

    Returns:
        The data's coordinates, with the description in the attribute `summary`.
    """
    names = [source] if isinstance(source, str | PathLike) else list(source)
    files, request = find_files(names), Request.of(**options)
    typed, attrs = _typed(names, request), {"kind": "inspection", "source": files.label}
    if holds_casts(files):
        data = read_casts(names, **options)
        data = data if "cast" in data.dims else _as_cast(data)
        answer, lines = _casts_answer(data), _casts_lines(data, files, request, typed)
    else:
        try:
            grids = catalogue(files.paths, request, files.label)
        except InputError as error:
            if not 1 < len(files.paths) <= MOST_APART:
                raise
            apart = [inspect(path, **options).summary for path in files.paths]
            summary = "\n\n".join([f"These files make no single record: {error}", *apart])
            return xr.Dataset(attrs=attrs | {"summary": summary})
        sample = read_catalogue(_sample(grids), request, files.label)
        data = grids.frame().assign_attrs(sample.attrs)
        answer, lines = _grid_answer(grids), _grid_lines(grids, sample, typed)
    table = [f"  {topic:<12} {text}" for topic, text in (_files_line(files), *lines) if text]
    warning = [SIMULATED] if "simulated" in data.attrs else []
    summary = "\n".join([answer, *table, *warning])
    return data.drop_vars(list(data.data_vars)).assign_attrs(attrs, summary=summary)


def _sample(grids: Catalogue) -> Catalogue:
    small = prod(grids.shape) * grids.main.steps_in_months().max() <= MOST_VALUES
    return grids if small else grids.sample(MOST_VALUES, month=grids.months[-1])


def _grid_answer(grids: Catalogue) -> str:
    months, _, *places = grids.shape
    held = " and ".join(grids.series).replace("_", " ")
    when = f"{_count(months, 'month')} of {held}, {spans(np.array(grids.months))}"
    if "climatology" in grids.attrs:
        when = f"{grids.attrs['climatology']} climatology of {held}"
    where = ("at one place", "at {} stations", "on a grid of {} × {}")[len(places)]
    return f"{grids.attrs['product']}: {when}, {where.format(*places)}."


def _grid_lines(grids: Catalogue, sample: xr.Dataset, typed: str) -> Lines:
    whole = sample.sound_speed.shape == grids.shape
    for name in map(str, sample):
        origin = "computed" if name == "sound_speed" else "filled in"
        if series := grids.series.get(name):
            field = series.fields[0]
            origin = f"from {field.name!r} ({', '.join(filter(None, [field.kind, field.units]))})"
        yield name.replace("_", " "), f"{_range(sample[name])}, {origin}"
    if not whole:
        yield "", f"(ranges in a sample from {month_label(sample.time.values[0])})"
    yield "conversions", sample.conversions or "none"
    yield "place", extent(grids.cells.lat, grids.cells.lon)
    yield "depth", _depths(sample)
    absent = grids.absent(grids.main)
    if whole:
        absent = _empty_months(sample.sound_speed)
    if "climatology" not in grids.attrs:
        yield "gaps", _gaps(absent)
        if "salinity" in grids.series and (lacking := grids.absent(grids.series["salinity"])).size:
            yield "", "" if lacking.size <= absent.size else f"no salinity in {_gaps(lacking)}"
    yield "empty", f"{np.isnan(sample.sound_speed.values).mean():.0%} (land, sea floor and gaps)"
    yield "size", f"{4 * len(sample) * prod(grids.shape) / 1e6:,.1f} MB when read"
    yield from _next(sample, len(grids.months), len(grids.months) - absent.size, typed)


def _as_cast(profile: xr.Dataset) -> xr.Dataset:
    """A saved profile, as a set of one cast."""
    place = {name: ("cast", [profile[name].values]) for name in ("time", "lat", "lon")}
    profile = profile[[name for name in water.VARIABLES if name in profile]]
    return profile.drop_vars(place).expand_dims("cast").assign_coords(place)


def _casts_answer(casts: xr.Dataset) -> str:
    times = pd.DatetimeIndex(casts.time.values).dropna()
    days = dict.fromkeys(f"{time:%Y-%m-%d}" for time in times.sort_values()[[0, -1][: len(times)]])
    when = " to ".join(days) or "undated"
    return f"{casts.attrs.get('product', 'Casts')}: {_count(casts.sizes['cast'], 'cast')}, {when}."


def _casts_lines(casts: xr.Dataset, files: Files, request: Request, typed: str) -> Lines:
    for name in water.VARIABLES:
        if name in casts:
            yield name.replace("_", " "), _range(casts[name])
    yield "conversions", casts.attrs.get("conversions") or "none"
    yield "dropped", casts.attrs.get("dropped") or "nothing"
    placed = np.isfinite(casts.lat.values + casts.lon.values)
    lat, lon = casts.lat.values[placed], casts.lon.values[placed]
    yield "place", extent(lat, lon) if placed.any() else "not given"
    yield "depth", _depths(casts)
    months = observed = 0
    if casts.sizes["cast"] > 1 and not files.gridded:
        try:
            with warnings.catch_warnings(action="ignore", category=Notice):  # said once already
                history = read_observed_history(files.paths, **request.options())
        except InputError as error:
            yield "history", f"none as it is: {error}"
        else:
            absent = _empty_months(history[next(n for n in water.VARIABLES if n in history)])
            months, observed = history.sizes["time"], history.sizes["time"] - absent.size
            yield (
                "history",
                f"{_count(months, 'month')}, {spans(month_number(history.time.values))}",
            )
            yield "gaps", _gaps(absent)
    yield from _next(casts, months, observed, typed)


def _next(data: xr.Dataset, months: int, observed: int, typed: str) -> Lines:
    steps = []
    if months >= FEWEST_MONTHS and 2 * observed >= FEWEST_MONTHS:
        ending = "zarr" if data.sizes.get("lat", 1) * data.sizes.get("lon", 1) > 10_000 else "nc"
        steps += [f"sonocline forecast {typed} -o forecast.{ending}", f"sonocline backtest {typed}"]
    if "temperature" in data:
        steps += [
            f"sonocline thermocline {typed} -o thermocline.{'csv' if 'cast' in data.dims else 'nc'}"
        ]
    if data.sizes.get("cast") == 1:
        steps += [f"sonocline compare {typed} OTHER_CAST"]
    if 0 < months < FEWEST_MONTHS:
        steps += [f"(a forecast needs a record of at least {FEWEST_MONTHS} months)"]
    yield from zip(["next", *[""] * len(steps)], steps, strict=False)


def _typed(names: list[Any], request: Request) -> str:
    """The data and the place, as they would be typed in a command."""
    words = [shlex.quote(fspath(name)) for name in names] if len(names) <= 3 else ["DATA..."]
    for option, degrees in ("--lat", request.lat), ("--lon", request.lon):
        if isinstance(degrees, float | tuple):
            words += [option, ":".join(f"{x:g}" for x in np.atleast_1d(degrees))]
    return " ".join(words)


def _files_line(files: Files) -> tuple[str, str]:
    ends = dict.fromkeys(path.name for path in (files.paths[0], files.paths[-1]))
    return "files", f"{len(files.paths):,}: {' ... '.join(ends)}"


def _range(variable: xr.DataArray) -> str:
    values = variable.values[np.isfinite(variable.values)]
    if not values.size:
        return "no values"
    return f"{values.min():.2f} to {values.max():.2f} {spoken_units(variable)}".strip()


def _depths(data: xr.Dataset) -> str:
    depth = data.depth.values
    return f"{_count(depth.size, 'level')}, {depth[0]:.4g} to {depth[-1]:.5g} m"


def _empty_months(variable: xr.DataArray) -> Integers:
    seen = np.isfinite(variable.values).reshape(len(variable), -1).any(1)
    return month_number(variable.time.values)[~seen]


def _gaps(months: Integers) -> str:
    return f"{_count(months.size, 'month')}: {spans(months)}" if months.size else "none"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
