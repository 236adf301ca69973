"""Read casts from rows: bottle and CTD tables, CastAway files and plain profiles alike."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from sonocline.errors import choose
from sonocline.io.observations.casts import Casts, concatenate
from sonocline.io.observations.downcast import vertical
from sonocline.io.observations.place import placed
from sonocline.io.observations.report import Report
from sonocline.io.observations.screening import is_impossible, reject
from sonocline.io.observations.tables import dates
from sonocline.io.observations.tables.columns import MEASURED, NAMES
from sonocline.io.observations.tables.grouping import group_rows
from sonocline.io.observations.tables.measurements import measurements
from sonocline.io.observations.tables.position import row_degrees
from sonocline.io.observations.tables.sheets import Sheet, read_sheets
from sonocline.io.observations.tables.timing import row_times
from sonocline.io.observations.tables.traces import downcasts, split_at_restarts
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
            "lat": row_degrees(sheet, "lat", report),
            "lon": row_degrees(sheet, "lon", report),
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
    if not sheet.header.of("cast"):
        casts = split_at_restarts(casts)
    casts = downcasts(casts, report)
    return _in_usual_kinds(casts, sheet, request, report)


def _stated_time(sheet: Sheet, request: Request) -> np.datetime64:
    date, *rest = sheet.header.stated("time") or [""]
    order = request.dates and choose(dates.ORDERS, request.dates, "order of dates")
    time = dates.parse_dates([date], order=order, where=f"{sheet.where}: the heading")
    if rest and time[0] == time[0].astype("datetime64[D]"):
        time = dates.after(time, np.nan_to_num(dates.parse_clocks(rest[:1])))
    return time[0]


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
