"""Numbers from cells, however they were typed."""

import re
import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.observations.report import Report
from sonocline.io.observations.text import parse_angle
from sonocline.io.units import UNITS, find_unit

_MARKS = {"", "-", "--", "---", ".", "?", "#N/A", "NaN", "NaT"}
_WORDS = {"nd", "n.d.", "na", "n/a", "nan", "none", "null", "missing"}
GAPS = _MARKS | _WORDS | {word.upper() for word in _WORDS}
IN_THOUSANDS = ("depth", "pressure", "sound_speed", "conductivity")

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,' ])\d{3}((?!\1)[.,]\d*)?")
_CELL = re.compile(r"([-+(]?) *(\d[\d.,' ]*|[.,]\d+)([eE][-+]?\d+)?([-)]?) *(\D.*)?")


def numbers(
    cells: pd.Series, role: str, *, decimal: str, where: str, report: Report
) -> tuple[Floats, str]:
    """A column as numbers, and the units that were typed beside them, if any."""
    if cells.dtype.kind in "fiu":
        return cells.to_numpy(float), ""
    codes, distinct = pd.factorize(cells)
    texts = [_plain(str(cell)) for cell in distinct]
    parsed = [_number(text, role, decimal) for text in texts]
    values = np.array([value for value, _ in parsed] + [np.nan])
    unread = np.isnan(values) & [text not in GAPS for text in (*texts, "")]
    count = unread[codes].sum()
    if count > (~np.isnan(values))[codes].sum():
        raise InputError(
            f"{where} has {texts[unread.argmax()]!r} where a number should be: mend the column, "
            f"or name the right one with --column {role}=NAME"
        )
    report.drop(count, f"{role} cell", "with no number in it")
    units = sorted({unit for _, unit in parsed if unit})
    if len(units) > 1:
        raise InputError(f"{where} mixes {' and '.join(units)}: use one unit throughout")
    return values[codes], "".join(units)


def each_distinct(cells: pd.Series, parse: Callable[[list[str]], np.ndarray]) -> np.ndarray:
    """Parse each different text of a column once. Empty cells are handed over as ""."""
    if isinstance(cells.dtype, pd.CategoricalDtype):
        return parse([*cells.cat.categories.tolist(), ""])[cells.cat.codes.to_numpy()]
    codes, distinct = pd.factorize(cells)
    return parse([*(str(cell).strip() for cell in distinct), ""])[codes]


def _plain(text: str) -> str:
    return re.sub("[−–]", "-", unicodedata.normalize("NFKC", text).strip())


def _number(text: str, role: str, decimal: str) -> tuple[float, str]:
    """The value of a cell and the name of its unit.

    >>> _number("1.234,5 m", "depth", ","), _number("(64.5)", "lon", ".")
    ((1234.5, 'm'), (-64.5, ''))
    """
    if role in ("lat", "lon") and re.search(r"(?i)\d[°º: ]+\d|^[nsew]|[nsew°]$", text):
        return parse_angle(text), ""
    if not (cell := _CELL.fullmatch(text)):
        return np.nan, ""
    opening, digits, exponent, closing, units = cell.groups("")
    unit = None
    if units and role in UNITS:
        unit = find_unit(units, role) or (find_unit(units, "pressure") if role == "depth" else None)
    digits = digits.strip()
    if role in IN_THOUSANDS and (grouped := _GROUPED.fullmatch(digits)):
        mark, fraction = grouped.groups()
        if mark != decimal or fraction:  # "1.234" alone is up to the table's decimal mark
            digits = digits.replace(mark, "")
    if (units and not unit) or not re.fullmatch(r"\d*[.,]?\d*", digits):
        return np.nan, ""
    value = float(digits.replace(",", ".") + exponent)
    return -value if opening in ("-", "(") or closing == "-" else value, unit.name if unit else ""
