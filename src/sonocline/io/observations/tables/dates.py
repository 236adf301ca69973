"""Dates from text and numbers. The order of day and month is never guessed."""

import re
import warnings
from itertools import islice
from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.observations.casts import TIME

Times: TypeAlias = NDArray[np.datetime64]

ORDERS = {"dmy": "dmy", "mdy": "mdy"}
SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "s")
NEVER = np.datetime64("NaT", "s")

_NUMERIC_DATE = re.compile(r"(\d\d?)[-/. ](\d\d?)[-/. ](\d{4}|\d\d)(?:[ T,]+(.*))?")
_SHORT_YEAR = re.compile(r"^(\d\d?[-/ ]?[A-Za-z]{3,}[-/ ]?)(\d\d)(?![\d:])")  # 5-Jan-65
_CLOCK = re.compile(r"(?i)(?:1899-12-3\d )?(\d\d?)[:h](\d\d)(?::(\d\d(?:\.\d*)?))? *([ap]m)? *\w*")
_SECONDS_IN = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


def parse_date(text: str, *, order: str | None = None) -> np.datetime64:
    """One date from a file's header, or NaT."""
    return parse_dates([text.strip()], order=order, where="the header")[0]


def parse_dates(texts: list[str], *, order: str | None, where: str, layout: str = "") -> Times:
    """Dates in UTC, with NaT for a text that is not one.

    `layout` is the column's name and units, which may spell the format out.

    >>> parse_dates(["01/02/2024", "13/02/2024 06:00"], order=None, where="").astype(str).tolist()
    ['2024-02-01T00:00:00', '2024-02-13T06:00:00']
    """
    stated = _stated_order(layout)
    probe = to_numbers(list(islice(filter(None, texts), 50)))
    if 2 * np.isfinite(probe).sum() > probe.size:
        return _from_numbers(to_numbers(texts), order or stated, layout, where)
    times = _parsed(texts, "ISO8601")
    rest = np.flatnonzero(np.isnat(times))
    if rest.size:
        others = _year_first([texts[row] for row in rest], order or stated, where)
        # Without a full year the library would take one from today's date.
        others = [_SHORT_YEAR.sub(_full_year, text) for text in others]
        others = [text if len(text) < 60 and re.search(r"\d{4}", text) else "" for text in others]
        iso = _parsed(others, "ISO8601")
        spelt = [text if bad else "" for text, bad in zip(others, np.isnat(iso), strict=True)]
        times[rest] = np.where(np.isnat(iso), _parsed(spelt, "mixed"), iso)
    return times


def parse_clocks(texts: list[str], *, layout: str = "") -> Floats:
    """Seconds since midnight, from 6:30, 06:30:15 PM, 0630, 063015 or a fraction of a day."""
    seconds = np.full(len(texts), np.nan)
    for row, text in enumerate(texts):
        if clock := _CLOCK.fullmatch(text):
            hour = int(clock[1]) % 12 + 12 * (clock[4].lower() == "pm") if clock[4] else clock[1]
            seconds[row] = int(hour) * 3600 + int(clock[2]) * 60 + float(clock[3] or 0)
    if not np.isnan(seconds).all():
        return seconds
    values = to_numbers(texts)
    values = np.where((values >= 0) & (values < 240000), values, np.nan)
    largest = np.nanmax(values, initial=0)
    if (np.nan_to_num(values) % 1).any():
        return values * (86400 if largest < 1 else 3600 if largest < 24 else np.nan)
    packed = values if largest > 2400 or "hhmmss" in layout.lower() else values * 100
    return packed // 10000 * 3600 + packed // 100 % 100 * 60 + packed % 100


def from_parts(year: Floats, month: Floats, day: Floats) -> Times:
    """Dates from split columns, with NaT for one that the calendar does not have."""
    year = np.where((year >= 0) & (year < 100), _century(year), year)
    valid = (year >= 1) & (year < 10000) & (month >= 1) & (month <= 12) & (day >= 1) & (day < 32)
    first = np.where(valid, (np.floor(year) - 1970) * 12 + month - 1, np.nan).astype(
        "datetime64[M]"
    )
    times = after(first.astype(TIME), (day - 1) * 86400)
    return np.where(times.astype("datetime64[M]") == first, times, NEVER)


def from_decimal_years(years: Floats) -> Times:
    """Dates from years with a fraction. Twelfths, however rounded, are the starts of months.

    >>> from_decimal_years(np.array([2004.0, 2004.083, 2004.167])).astype("datetime64[D]")[1]
    np.datetime64('2004-02-01')
    """
    years = np.where((years > 1000) & (years < 3000), years, np.nan)
    months = np.round((years - 1970) * 12)
    if not (np.abs((years - 1970) * 12 - months) > 0.05).any():
        return months.astype("datetime64[M]").astype(TIME)
    start = (np.floor(years) - 1970).astype("datetime64[Y]")
    length = ((start + 1).astype(TIME) - start.astype(TIME)) / np.timedelta64(1, "s")
    return after(start.astype(TIME), years % 1 * length)


def after(start: Times | np.datetime64, seconds: Floats) -> Times:
    """`start` plus `seconds`, or NaT where they are not a sensible number."""
    sensible = np.where(np.abs(seconds) < 1e12, np.round(seconds), np.nan)
    return start + sensible.astype("timedelta64[s]")


def to_numbers(texts: list[str]) -> Floats:
    """Texts as numbers, with either decimal mark; NaN for any that is not one."""
    values = np.asarray(pd.to_numeric([t.replace(",", ".") for t in texts], errors="coerce"), float)
    return np.where(np.abs(values) < 1e15, values, np.nan)


def _parsed(texts: list[str], layout: str) -> Times:
    with warnings.catch_warnings(action="ignore"):
        times = pd.to_datetime(texts, format=layout, utc=True, errors="coerce", cache=False)
    return times.tz_localize(None).to_numpy().astype(TIME)


def _century(year: Floats) -> Floats:
    """A two-digit year is the latest such year that is not in the future."""
    now = pd.Timestamp.now().year
    return now - (now - year) % 100


def _full_year(date: re.Match[str]) -> str:
    return f"{date[1]}{_century(np.array(int(date[2])))}"


def _stated_order(layout: str) -> str | None:
    letters = re.sub(r"[^a-z]", "", layout.lower())
    spellings = {"ymd": "yymmdd", "mdy": "mmddyy|mondayyr", "dmy": "ddmmyy"}
    return next((order for order, words in spellings.items() if re.search(words, letters)), None)


def _year_first(texts: list[str], order: str | None, where: str) -> list[str]:
    """Rewrite dates such as 01/02/2024. One day above 12 settles the order for the column."""
    found = [match for text in texts if (match := _NUMERIC_DATE.fullmatch(text))]
    if order is None:
        day_first, month_first = (any(int(match[i]) > 12 for match in found) for i in (1, 2))
        unequal = next((match[0] for match in found if int(match[1]) != int(match[2])), None)
        if unequal and day_first == month_first:
            raise InputError(
                f"{where} has dates such as {unequal!r}, with day and month in either order: "
                "say which with --dates dmy or --dates mdy"
            )
        order = "dmy" if day_first else "mdy"
    rewritten = {}
    for match in found:
        year, month, day = (int(match[1 + order.index(part)]) for part in "ymd")
        year = int(_century(np.array(year))) if year < 100 else year
        valid = month <= 12  # or the library would swap the two
        rewritten[match[0]] = f"{year}-{month:02}-{day:02} {match[4] or ''}".strip() * valid
    return [rewritten.get(text, text) for text in texts]


def _from_numbers(values: Floats, order: str | None, layout: str, where: str) -> Times:
    if since := re.search(r"(?i)(second|minute|hour|day)s? +since +([\d:T .-]+)", layout):
        return after(parse_date(since[2]), values * _SECONDS_IN[since[1].lower()])
    typical = np.median(values[values > 0]) if (values > 0).any() else 0
    if (np.abs(values) < 100).sum() > 20:  # seconds since the instrument was switched on
        typical = 0
    if 1800 <= typical < 2200:
        return from_decimal_years(values)
    if 1800e4 <= typical < 2200e4 and order in (None, "ymd"):
        return from_parts(values // 1e4, values // 100 % 100, values % 100)
    if order and 1e4 < typical < 1e8 and (typical > 8e4 or _stated_order(layout)):
        scale = 1e4 if typical > 1e6 else 100
        packed = values // (100 * scale), values // scale % 100, values % scale
        return from_parts(*(packed[order.index(part)] for part in "ymd"))
    if 1800e2 <= typical < 2200e2 and np.nanmax(values % 100) <= 12:
        return from_parts(values // 100, values % 100, np.ones_like(values))
    if typical > 1e4 and np.nanmax(values) < 6e4:
        epoch = np.datetime64("1950-01-01", "s") if "juld" in layout.lower() else SPREADSHEET_EPOCH
        return after(epoch, values * 86400)
    if 1e4 < typical < 1e8:
        raise InputError(
            f"{where} has dates such as {typical:.0f}, which can be read in several ways: "
            "give their layout, as in --units time=mmddyy or --units 'time=days since 1950-01-01'"
        )
    if 1800e8 <= typical < 2200e10 and not 2200e8 <= typical < 1800e10:  # yyyymmddhhmm[ss]
        return _parsed([f"{value:.0f}".ljust(14, "0") for value in values], "%Y%m%d%H%M%S")
    return after(np.datetime64(0, "s"), values if 1e8 <= typical < 5e9 else values * np.nan)
