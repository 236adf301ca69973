"""Observations in; casts, or the monthly history of a station, out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import with_attributes
from sonocline.errors import InputError, notify
from sonocline.io.netcdf import open_netcdf
from sonocline.io.observations import argo, moorings
from sonocline.io.observations.arrays import cast_arrays
from sonocline.io.observations.casts import Casts, concatenate
from sonocline.io.observations.instruments import seabird, sounders, xbt
from sonocline.io.observations.monthly import monthly_history
from sonocline.io.observations.outliers import drop_outliers
from sonocline.io.observations.place import asked_casts, asked_points, placed, stations
from sonocline.io.observations.report import Report
from sonocline.io.observations.screening import (
    drop_impossible,
    drop_overturned,
    drop_spikes,
    is_impossible,
)
from sonocline.io.observations.tables.sheets import TABLE_SUFFIXES, NotCastsError
from sonocline.io.observations.tables.table import read_table
from sonocline.io.request import Request
from sonocline.seawater.depth import teos10_depth

ARGO, MOORING, TABLE = "Argo profiles", "tropical mooring", "table of casts"
NETCDF_SUFFIXES = (".nc", ".nc4", ".cdf")
INSTRUMENTS: dict[str, tuple[str, Callable[[Path, Report], Casts]]] = {
    ".asvp": ("Kongsberg profile", sounders.read_asvp),
    ".svp": ("CARIS profile", sounders.read_svp),
    ".vel": ("HYPACK profile", sounders.read_vel),
    ".mbsvp": ("MB-System profile", sounders.read_mbsvp),
    ".cnv": ("Sea-Bird cast", seabird.read_cnv),
    ".edf": ("Sippican probe", xbt.read_edf),
}
YEARS = np.array(["1800", "2200"], "datetime64[s]")


def recognises(path: Path) -> bool:
    """Whether `path` holds observations. Text is judged by its ending, NetCDF by its header."""
    return _product(Path(path)) is not None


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
    undated = np.isnat(casts.time)
    if undated.all():
        raise InputError(
            f"{source} gives no dates, which a history needs: name their column with "
            "--column time=NAME, or read it as casts"
        )
    report.drop(undated.sum(), "cast", "with no date")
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


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _product(path: Path) -> str | None:
    if _suffix(path) in NETCDF_SUFFIXES:
        with open_netcdf(path) as file:
            return ARGO if argo.is_argo(file) else MOORING if moorings.is_mooring(file) else None
    if _suffix(path) in INSTRUMENTS:
        return INSTRUMENTS[_suffix(path)][0]
    return TABLE if _suffix(path) in TABLE_SUFFIXES else None


def _label(paths: Sequence[Path]) -> str:
    return str(paths[0]) + (f" (with {len(paths) - 1} more)" if len(paths) > 1 else "")


def _read(paths: Sequence[Path], request: Request, report: Report) -> tuple[Casts, str]:
    """The asked casts of all files, and the names of their products."""
    files: dict[str | None, list[Path]] = {}
    for path in map(Path, paths):
        files.setdefault(_product(path), []).append(path)
    if None in files:
        raise InputError(f"{files[None][0]} holds no casts: read it apart from the observations")
    parts: list[tuple[str, Casts]] = []
    strays: list[NotCastsError] = []
    for product, group in files.items():
        if product in (ARGO, MOORING):
            read = argo.read_argo if product == ARGO else moorings.read_moorings
            parts.append((product, read(group, report)))
        elif product == TABLE:
            for path in group:
                try:
                    parts.append((product, read_table(path, request, report)))
                except NotCastsError as stray:
                    strays.append(stray)
        else:
            parts += [(str(product), INSTRUMENTS[_suffix(p)][1](p, report)) for p in group]
    if not parts:
        raise strays[0]
    for skipped in strays:  # a folder of casts often has notes or a station list in it too
        notify(f"skipped {skipped}")
    casts = concatenate([placed(part, request) for _, part in parts])
    casts.time[(casts.time < YEARS[0]) | (casts.time > YEARS[1])] = np.datetime64("NaT")
    products = ", ".join(dict.fromkeys(product for product, _ in parts))
    return asked_casts(casts, request, _label(paths), report), products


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
    casts = casts.in_time_order().in_depth_order()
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
    return with_attributes(data).assign_attrs(about)
