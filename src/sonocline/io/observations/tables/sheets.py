"""Find the table in a text file or a workbook, and load the columns that matter."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

import pandas as pd

from sonocline.errors import InputError
from sonocline.io.archives import unpacked
from sonocline.io.observations.tables.cells import GAPS
from sonocline.io.observations.tables.header import Header, find_header
from sonocline.io.observations.text import open_text

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tab", ".asc", *WORKBOOK_SUFFIXES)
HEAD_LINES = 2000  # the header must be among these
LONGEST_LINE = 100_000


class NotCastsError(InputError):
    """A text file or workbook in which there is no table of casts."""


@dataclass(frozen=True)
class Sheet:
    """A table: `cells` has the columns that `header` knows, under their positions."""

    where: str
    header: Header
    cells: pd.DataFrame
    decimal: str


def read_sheets(path: Path, named: Mapping[str, str]) -> list[Sheet]:
    """Each table of casts in a file. `named` gives the user's column for some roles."""
    sheets, heads = [], []
    for where, stream in _streams(path):
        with stream:
            head = [line for _ in range(HEAD_LINES) if (line := stream.readline(LONGEST_LINE))]
            heads.append(head)
            if header := find_header([line.rstrip("\n") for line in head], named, where):
                stream.seek(0)
                for _ in range(header.first_row):
                    stream.readline(LONGEST_LINE)
                decimal = _decimal_mark(head[header.first_row :], header)
                sheets.append(Sheet(where, header, _load(stream, header, decimal, where), decimal))
    if not sheets:
        raise NotCastsError(f"{path} {_why_not(max(heads, key=len, default=[]), named)}")
    return sheets


def _streams(path: Path) -> Iterator[tuple[str, TextIO]]:
    if not any(suffix.lower() in WORKBOOK_SUFFIXES for suffix in path.suffixes[-2:]):
        yield str(path), open_text(path)
        return
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with unpacked(path).open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            pages = {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}
    except (CalamineError, OSError):
        raise InputError(f"{path} is damaged, locked or no workbook: save it again") from None
    for name, rows in pages.items():
        text = io.StringIO()
        flat = ([" ".join(str(cell).split()).removesuffix(".0") for cell in row] for row in rows)
        csv.writer(text, lineterminator="\n").writerows(flat)
        text.seek(0)
        yield f"{path}, sheet {name!r}", text


def _decimal_mark(lines: list[str], header: Header) -> str:
    """A comma, if more of the first measurements end in digits after a comma than after a point."""
    rows = [header.split(line) for line in lines[:200]]
    measured = [at for at, column in header.columns.items() if column.role not in ("time", "cast")]
    cells = [row[at] for row in rows for at in measured if at < len(row)]
    marks = [found[1] for cell in cells if (found := re.search(r"([.,])\d+[^.,]*$", cell))]
    return "," if header.separator != "," and marks.count(",") > marks.count(".") else "."


def _load(stream: TextIO, header: Header, decimal: str, where: str) -> pd.DataFrame:
    # As categories, dates and names are never made into a million separate strings.
    text = [at for at, column in header.columns.items() if column.role in ("time", "cast")]
    flags = set(header.flags.values())
    try:
        with warnings.catch_warnings(action="ignore"):  # of columns that mix numbers and text
            return pd.read_csv(
                stream,
                sep=header.separator or r"\s+",
                header=None,
                names=range(header.width),
                usecols=sorted({*header.columns, *flags}),
                index_col=False,
                dtype=dict.fromkeys([*text, *flags], "category"),
                decimal=decimal,
                na_values=GAPS,
                skipinitialspace=True,
            )
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{where} is not a regular table ({cause}): mend that row") from None


def _why_not(head: list[str], named: Mapping[str, str]) -> str:
    lines = [line.strip() for line in head if line.strip()]
    if not lines:
        return "is empty: export it again"
    if "\0" in lines[0]:
        return "is not UTF-8 text: save it as CSV UTF-8"
    widest = max(lines[:50], key=lambda line: len(re.findall(r"[^\W\d]+", line)))
    wanted = "".join(f" and {name!r}" for name in named.values())
    return (
        f"has no rows under columns for depth and for temperature or sound speed{wanted} (is "
        f"{widest[:150]!r} its header?): name them with --column depth=NAME and the like"
    )
