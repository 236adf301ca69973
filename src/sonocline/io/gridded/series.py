"""Which file holds which time of one quantity."""

from dataclasses import dataclass

import numpy as np

from sonocline.conventions import Floats, Integers
from sonocline.io.gridded.fields import Field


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
        # Files that each step by months are monthly, whichever day each of them stamps.
        runs = [s.month for _, s in dated if s.month.size > 2]
        each_monthly = bool(runs) and all(np.diff(run).all() for run in runs)
        time = month if each_monthly or _is_monthly(month, day) else month * 32 + day.round(3)
        _, first, which = np.unique(time, return_index=True, return_inverse=True)
        mean = next((field for field in fields if not field.steps), None)
        return cls(tuple(f for f, _ in dated), field[order], step[order], month, first[which], mean)

    def steps_in_months(self) -> Integers:
        """How many different times each month that has any is made of."""
        return np.unique(self.month[np.unique(self.original)], return_counts=True)[1]


def _is_monthly(month: Integers, day: Floats) -> bool:
    """Whether most months have one step, on a regular day: a second step is then a copy."""
    times = np.unique(np.column_stack([month, day]), axis=0)
    _, first, count = np.unique(times[:, 0], return_index=True, return_counts=True)
    single = times[first[count == 1], 1]
    return 2 * single.size > count.size and np.ptp(single) <= 3 and count.max() <= 2
