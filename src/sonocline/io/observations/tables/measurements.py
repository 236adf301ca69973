"""The measured columns of a table, in the data model's units and without flagged values."""

import re

import numpy as np

from sonocline.conventions import Floats, Mask
from sonocline.errors import InputError
from sonocline.io.observations.downcast import with_salinity
from sonocline.io.observations.report import Report
from sonocline.io.observations.screening import POSSIBLE, is_impossible
from sonocline.io.observations.tables.cells import each_distinct, numbers
from sonocline.io.observations.tables.sheets import Sheet
from sonocline.io.request import Request
from sonocline.io.units import UNITS, measures

# Doubtful or bad in the schemes of WOCE, Argo, SeaDataNet, QARTOD and BATS; good in none.
BAD_FLAGS = r"(-?3|4)(\.0*)?|bad|fail(ed)?|suspect|doubtful|questionable"
SCHEMES_WITH_BAD_8 = "odv|qual$|^qf$"  # ODV and CalCOFI; elsewhere 8 is "interpolated"
USUAL_GAPS = (-9, -9.9, -9.99, -99, -99.9, -99.99, -999, -999.9, -9999, 99, 99.9, 99.99, 999, 9999)


def measurements(sheet: Sheet, request: Request, report: Report) -> dict[str, Floats]:
    """Each quantity from its best column, with gaps filled from any other that holds the same."""
    samples: dict[str, Floats] = {}
    roles = {column.role for column in sheet.header.columns.values()}
    for at, column in sheet.header.of(*UNITS).items():
        if column.role == "conductivity" and roles & {"salinity", "sound_speed"}:
            continue
        quantity, values = _converted(sheet, at, request, report)
        if at in sheet.header.flags:
            flagged = _flagged(sheet, sheet.header.flags[at]) & ~np.isnan(values)
            report.drop(flagged.sum(), f"{quantity} value", "flagged as bad")
            values[flagged] = np.nan
        if quantity in samples:
            best = samples[quantity]
            gap = np.isnan(best) | (
                is_impossible(best, quantity) if quantity in POSSIBLE else False
            )
            values = np.where(gap & ~np.isnan(values), values, best)
        samples[quantity] = values
    if {"depth", "pressure"} <= set(samples) and _disagree(samples["depth"], samples["pressure"]):
        del samples["depth" if _is_sea_floor(samples["depth"], samples["pressure"]) else "pressure"]
    return with_salinity(samples, report)


def _converted(sheet: Sheet, at: int, request: Request, report: Report) -> tuple[str, Floats]:
    column = sheet.header.columns[at]
    quantity, where = column.role, f"{sheet.where}: column {column.name!r}"
    values, typed = numbers(
        sheet.cells[at], quantity, decimal=sheet.decimal, where=where, report=report
    )
    values = np.where(np.isinf(values), np.nan, values)
    units = request.units.get(quantity) or typed or column.units
    for axis, other in (("depth", "pressure"), ("pressure", "depth")):
        if column.role == axis and measures(units, other):
            quantity = other
    if not units and quantity == "conductivity":
        raise InputError(f"{where} has no units: give them, as in --units conductivity=S/m")
    if not units and quantity != "salinity":
        report.note(f"{column.name!r} has no units and is read as {UNITS[quantity][0].name}")
    if (
        quantity == "salinity"
        and "kg" in units
        and not (column.kind or "salinity" in request.kinds)
    ):
        report.note(f"{column.name!r} is read as practical salinity; if not, give --salinity-kind")
    # An even draw of the rows is enough to judge a column by.
    drawn = values[:: 1 + values.size // 5000]
    drawn = drawn[~np.isnan(drawn) & ~np.isin(drawn, USUAL_GAPS) & (np.abs(drawn) < 99999)]
    if quantity == "depth" and drawn.size and np.median(drawn) < 0 and drawn.max() <= 1:
        report.note("depth from height, which is negative in the water")
        values, drawn = 0.0 - values, -drawn
    standard = report.standard(drawn, quantity, units, where=where)
    if quantity in POSSIBLE and drawn.size:
        diluted = (
            quantity == "salinity" and not units and 0.02 < np.median(drawn) < drawn.max() < 0.042
        )
        if diluted or is_impossible(standard, quantity).mean() > 0.5:
            raise InputError(
                f"{where} has values such as {np.median(drawn):g}, which are not "
                f"{units or UNITS[quantity][0].name} in the sea: give its units with --units "
                f"{quantity}=UNITS, or name another with --column {quantity}=NAME"
            )
    return quantity, report.standard(values, quantity, units, where=where)


def _flagged(sheet: Sheet, at: int) -> Mask:
    eight = re.search(SCHEMES_WITH_BAD_8, sheet.header.names[at].lower())
    bad = re.compile(BAD_FLAGS + r"|8(\.0*)?" * bool(eight), re.IGNORECASE)
    return each_distinct(
        sheet.cells[at],
        lambda texts: np.array([bool(bad.fullmatch(text.replace(",", "."))) for text in texts]),
    )


def _disagree(depth: Floats, pressure: Floats) -> bool:
    apart = np.abs(depth - pressure) > 2 + 0.05 * pressure
    return bool(2 * apart.sum() > (~np.isnan(depth + pressure)).sum())


def _is_sea_floor(depth: Floats, pressure: Floats) -> bool:
    """A column called depth may be the station's, as in WOCE's files. It then seldom changes."""
    return bool((np.abs(np.diff(depth)) > 0).sum() < 0.75 * (np.abs(np.diff(pressure)) > 0).sum())
