"""Observations in; casts, or the monthly history of a station, out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr
from numpy.typing import NDArray

from sonocline.conventions import Mask, with_attributes
from sonocline.errors import InputError, notify
from sonocline.io.observations.arrays import cast_arrays
from sonocline.io.observations.casts import Casts, concatenate
from sonocline.io.observations.formats import MOORING, holds_observations, read_files
from sonocline.io.observations.monthly import monthly_history
from sonocline.io.observations.outliers import drop_outliers
from sonocline.io.observations.place import asked_casts, asked_points, stations
from sonocline.io.observations.report import Report
from sonocline.io.observations.screening import (
    drop_impossible,
    drop_overturned,
    drop_spikes,
    is_impossible,
)
from sonocline.io.request import Request
from sonocline.seawater.depth import teos10_depth

YEARS = np.array(["1800", "2200"], "datetime64[s]")


def recognises(path: Path) -> bool:
    """Whether `path` holds observations."""
    return holds_observations(Path(path))


def read_observed_casts(paths: Sequence[Path], **options: Any) -> xr.Dataset:
    """Screened casts on `(cast, depth)`, in order of time."""
    request, report = Request.of(**options), Report()
    casts, product = _read(paths, request, report)
    casts = _screened(casts, paths, report, one_station=len(asked_points(request)) == 1)
    if request.salinity is not None and {"temperature", "sound_speed"} <= set(casts.samples):
        # An XBT's own sound speed rests on an assumed salinity, which the user's replaces.
        unsalted = np.isnan(casts.samples.get("salinity", np.nan))
        casts.samples["sound_speed"][unsalted & ~np.isnan(casts.samples["temperature"])] = np.nan
    data = cast_arrays(casts, _label(paths), report)
    return _described(data, paths, report, product=product, sampling="casts")


def read_observed_history(paths: Sequence[Path], **options: Any) -> xr.Dataset:
    """The monthly history of one station. Several moorings or points come back along `station`."""
    request, report, source = Request.of(**options), Report(), _label(paths)
    casts, product = _read(paths, request, report)
    undated = np.isnat(casts.time) | _is_mistyped(casts.time)
    if undated.all():
        raise InputError(
            f"{source} gives no dates, which a history needs: name their column with "
            "--column time=NAME, or read it as casts"
        )
    report.drop(undated.sum(), "cast", "with no possible date")
    casts, moored = casts.select(~undated), product == MOORING
    histories = [
        _history(part, paths, report, moored=moored).assign_coords(lat=lat, lon=lon)
        for part, (lat, lon) in stations(casts, request, source, report, moored=moored)
    ]
    listed = len(histories) > 1 or any(
        isinstance(x, np.ndarray) for x in (request.lat, request.lon)
    )
    data = _side_by_side(histories) if listed else histories[0]
    sampling = "monthly mean" if moored else "casts"
    report.note(f"monthly {'means of the readings' if moored else 'medians of the casts'}")
    return _described(data, paths, report, product=product, sampling=sampling)


def _is_mistyped(time: NDArray[np.datetime64]) -> Mask:
    """Casts in the future, and years after all others, as when 2051 is typed for 2015."""
    now = np.datetime64("now")
    past, future = time[time <= now], time[time > now]
    detached = past.size > future.size > 0 and future.min() - past.max() > np.timedelta64(730, "D")
    return (time > now) & detached


def _label(paths: Sequence[Path]) -> str:
    return str(paths[0]) + (f" (with {len(paths) - 1} more)" if len(paths) > 1 else "")


def _read(paths: Sequence[Path], request: Request, report: Report) -> tuple[Casts, str]:
    """The asked casts of all files, and the names of their products."""
    products = read_files(paths, request, report)
    casts = concatenate(list(products.values()))
    casts.time[(casts.time < YEARS[0]) | (casts.time > YEARS[1])] = np.datetime64("NaT")
    return asked_casts(casts, request, _label(paths), report), ", ".join(products)


def _with_depth(casts: Casts, report: Report) -> Casts:
    """Give every sample a depth. Pressure stays only if it is what all of them were taken on."""
    samples = dict(casts.samples)
    if "pressure" in samples:
        depth = samples.get("depth", np.full(casts.cast.size, np.nan))
        rows = np.flatnonzero(np.isnan(depth) & (np.abs(samples["pressure"]) < 12000))
        depth[rows] = teos10_depth(samples["pressure"][rows], casts.lat[casts.cast[rows]])
        report.note("depth from pressure" if rows.size else None)
        if "depth" in samples:
            del samples["pressure"]
        samples["depth"] = depth
    unusable = is_impossible(samples["depth"], "depth") | np.isnan(samples["depth"])
    report.drop(unusable.sum(), "row", "with no possible depth")
    return replace(casts, samples=samples).with_samples(~unusable)


def _screened(casts: Casts, paths: Sequence[Path], report: Report, *, one_station: bool) -> Casts:
    casts = _with_depth(casts, report)
    drop_impossible(casts, report)
    count, casts = casts.cast.size, casts.in_time_order().in_depth_order()
    report.note("samples of one cast at the same depth are merged" * (casts.cast.size < count))
    drop_spikes(casts, report)
    drop_overturned(casts, report)
    drop_outliers(casts, report, one_station=one_station)
    known = {name: ~np.isnan(casts.samples[name]) for name in casts.variables}
    empty = {name for name, rows in known.items() if not rows.any()}
    if not (set(known) - empty) & {"temperature", "sound_speed"}:
        losses = f" (dropped: {report.losses()})" if report.dropped else ""
        raise InputError(
            f"{_label(paths)} has no usable temperature or sound speed{losses}: add a file that has"
        )
    samples = {name: values for name, values in casts.samples.items() if name not in empty}
    return replace(casts, samples=samples).with_samples(np.any(list(known.values()), axis=0))


def _history(casts: Casts, paths: Sequence[Path], report: Report, *, moored: bool) -> xr.Dataset:
    casts = _screened(casts, paths, report, one_station=True)
    names = casts.variables
    if {"temperature", "sound_speed"} <= set(names):
        alone = np.isnan(casts.samples["temperature"]) & ~np.isnan(casts.samples["sound_speed"])
        if not alone.any():  # one formula for all years, rather than each instrument's own
            names.remove("sound_speed")
    names.sort(key=lambda name: (name == "salinity", np.isnan(casts.samples[name]).sum()))
    history = monthly_history(casts, names, moored=moored)
    if not history.time.size:
        raise InputError(f"{_label(paths)} has too few depths for a history: read it as casts")
    return history


def _side_by_side(histories: list[xr.Dataset]) -> xr.Dataset:
    """Several stations, each interpolated to the depths of all."""
    data = xr.concat(histories, "station", coords=["lat", "lon"], join="outer", data_vars="all")
    months = xr.date_range(data.time.values[0], data.time.values[-1], freq="MS", unit="ns")
    data = data.interpolate_na("depth", max_gap=200).reindex(time=months)
    lon = np.unwrap(data.lon.values, period=360)
    return data.assign_coords(lon=("station", lon)).transpose("time", "depth", "station")


def _described(data: xr.Dataset, paths: Sequence[Path], report: Report, **about: str) -> xr.Dataset:
    if report.dropped:
        notify(f"{_label(paths)}: dropped {report.losses()}")
    about |= {"conversions": "; ".join(report.conversions), "dropped": report.losses()}
    if report.simulated:
        about["simulated"] = "true"
    return with_attributes(data).assign_attrs(about)
