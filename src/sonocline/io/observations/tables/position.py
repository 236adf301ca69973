"""Where the rows of a table were taken."""

import re

import numpy as np

from sonocline.conventions import Floats
from sonocline.io.observations.report import Report
from sonocline.io.observations.tables.cells import each_distinct, numbers
from sonocline.io.observations.tables.columns import squash
from sonocline.io.observations.tables.sheets import Sheet
from sonocline.io.observations.text import parse_angle


def row_degrees(sheet: Sheet, role: str, report: Report) -> Floats | float:
    """Each row's "lat" or "lon", from its columns or else from the lines above the table."""
    if not (columns := sheet.header.of(role)):
        return next((parse_angle(text) for text in sheet.header.stated(role)), np.nan)
    at, column = next(iter(columns.items()))
    degrees = _numbers(sheet, at, report)
    if (impossible := np.abs(degrees) > (90 if role == "lat" else 360)).any():
        degrees = np.where(impossible, np.nan, degrees)
    for at in sheet.header.of(f"{role}_minutes"):
        if not (degrees % 1 > 0).any():  # else the minutes are in them already
            minutes = np.nan_to_num(np.abs(_numbers(sheet, at, report)))
            degrees = np.copysign(np.abs(degrees) + minutes / 60, degrees)
    if _is_negative(column.units):
        report.note(f"{column.name!r} counts {'south' if role == 'lat' else 'west'}wards")
        return -np.abs(degrees)
    for at in sheet.header.of(f"{role}_side"):
        negative = each_distinct(sheet.cells[at], lambda texts: np.vectorize(_is_negative)(texts))
        degrees = np.where(negative, -np.abs(degrees), degrees)
    return degrees


def _is_negative(side: str) -> bool:
    return bool(re.fullmatch("(deg(rees?)?)?(w|west|s|south)", squash(side)))


def _numbers(sheet: Sheet, at: int, report: Report) -> Floats:
    column = sheet.header.columns[at]
    where = f"{sheet.where}: column {column.name!r}"
    cells = sheet.cells[at]
    return numbers(cells, column.role, decimal=sheet.decimal, where=where, report=report)[0]
