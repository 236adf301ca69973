"""Read casts from rows: bottle and CTD tables, CastAway files and plain profiles alike."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sonocline.conventions import Floats
from sonocline.errors import choose
from sonocline.io.observations.casts import Casts, concatenate
from sonocline.io.observations.downcast import downcast, vertical
from sonocline.io.observations.instruments.sounders import without_padding
from sonocline.io.observations.place import placed
from sonocline.io.observations.report import Report
from sonocline.io.observations.screening import is_impossible, reject
from sonocline.io.observations.tables import dates
from sonocline.io.observations.tables.cells import numbers
from sonocline.io.observations.tables.columns import MEASURED, NAMES, recognise, squash
from sonocline.io.observations.tables.grouping import group_rows
from sonocline.io.observations.tables.measurements import measurements
from sonocline.io.observations.tables.sheets import Sheet, read_sheets
from sonocline.io.observations.tables.timing import row_times
from sonocline.io.observations.text import parse_angle
from sonocline.io.request import Request
from sonocline.seawater.conversions import in_situ_temperature, practical_salinity

ROLES = {role: role for role in NAMES} | {"latitude": "lat", "longitude": "lon", "date": "time"}


def read_table(path: Path, request: Request, report: Report) -> Casts:
    """The casts of a text table, or of every sheet of a workbook."""
    named, units = (
        {choose(ROLES, role, "kind of column"): text for role, text in given.items()}
        for given in (request.columns, request.units)
    )
    sheets, request = read_sheets(path, named), replace(request, units=units)
    names = [path.stem + f" {n}" * (len(sheets) > 1) for n in range(1, len(sheets) + 1)]
    return concatenate([_casts(s, n, request, report) for s, n in zip(sheets, names, strict=True)])


def _casts(sheet: Sheet, name: str, request: Request, report: Report) -> Casts:
    for at in sheet.header.of("simulated"):
        report.simulated |= "true" in {str(label).lower() for label in sheet.cells[at].unique()}
    samples = measurements(sheet, request, report)
    times = row_times(sheet, request)
    keys = pd.DataFrame(
        {
            "time": _stated_time(sheet, request) if times is None else times,
            "lat": _coordinate(sheet, "lat", report),
            "lon": _coordinate(sheet, "lon", report),
        }
        | {f"label {at}": sheet.cells[at] for at in sorted(sheet.header.of("cast"))},
        index=sheet.cells.index,
        copy=False,
    )
    casts = placed(group_rows(keys, samples, name=name), request)
    measured = np.any([~np.isnan(samples[key]) for key in MEASURED if key in samples], axis=0)
    casts = casts.with_samples(measured)
    wanted = np.bincount(casts.cast, minlength=len(casts)) > 0
    if times is not None:  # such as a row of totals
        report.drop(np.isnat(casts.time)[casts.cast].sum(), "row", "with no date")
        wanted &= ~np.isnat(casts.time)
    casts = casts.select(wanted)
    if len(casts) == 1:
        casts = _single_cast(casts, report)
    return _in_usual_kinds(casts, sheet, request, report)


def _stated(sheet: Sheet, role: str) -> list[str]:
    """Values given above the table, in lines such as `% Start latitude,43.04`, best first."""
    pairs = (
        re.split(r"\s*[,;=:\t]\s*", line.replace('"', ""), maxsplit=1)
        for line in sheet.header.preamble
    )
    found = [(recognise(pair[0]), pair[1].strip(",;\t ")) for pair in pairs if len(pair) == 2]
    ranked = [(column.rank, text) for column, text in found if column and column.role == role]
    return [text for _, text in sorted(ranked, key=lambda pair: pair[0]) if text]


def _stated_time(sheet: Sheet, request: Request) -> np.datetime64:
    date, *rest = _stated(sheet, "time") or [""]
    order = request.dates and choose(dates.ORDERS, request.dates, "order of dates")
    time = dates.parse_dates([date], order=order, where=f"{sheet.where}: the heading")
    if rest and time[0] == time[0].astype("datetime64[D]"):
        time = dates.after(time, np.nan_to_num(dates.parse_clocks(rest[:1])))
    return time[0]


def _coordinate(sheet: Sheet, role: str, report: Report) -> Floats | float:
    for at, column in sheet.header.of(role).items():
        where = f"{sheet.where}: column {column.name!r}"
        values, _ = numbers(
            sheet.cells[at], role, decimal=sheet.decimal, where=where, report=report
        )
        values[~(np.abs(values) <= (90 if role == "lat" else 360))] = np.nan
        if re.fullmatch("(deg(rees?)?)?(w|west|s|south)", squash(column.units)):
            report.note(f"{column.name!r} counts {'south' if role == 'lat' else 'west'}wards")
            return -np.abs(values)
        return values
    return next((parse_angle(text) for text in _stated(sheet, role)), np.nan)


def _single_cast(casts: Casts, report: Report) -> Casts:
    """Keep the downcast, if the rows are an instrument's trace and not bottles in any order."""
    samples, depth = casts.samples, vertical(casts.samples)
    depth = depth[np.abs(depth) < 20000]
    turns = np.count_nonzero(np.diff(np.diff(depth) > 0))
    smooth = depth.size > 50 and np.median(np.abs(np.diff(depth))) < np.ptp(depth) / 20
    if depth.size and (smooth or turns <= 1) and _descends_once(depth):
        samples = downcast(samples, report)
    if set(samples) == {"depth", "sound_speed"}:
        samples = without_padding(samples, report)
    return replace(casts, cast=np.zeros(vertical(samples).size, int), samples=samples)


def _descends_once(depth: Floats) -> bool:
    """Whether what follows the deepest row only goes back over water already sampled."""
    down = depth[: depth.argmax() + 1]
    return bool(down.size >= 3 and np.ptp(down) > 0.8 * np.ptp(depth)) or down.size == depth.size


def _in_usual_kinds(casts: Casts, sheet: Sheet, request: Request, report: Report) -> Casts:
    """Turn absolute salinity into practical, and potential temperature into in-situ."""
    stated = {column.role: column.kind for column in reversed(sheet.header.columns.values())}
    stated |= request.kinds
    absolute = stated.get("salinity") == "absolute"
    kind = stated.get("temperature") or "in-situ"
    if kind == "in-situ" and not absolute:
        return casts
    axis = "depth" if "depth" in casts.samples else "pressure"
    casts = casts.with_samples(~is_impossible(vertical(casts.samples), "depth"))
    for name in casts.variables:
        reject(casts, name, is_impossible(casts.samples[name], name), "out of range", report)
    samples = dict(casts.samples)
    place = {axis: samples[axis], "lat": casts.lat[casts.cast], "lon": casts.lon[casts.cast]}
    if absolute and "salinity" in samples:
        report.note("salinity from absolute to practical")
        samples["salinity"] = practical_salinity(samples["salinity"], **place)
    if kind != "in-situ" and "temperature" in samples:
        report.note(f"temperature from {kind} to in-situ")
        samples["temperature"] = in_situ_temperature(
            samples["temperature"], kind=kind, salinity=samples.get("salinity", np.nan), **place
        )
    return replace(casts, samples=samples)
