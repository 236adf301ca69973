"""Find a table's header among its first lines, and what each column holds."""

import csv
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sonocline.errors import InputError
from sonocline.io.observations.screening import is_impossible
from sonocline.io.observations.tables.columns import (
    MEASURED,
    WEAK,
    Column,
    flagged_name,
    recognise,
    split_units,
    squash,
)
from sonocline.io.observations.text import number_rows
from sonocline.io.units import UNITS

SEPARATORS = ("\t", ";", ",", "|", "")  # the last is any run of spaces
_STARTS_WITH_NUMBER = re.compile(r"[-+−(]?[.,]?\d")
# Between spaces, units and the second word of "sound speed" belong to the name before them.
_SPACED_CELL = re.compile(
    r"(?i)(?:sound )?(?:depth m\b|temp\w* °?c\b|sal\w* psu\b|(?:speed|velocity) m/s"
    r"|[^\s(\[]+(?: ?[(\[][^)\]]*[)\]])?)"
)


@dataclass(frozen=True)
class Header:
    """How a table is laid out.

    Attributes:
        separator: Between cells; blank for spaces.
        width: The number of columns.
        columns: Those that are read, by position, best first.
        flags: For some of them, the position of their quality flags.
        names: The names of all columns.
        first_row: The line at which the data start.
        preamble: The lines above the header.
    """

    separator: str
    width: int
    columns: dict[int, Column]
    flags: dict[int, int]
    names: list[str]
    first_row: int = 0
    preamble: tuple[str, ...] = ()

    def split(self, line: str) -> list[str]:
        """The cells of a line."""
        return _split(line, self.separator)

    def of(self, *roles: str) -> dict[int, Column]:
        """The columns with these roles."""
        return {at: column for at, column in self.columns.items() if column.role in roles}

    def stated(self, role: str) -> list[str]:
        """Values given above the table, in lines such as `% Start latitude,43.04`, best first."""
        lines = (line.replace('"', "") for line in self.preamble)
        pairs = (re.split(r"\s*[,;=:\t]\s*", line, maxsplit=1) for line in lines)
        found = [(recognise(pair[0]), pair[1].strip(",;\t ")) for pair in pairs if len(pair) == 2]
        ranked = [(column.rank, text) for column, text in found if column and column.role == role]
        return [text for _, text in sorted(ranked, key=lambda pair: pair[0]) if text]


def find_header(lines: list[str], named: Mapping[str, str], where: str) -> Header | None:
    """The last line that names depth and a measurement before the rows of numbers begin."""
    header = None
    for number, line in enumerate(lines):
        if header and _is_data(header, line):
            _check_widths(header, lines, number, where)
            return replace(header, first_row=number)
        if found := _as_header(line, named):
            header = replace(found, preamble=tuple(lines[:number]))
        elif header and not any(map(str.strip, lines[len(header.preamble) + 1 : number][:3])):
            header = _with_units(header, header.split(line.lstrip("#%/ ")))
    return None if named else _bare_profile(lines)


def _split(line: str, separator: str) -> list[str]:
    if not separator:
        return _SPACED_CELL.findall(line)
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _as_header(line: str, named: Mapping[str, str]) -> Header | None:
    if not named and len(re.findall(r"\d+", line)) > 2 * len(re.findall(r"[^\W\d]+", line)):
        return None
    for separator in SEPARATORS:
        names = _split(line.lstrip("#%/ "), separator)
        if len(names) < 2:
            continue
        columns = _columns(names, named)
        roles = {column.role for column in columns.values()}
        if roles & {"depth", "pressure"} and roles & set(MEASURED) and roles >= set(named):
            return Header(separator, len(names), columns, _flags(names, columns), names)
    return None


def _columns(names: list[str], named: Mapping[str, str]) -> dict[int, Column]:
    found = {at: column for at, name in enumerate(names) if (column := recognise(name))}
    found = {at: column for at, column in found.items() if column.role not in named}
    for role, wanted in named.items():
        # An exact match is put last, so that it wins over one without case or units.
        near = [at for at, name in enumerate(names) if squash(wanted) in _spellings(name)]
        for at in [at for at in near if names[at] == wanted][:1] or near[:1]:
            usual = recognise(names[at])
            units = usual.units if usual and usual.role == role else split_units(names[at])[1]
            found[at] = Column(names[at], role, units)
    if "time" in named:
        found = {at: c for at, c in found.items() if c.role not in ("year", "month", "day")}
    chosen: dict[int, Column] = {}
    for at, column in sorted(found.items(), key=lambda item: item[1].rank):
        if column.rank < WEAK or all(other.role != column.role for other in chosen.values()):
            chosen[at] = column
    return chosen


def _spellings(name: str) -> tuple[str, str]:
    return squash(name) or name, squash(split_units(name)[0]) or name


def _flags(names: list[str], columns: dict[int, Column]) -> dict[int, int]:
    """Flags are matched by name; else they follow their column; else one serves the whole row."""
    about = {at: flagged_name(name) for at, name in enumerate(names) if at not in columns}
    bare = [at for at, subject in about.items() if subject == ""]
    flags = {}
    for at, column in columns.items():
        if column.role not in UNITS:
            continue
        same_name = [i for i, subject in about.items() if subject in _spellings(column.name)]
        alone = [other.role for other in columns.values()].count(column.role) == 1
        same_role = [
            i
            for i, subject in about.items()
            if alone and subject and (other := recognise(subject)) and other.role == column.role
        ]
        per_column = len(bare) > 1 or any(squash(names[i]).startswith("qv") for i in bare)
        unnamed = [i for i in bare if (i == at + 1 if per_column else column.role in MEASURED)]
        if candidates := same_name or same_role or unnamed:
            flags[at] = candidates[0]
    return flags


def _is_data(header: Header, line: str) -> bool:
    cells = header.split(line)
    return any(
        at < len(cells) and _STARTS_WITH_NUMBER.match(cells[at])
        for at in header.of("depth", "pressure")
    )


def _with_units(header: Header, cells: list[str]) -> Header:
    """Take units from the row under the names."""
    if any(at < len(cells) and re.match(r"-?\d+[.,]\d", cells[at]) for at in header.columns):
        return header  # a row of data that lacks its depth
    if len(cells) < header.width and not header.separator:
        return header  # with spaces, there is no telling which columns have none
    columns = {
        at: replace(column, units=column.units or cells[at].strip("()[] -"))
        for at, column in header.columns.items()
        if at < len(cells) and squash(cells[at])
    }
    return replace(header, columns=header.columns | columns)


def _check_widths(header: Header, lines: list[str], first: int, where: str) -> None:
    """Refuse rows with cells to spare, whose values would land under the wrong names."""
    for number, line in enumerate(lines[first : first + 200], first + 1):
        cells = header.split(line) if header.separator else line.split()
        if any(cells[header.width :]) and _is_data(header, line):
            raise InputError(
                f"{where}: line {number} has {len(cells)} cells under {header.width} names: name "
                "every column, and quote cells that hold the separator, such as decimal commas"
            )


def _bare_profile(lines: list[str]) -> Header | None:
    """Two columns with no names are depth and sound speed, if one has the values of a speed."""
    first = next((at for at, line in enumerate(lines) if len(number_rows([line], 2))), None)
    if first is None:
        return None
    separator = next((s for s in SEPARATORS if len(_split(lines[first].strip(), s)) == 2), None)
    rows = number_rows(lines[first:], 2)
    like_speed = np.mean(~is_impossible(rows, "sound_speed"), axis=0)
    if separator is None or like_speed.max() < 0.75:
        return None
    names = ["depth", "sound_speed"][:: 1 if like_speed[1] >= like_speed[0] else -1]
    columns = {at: Column(name, name) for at, name in enumerate(names)}
    return Header(separator, 2, columns, {}, names, first, tuple(lines[:first]))
