"""Find the table in a text file or a workbook, and load the columns that matter."""

import csv
import io
import re
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sonocline.conventions import Integers
from sonocline.errors import InputError
from sonocline.io.archives import unpacked
from sonocline.io.observations.casts import first_of_each
from sonocline.io.observations.tables.cells import GAPS
from sonocline.io.observations.tables.header import Header, find_header
from sonocline.io.observations.text import open_text
from sonocline.limits import require_memory

Texts: TypeAlias = NDArray[np.bytes_]

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".tab", ".asc", *WORKBOOK_SUFFIXES)
HEAD_LINES = 2000  # the header must be among these
LONGEST_LINE = 100_000
CHUNK_ROWS = 65_536  # few enough to stay in the cache
WORKBOOK_SWELLS = 50  # times its size on disk, once every cell is a string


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
                sheets.append(_load(stream, header, head[header.first_row :], where))
    if not sheets:
        raise NotCastsError(f"{path} {_why_not(max(heads, key=len, default=[]), named)}")
    return sheets


def _streams(path: Path) -> Iterator[tuple[str, TextIO]]:
    if not any(suffix.lower() in WORKBOOK_SUFFIXES for suffix in path.suffixes[-2:]):
        yield str(path), open_text(path)
        return
    from python_calamine import CalamineError

    require_memory(
        WORKBOOK_SWELLS * unpacked(path).stat().st_size,
        what=f"reading {path}",
        mend="save it as CSV",
    )
    try:
        pages = pd.read_excel(
            unpacked(path), None, header=None, dtype=str, na_filter=False, engine="calamine"
        )
    except (CalamineError, OSError):
        raise InputError(f"{path} is damaged, locked or no workbook: save it again") from None
    for name, page in pages.items():
        text = io.StringIO()
        rows = ([" ".join(cell.split()) for cell in row] for row in page.to_numpy().tolist())
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
        text.seek(0)
        yield f"{path}, sheet {name!r}", text


def _decimal_mark(rows: list[list[str]], header: Header) -> str:
    """A comma, if more of the first measurements end in digits after a comma than after a point."""
    measured = [at for at, column in header.columns.items() if column.role not in ("time", "cast")]
    cells = [row[at] for row in rows for at in measured if at < len(row)]
    ends = [found[1] for cell in cells if (found := re.search(r"([.,]\d+)[^.,]*$", cell))]
    # In a file of commas, "1,200" more likely groups thousands.
    marks = [end[0] for end in ends if not (end[0] == header.separator and len(end) == 4)]
    return "," if marks.count(",") > marks.count(".") else "."


def _load(stream: TextIO, header: Header, first_lines: list[str], where: str) -> Sheet:
    first_rows = [header.split(line) for line in first_lines[:200]]
    # Skipping spaces slows the parser by a third, so it is asked for only where there are some.
    padded = any(f"{header.separator} " in header.separator + line for line in first_lines)
    decimal = _decimal_mark(first_rows, header)
    # As bytes, dates and names are never made into a million separate strings.
    text = {
        at: "S64" if any(len("".join(row[at : at + 1])) > 24 for row in first_rows) else "S32"
        for at in header.of("time", "cast")
    }
    runs: dict[int, list[tuple[Texts, Integers]]] = {at: [] for at in text}
    numeric = []
    try:
        with warnings.catch_warnings(action="ignore"):  # of columns that mix numbers and text
            for chunk in pd.read_csv(
                stream,
                sep=header.separator or r"\s+",
                header=None,
                names=range(header.width),
                usecols=sorted({*header.columns, *header.flags.values()}),
                index_col=False,
                dtype=text,
                decimal="." if decimal == header.separator else decimal,
                na_values=list(GAPS),
                skipinitialspace=padded,
                chunksize=CHUNK_ROWS,
            ):
                for at, size in text.items():
                    runs[at].append(_runs(np.ascontiguousarray(chunk.pop(at), size)))
                numeric.append(chunk)
    except ValueError as error:
        cause = " ".join(str(error).split())
        raise InputError(f"{where} is not a regular table ({cause}): mend that row") from None
    cells = pd.concat(numeric)
    for at, parts in runs.items():
        cells[at] = _categories(*map(np.concatenate, zip(*parts, strict=True)))
    return Sheet(where, header, cells, decimal)


def _runs(cells: Texts) -> tuple[Texts, Integers]:
    """The rows of a cast repeat its date: keep the first of each run, and the run's length."""
    # Eight bytes are compared at a time, and a row's answers are read as one number.
    words = cells.view(np.uint64).reshape(cells.size, -1)
    starts = np.r_[0, 1 + np.flatnonzero((words[1:] != words[:-1]).view(f"u{words.shape[1]}"))]
    return np.strings.strip(cells[starts]), np.diff(starts, append=cells.size)


def _categories(cells: Texts, lengths: Integers) -> pd.Categorical:
    """The column that these runs make up. Only its distinct cells are decoded."""
    words = pd.DataFrame(cells.view(np.uint64).reshape(cells.size, -1), copy=False)
    used = list(range(1 + np.strings.str_len(cells).max() // 8))[: words.shape[1]]
    codes = words.groupby(used, sort=False).ngroup().to_numpy()
    joined = b"\0".join(cells[first_of_each(codes)].tolist()).decode(errors="replace")
    texts = np.array(joined.split("\0"), object)
    if not joined.isascii() or not GAPS.isdisjoint(texts):  # such as for a no-break space
        tidied = [None if text.strip() in GAPS else " ".join(text.split()) for text in texts]
        merged, texts = pd.factorize(np.array(tidied, object))
        codes = merged[codes]
    kind = pd.CategoricalDtype(pd.Index(texts, object))
    return pd.Categorical.from_codes(np.repeat(codes.astype(np.int32), lengths), dtype=kind)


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
