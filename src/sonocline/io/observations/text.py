"""Text files, and the positions and rows of numbers that they hold."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import TextIO

import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.archives import unpacked
from sonocline.limits import require_memory

BYTES_IN_MEMORY = 4  # for each byte of text, at the peak of reading
_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?"


def open_text(path: Path) -> TextIO:
    """Open a file, packed or not. Bytes that are not UTF-8 are in remarks and units at most."""
    plain = unpacked(path)
    require_memory(
        BYTES_IN_MEMORY * plain.stat().st_size, what=f"reading {path}", mend="split it by place"
    )
    try:
        return plain.open(encoding="utf-8-sig", errors="replace")
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}): check it") from None


def read_lines(path: Path) -> list[str]:
    """The lines of a file that are not blank, without space at their ends."""
    with open_text(path) as file:
        lines = [line.rstrip() for line in file if line.strip()]
    if not lines:
        raise InputError(f"{path} is empty: export it again")
    return lines


def number_rows(lines: Iterable[str], width: int) -> Floats:
    """The first `width` numbers of each line that starts with as many, as rows.

    >>> number_rows(["# depth speed", "0 1500,5", "10;1501.5 x"], 2).tolist()
    [[0.0, 1500.5], [10.0, 1501.5]]
    """
    row = re.compile(
        r"\s*" + r"(?:\s*;\s*|,?\s+|,)".join([f"({_NUMBER})"] * width) + r"(?![^\s,;])"
    )
    found = (match.groups() for line in lines if (match := row.match(line)))
    cells = [cell.replace(",", ".") for cells in found for cell in cells]
    rows = np.array(cells, float).reshape(-1, width)
    return np.where(np.abs(rows) < 1e30, rows, np.nan)


def parse_angle(text: str) -> float:
    """Degrees north or east, from degrees with or without minutes and seconds; else NaN.

    >>> parse_angle("-00:30:00.00"), parse_angle("038 00.60 W"), parse_angle("31°45'N")
    (-0.5, -38.01, 31.75)
    """
    text = text.strip().upper().replace("−", "-")
    parts = [float(part.replace(",", ".")) for part in re.findall(r"\d+(?:[.,]\d*)?", text)]
    letters = re.sub("[^A-Z]|DEG|MIN", "", text)
    if not 1 <= len(parts) <= 3 or max(parts[1:], default=0) > 60 or letters not in ("", *"NSEW"):
        return np.nan
    size = sum(part / 60**power for power, part in enumerate(parts))
    # The sign is read from the text, as the number -0 would lose it.
    return -size if text.startswith("-") or letters in ("S", "W") else size
