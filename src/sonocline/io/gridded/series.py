"""One quantity month by month, gathered from its files."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from sonocline.conventions import Floats, Integers, month_label, month_start
from sonocline.errors import InputError
from sonocline.io.gridded.cells import Cells
from sonocline.io.gridded.containers import open_container
from sonocline.io.gridded.fields import Field
from sonocline.io.gridded.values import read_values

_BATCH = 2**23  # values read in one call
_SAME = 2e-3  # two copies of a month may differ by their packing


@dataclass(frozen=True, eq=False)
class Series:
    """A table with a row for each time step of each field, in order of time.

    Attributes:
        field: The row's place in `fields`.
        step: Its place on that field's time axis.
        month: Months since January 1970.
        original: The first row for the same time; for most rows, the row itself.
        mean: The field to add where `fields` are anomalies.
    """

    fields: tuple[Field, ...]
    field: Integers
    step: Integers
    month: Integers
    original: Integers
    mean: Field | None

    @classmethod
    def of(cls, fields: list[Field]) -> "Series":
        """Put the steps of `fields` in order, and find those that come twice."""
        dated = [(field, field.steps) for field in fields if field.steps]
        field = np.concatenate([np.full(s.month.size, n) for n, (_, s) in enumerate(dated)])
        step = np.concatenate([np.arange(s.month.size) for _, s in dated])
        month = np.concatenate([s.month for _, s in dated])
        day = np.concatenate([s.day for _, s in dated])
        order = np.lexsort((day, month))
        month, day = month[order], day[order]
        time = month if _is_monthly(month, day) else month * 32 + day.round(3)
        _, first, which = np.unique(time, return_index=True, return_inverse=True)
        mean = next((field for field in fields if not field.steps), None)
        return cls(tuple(f for f, _ in dated), field[order], step[order], month, first[which], mean)

    def steps_in_months(self) -> Integers:
        """How many different times each month that has any is made of."""
        return np.unique(self.month[np.unique(self.original)], return_counts=True)[1]

    def rows_in(self, months: range) -> Integers:
        """The rows of these months."""
        return np.arange(*np.searchsorted(self.month, [months.start, months.stop]))

    def read(self, months: range, cells: Cells) -> Floats:
        """Monthly means on (month, *cells.shape), with NaN for a month that no file has."""
        rows = self.rows_in(months)
        repeated = self.original[rows] != rows
        for row in rows[repeated]:
            self._check_copy(row, cells)
        rows = rows[~repeated]
        shape = (len(months), *cells.shape)
        if np.unique(self.month[rows]).size == rows.size:
            means = np.full(shape, np.nan, np.float32)
            for some, values in self._batches(rows, cells):
                means[self.month[some] - months.start] = values
        else:
            total, count = np.zeros(shape), np.zeros(shape, np.int32)
            for some, values in self._batches(rows, cells):
                slots, starts = np.unique(self.month[some] - months.start, return_index=True)
                seen = np.isfinite(values)
                total[slots] += np.add.reduceat(np.where(seen, values, 0), starts, dtype=float)
                count[slots] += np.add.reduceat(seen, starts, dtype=np.int32)
            means = (total / np.where(count, count, np.nan)).astype(np.float32)
        if self.mean:
            with open_container(self.mean.path) as file:
                means += read_values(file.arrays[self.mean.name], self.mean, np.arange(1), cells)
        return means

    def _batches(self, rows: Integers, cells: Cells) -> Iterator[tuple[Integers, Floats]]:
        size = max(1, _BATCH // int(np.prod(cells.shape)))
        for number in np.unique(self.field[rows]):
            field, own = self.fields[number], rows[self.field[rows] == number]
            with open_container(field.path) as file:
                for start in range(0, own.size, size):
                    some = own[start : start + size]
                    yield some, read_values(file.arrays[field.name], field, self.step[some], cells)

    def _check_copy(self, row: int, cells: Cells) -> None:
        pair = self.original[row], row
        first, second = (v for r in pair for _, v in list(self._batches(np.array([r]), cells)))
        if not np.allclose(first, second, rtol=0, atol=_SAME, equal_nan=True):
            files = dict.fromkeys(str(self.fields[self.field[r]].path) for r in pair)
            raise InputError(
                f"{month_label(month_start(self.month)[row])} comes twice with different "
                f"values, in {' and '.join(files)}: keep one of them"
            )


def _is_monthly(month: Integers, day: Floats) -> bool:
    """Whether most months have one step, on a regular day: a second step is then a copy."""
    times = np.unique(np.column_stack([month, day]), axis=0)
    _, first, count = np.unique(times[:, 0], return_index=True, return_counts=True)
    single = times[first[count == 1], 1]
    return 2 * single.size > count.size and np.ptp(single) <= 3 and count.max() <= 2
