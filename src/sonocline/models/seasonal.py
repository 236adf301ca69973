"""The seasonal cycle, on plain arrays whose first axis is time.

A cycle is a table on `(calendar month, ...)`, January first. `months` is the calendar month of
each row, from 0 to 11.
"""

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers, month_number


def calendar_months(history: xr.DataArray, extra: int = 0) -> Integers:
    """The calendar month of each month of `history`, and of `extra` months after it."""
    first = month_number(history["time"].values[0])
    return (first + np.arange(len(history) + extra)) % 12


def target_months(history: xr.DataArray, origins: Integers, leads: int) -> Integers:
    """The calendar month that each forecast is for, on `(origin, lead)`."""
    return calendar_months(history, leads)[origins[:, None] + np.arange(leads)]


def monthly_sums(values: Floats, months: Integers) -> tuple[Floats, Floats]:
    """The sum and the number of the observed values in each calendar month."""
    observed = ~np.isnan(values)
    filled = np.where(observed, values, 0)
    rows = [slice((month - months[0]) % 12, None, 12) for month in range(12)]
    sums = np.stack([filled[row].sum(0, dtype=np.float64) for row in rows])
    return sums, np.stack([observed[row].sum(0, dtype=np.float64) for row in rows])


def monthly_means(values: Floats, months: Integers) -> Floats:
    """The mean of each calendar month. One that was never observed gets the cell's mean."""
    sums, counts = monthly_sums(values, months)
    with np.errstate(invalid="ignore"):
        return np.where(counts > 0, sums / counts, sums.sum(0) / counts.sum(0)).astype(np.float32)


def month_nearness(sharpness: float) -> Floats:
    """The weight `exp(sharpness (cos Δ - 1))` of each calendar month at each other, Δ apart."""
    apart = (np.arange(12)[:, None] - np.arange(12)) * np.pi / 6
    return np.exp(sharpness * (np.cos(apart) - 1))


def last_observed(values: Floats) -> tuple[Floats, Integers]:
    """At each month, the latest observed value and its age in months.

    Before the first observation the value is NaN.

    >>> last_observed(np.array([np.nan, 2.0, np.nan, np.nan]))
    (array([nan,  2.,  2.,  2.]), array([0, 0, 1, 2], dtype=int32))
    """
    steps = np.arange(len(values), dtype=np.int32).reshape(-1, *[1] * (values.ndim - 1))
    latest = np.maximum.accumulate(np.where(np.isnan(values), 0, steps))
    return np.take_along_axis(values, latest, 0), steps - latest
