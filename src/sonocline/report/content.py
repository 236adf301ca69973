"""What a report is made of, whether it becomes a page, a picture or figures in Python."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, TypeAlias

import pandas as pd
import xarray as xr
from matplotlib.artist import Artist
from matplotlib.figure import Figure

Draw: TypeAlias = Callable[[int], Sequence[Artist]]


@dataclass(frozen=True)
class Plate:
    """One small figure. A page sets these side by side, or on a phone one under another.

    Attributes:
        title: What it shows.
        figure: All that is the same at every step.
        caption: How to read it.
        draw: Adds the artists of one step, such as a month, to the figure and returns them.
        dated: Whether the title should name the step, as it should unless a line only marks it.
    """

    title: str
    figure: Figure
    caption: str = ""
    draw: Draw | None = None
    dated: bool = True


@dataclass(frozen=True)
class Table:
    """Cells of text. Each row is named by its first."""

    rows: list[list[str]]
    header: Sequence[str] = ()
    title: str = ""


@dataclass(frozen=True)
class Report:
    """All that is said and shown of one result.

    Attributes:
        title: The kind of result, in a few words.
        answer: The result in a sentence.
        trust: How far to trust it.
        plates: The figures, by name.
        steps: The names of the months, or the leads, that the reader steps through.
        details: The rest that there is to say.
        left_out: What the figures leave out of a large result.
        opening: The step that is shown first, and the only one in print or in a picture.
    """

    title: str
    answer: str
    trust: list[str | Table]
    plates: dict[str, Plate]
    steps: Sequence[str] = ()
    details: list[str | Table] = field(default_factory=list)
    left_out: Sequence[str] = ()
    opening: int = 0


def summary_of(result: xr.Dataset) -> list[str | Table]:
    r"""The sentences and the indented tables that the command prints of a result.

    >>> summary_of(xr.Dataset(attrs={"summary": "Errors:\n  lead   1\n  auto   0.5"}))
    ['Errors:', Table(rows=[['auto', '0.5']], header=['lead', '1'], title='')]
    """
    lines = str(result.attrs.get("summary", "")).splitlines()
    said = (line for line in lines if line and not line.startswith("The data are SIMULATED"))
    blocks: list[str | Table] = []
    for tabular, run in groupby(said, lambda line: line.startswith(" ") and "  " in line.strip()):
        rows = [re.split(r"\s{2,}", line.strip()) if tabular else [line.strip()] for line in run]
        if not tabular:
            blocks += [sentence for (sentence,) in rows]
        else:
            headed = len(rows) > 1 and rows[0][-1].isdigit()
            blocks.append(Table(rows[headed:], rows[0] if headed else ()))
    return blocks


def sift(blocks: Sequence[str | Table], words: str) -> tuple[list[str | Table], list[str | Table]]:
    """The sentences in which the pattern `words` is found, and all the other blocks."""
    found = [block for block in blocks if isinstance(block, str) and re.search(words, block)]
    return [*found], [block for block in blocks if block not in found]


def month_name(time: Any) -> str:
    """A month as a reader would say it.

    >>> month_name("2019-03")
    'March 2019'
    """
    month = pd.Timestamp(time)
    return f"{month.month_name()} {month.year}"


def is_simulated(result: xr.Dataset) -> bool:
    """Whether the result comes from the simulated ocean."""
    parts = (result, *result.values())
    return any(str(part.attrs.get("simulated")).lower() == "true" for part in parts)
