"""The time of each row, from whichever columns give it."""

import calendar
import re
from collections.abc import Iterator
from functools import partial

import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError, choose
from sonocline.io.observations.tables import dates
from sonocline.io.observations.tables.cells import each_distinct
from sonocline.io.observations.tables.dates import Times
from sonocline.io.observations.tables.sheets import Sheet
from sonocline.io.request import Request

_MONTHS = {name.lower(): str(number) for number, name in enumerate(calendar.month_abbr) if name}
_ELAPSED = r"(?i)s|secs?|seconds?|ms|min|minutes"


def row_times(sheet: Sheet, request: Request) -> Times | None:
    """Each row's time from the best source that has one for it, or None if there is no source."""
    times: Times | None = None
    doubts: list[InputError] = []
    clocks: list[int] = []
    for source in _sources(sheet, request, clocks, doubts):
        times = source if times is None else np.where(np.isnat(times), source, times)
    if times is None or np.isnat(times).all():
        if doubts:
            raise doubts[0]
        return None
    if (clocks or sheet.header.of("hour")) and _are_midnights(times):
        times = dates.after(times, np.nan_to_num(_time_of_day(sheet, clocks, request)))
    return times


def _are_midnights(times: Times) -> bool:
    return not (times[~np.isnat(times)].view(np.int64) % 86400).any()


def _layout(sheet: Sheet, at: int, request: Request) -> str:
    column = sheet.header.columns[at]
    return request.units.get("time") or f"{column.name} {column.units}"


def _sources(
    sheet: Sheet, request: Request, clocks: list[int], doubts: list[InputError]
) -> Iterator[Times]:
    """Yield the best column of dates, then the split ones. Note clocks and doubtful columns."""
    order = choose(dates.ORDERS, request.dates, "order of dates") if request.dates else None
    split = _split_dates(sheet)
    dated = False
    columns = sheet.header.of("time")
    # Of equally good names, the column that is fullest belongs to these samples.
    for at in sorted(columns, key=lambda at: (columns[at].rank, -sheet.cells[at].count())):
        column, cells = columns[at], sheet.cells[at]
        if re.fullmatch(_ELAPSED, column.units) or not cells.cat.categories.size:
            continue
        example, where = cells.cat.categories[0], f"{sheet.where}: column {column.name!r}"
        if _is_clock(column.name, example, beside_date=dated or split is not None):
            clocks.append(at)
        elif not dated:
            layout = _layout(sheet, at, request)
            try:
                times = each_distinct(
                    cells, partial(dates.parse_dates, order=order, where=where, layout=layout)
                )
            except InputError as doubt:
                doubts.append(doubt)
                continue
            dated = not np.isnat(times).all()
            if not dated and not re.fullmatch(r"\d{1,3}(\.\d*)?", example):  # elapsed seconds
                doubts.append(
                    InputError(f"{where} has {example!r}, which is no date: write 2024-01-31")
                )
            yield times
    if split is not None:
        yield split


def _is_clock(name: str, example: str, *, beside_date: bool) -> bool:
    """A bare number is a time of day only in a column that is named so, beside the date."""
    if re.fullmatch(r"(1899-12-3\d )?\d\d?[:h].*", example):
        return True
    named = re.search("(?i)time|hh|heure|hora|uhr", name) and "date" not in name.lower()
    return bool(beside_date and named and re.fullmatch(r"-?\d{0,6}([.,]\d*)?", example))


def _part(sheet: Sheet, role: str) -> Floats | None:
    def parse(texts: list[str]) -> Floats:
        return dates.to_numbers([_MONTHS.get(text[:3].lower(), text) for text in texts])

    return next((each_distinct(sheet.cells[at], parse) for at in sheet.header.of(role)), None)


def _split_dates(sheet: Sheet) -> Times | None:
    year, month, day, yearday = (_part(sheet, role) for role in ("year", "month", "day", "yearday"))
    if year is None:
        # A column called "month" may hold whole dates, such as 2024-01.
        parse = partial(dates.parse_dates, order=None, where=f"{sheet.where}: the month or day")
        whole = (each_distinct(sheet.cells[at], parse) for at in sheet.header.of("month", "day"))
        return next((times for times in whole if not np.isnat(times).all()), None)
    ones = np.ones_like(year)
    if month is not None:
        return dates.from_parts(year, month, ones if day is None else day)
    if (days := day if yearday is None else yearday) is not None:
        return dates.after(dates.from_parts(year, ones, ones), (days - 1) * 86400)
    return dates.from_decimal_years(year) if (np.nan_to_num(year) % 1).any() else None


def _time_of_day(sheet: Sheet, clocks: list[int], request: Request) -> Floats:
    if clocks:
        parse = partial(dates.parse_clocks, layout=_layout(sheet, clocks[0], request))
        seconds = each_distinct(sheet.cells[clocks[0]], parse)
    else:
        hour, minute = _part(sheet, "hour"), _part(sheet, "minute")
        seconds = np.zeros(len(sheet.cells)) if hour is None else hour * 3600
        seconds += 0 if minute is None or hour is None else minute * 60
    return np.where((seconds >= 0) & (seconds <= 86400), seconds, 0)
