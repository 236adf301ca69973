"""Read series as monthly means, opening each file once."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import prod
from pathlib import Path

import numpy as np

from sonocline.conventions import Floats, Integers, month_label, month_start
from sonocline.errors import InputError
from sonocline.io.gridded.cells import Cells
from sonocline.io.gridded.containers import open_container
from sonocline.io.gridded.fields import Field
from sonocline.io.gridded.series import Series
from sonocline.io.gridded.values import read_values

BATCH = 2**23  # values read in one call
SAME = 2e-3  # two copies of a month may differ by their packing
FEW_COLUMNS = 16


def monthly_means(
    series: Mapping[str, Series],
    months: range,
    cells: Cells,
    advance: Callable[[float], None] = lambda share: None,
) -> dict[str, Floats]:
    """Each series on (month, *cells.shape), with NaN for a month that no file has.

    `advance` is told each share of the work as it is done.
    """
    means, parts = {}, defaultdict[Path, list[tuple[str, Field, Integers]]](list)
    for name, one in series.items():
        rows: Integers = np.arange(*np.searchsorted(one.month, [months.start, months.stop]))
        for copy in rows[one.original[rows] != rows]:
            _check_copy(one, copy, cells)
        rows = rows[one.original[rows] == rows]
        means[name] = _Mean((len(months), *cells.shape), several=0 in np.diff(one.month[rows]))
        for number in np.unique(one.field[rows]):
            field = one.fields[number]
            parts[field.path].append((name, field, rows[one.field[rows] == number]))

    spanned = cells.shape[0] * (np.ptp(cells.rows) + 1) * (np.ptp(cells.columns) + 1)
    few = prod(cells.shape[1:]) <= FEW_COLUMNS and cells.grid.layout in ("grid", "curvilinear")
    for path, fields in parts.items():
        sparse = few and not any(field.compressed for _, field, _ in fields)
        with open_container(path, sparse=sparse) as file:
            for name, field, rows in fields:
                size = max(1, BATCH // spanned)
                for some in np.split(rows, range(size, rows.size, size)):
                    values = read_values(
                        file.arrays[field.name], field, series[name].step[some], cells
                    )
                    means[name].add(series[name].month[some] - months.start, values)
        advance(1 / len(parts))

    results = {name: mean.result() for name, mean in means.items()}
    for name, one in series.items():
        if one.mean:
            results[name] += _read_step(one.mean, 0, cells)
    return results


class _Mean:
    """Gathers steps into months. With `several` to a month, it averages those that have a value."""

    def __init__(self, shape: tuple[int, ...], *, several: bool) -> None:
        self.total: Floats = np.zeros(shape) if several else np.full(shape, np.nan, np.float32)
        self.count = np.zeros(shape, np.int32) if several else None

    def add(self, months: Integers, values: Floats) -> None:
        if self.count is None:
            self.total[months] = values
            return
        seen = np.isfinite(values)
        for month in np.unique(months):
            steps = slice(*np.searchsorted(months, [month, month + 1]))
            self.total[month] += values[steps].sum(0, dtype=float, where=seen[steps])
            self.count[month] += seen[steps].sum(0, dtype=np.int32)

    def result(self) -> Floats:
        if self.count is None:
            return self.total
        with np.errstate(invalid="ignore"):
            return (self.total / self.count).astype(np.float32)


def _read_step(field: Field, step: int, cells: Cells) -> Floats:
    with open_container(field.path) as file:
        return read_values(file.arrays[field.name], field, np.array([step]), cells)


def _check_copy(series: Series, row: int, cells: Cells) -> None:
    pair = [(series.fields[series.field[r]], series.step[r]) for r in (series.original[row], row)]
    first, second = (_read_step(field, step, cells) for field, step in pair)
    if not np.allclose(first, second, rtol=0, atol=SAME, equal_nan=True):
        files = dict.fromkeys(str(field.path) for field, _ in pair)
        raise InputError(
            f"{month_label(month_start(series.month)[row])} comes twice with different values, "
            f"in {' and '.join(files)}: keep one of them"
        )
