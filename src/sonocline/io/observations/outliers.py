"""Drop values far from all that earlier months saw at that place, depth and season.

Later months play no part, so a record screened today is screened as it could have been then.
"""

from collections.abc import Iterator

import numpy as np

from sonocline.conventions import Floats, Integers, Mask, month_number
from sonocline.io.observations.casts import Casts, mean_by
from sonocline.io.observations.levels import STANDARD_LEVELS
from sonocline.io.observations.report import Report
from sonocline.io.observations.screening import reject
from sonocline.seawater.place import STANDARD_SALINITY

# The least departure that is gross, at depths in m. It leaves room for heat waves and plumes.
LEAST_MARGIN = {
    "temperature": ((50, 150, 1500), (7, 3, 2)),
    "salinity": ((0, 20, 100, 300), (20, 6, 2, 1)),
    "sound_speed": ((50, 150, 1500), (30, 14, 10)),
}
SAME_SEASON: Integers = np.add.outer(np.arange(12, 181, 12), [-1, 0, 1]).ravel()  # months back
RECENT: Integers = np.arange(1, 25)  # months back, while there are too few years
ENOUGH_MONTHS = 9
HEAVE = 0.3  # an eddy or an El Niño moves water up or down by this share of its depth, and 10 m
INFLOW_SHARE = 0.15  # of ocean water, which one inflow may mix into a brackish basin
FALSE_CAST_SHARE = 0.1

_BAND_EDGES = (STANDARD_LEVELS[1:] + STANDARD_LEVELS[:-1]) / 2
_BAND_OF_METRE = np.searchsorted(_BAND_EDGES, np.arange(11001)).astype(np.int16)


def drop_outliers(casts: Casts, report: Report, *, one_station: bool) -> None:
    """Reject gross outliers, and the whole of a cast in which they are many.

    Unless all casts are of `one_station`, each is compared with those in its square degree.
    """
    outlying = {name: np.zeros(casts.cast.size, bool) for name in casts.variables}
    months = month_number(casts.time)
    for rows in _neighbourhoods(casts, one_station):
        band = _BAND_OF_METRE[casts.depth[rows].astype(np.int16)]
        if band.size:
            month = months[casts.cast[rows]]
            month -= month.min()
            shape = month.max() + 1, int(band.max()) + 1
            cell = month * shape[1] + band
            for name, flags in outlying.items():
                flags[rows] = _outlying(name, casts.samples[name][rows], cell, shape)
    for name, flags in outlying.items():
        if not flags.any():
            continue
        count = np.bincount(casts.cast[flags], minlength=len(casts))
        measured = np.bincount(casts.cast, ~np.isnan(casts.samples[name]), len(casts))
        false = count >= np.maximum(2, FALSE_CAST_SHARE * measured)
        why = f"in a cast unlike any earlier one{_examples(casts, false)}"
        reject(casts, name, false[casts.cast], why, report)
        reject(casts, name, flags, "unlike any earlier at that depth and season", report)


def _neighbourhoods(casts: Casts, one_station: bool) -> Iterator[slice | Integers]:
    """The samples of each group of dated casts that are compared with one another."""
    square = np.zeros(len(casts)) if one_station else np.round(casts.lat) * 1e3 + casts.lon // 1
    square[np.isnat(casts.time)] = np.nan
    squares, group, counts = np.unique(square, return_inverse=True, return_counts=True)
    wanted = np.flatnonzero((counts > ENOUGH_MONTHS) & ~np.isnan(squares))
    if squares.size == 1:
        yield from [slice(None)] * wanted.size
    elif wanted.size:
        order = np.argsort(group[casts.cast], kind="stable")
        ends = np.r_[0, np.cumsum(np.bincount(group[casts.cast], minlength=squares.size))]
        yield from (order[ends[number] : ends[number + 1]] for number in wanted)


def _outlying(name: str, values: Floats, cell: Integers, shape: tuple[int, int]) -> Mask:
    """Beyond the 10th or 90th percentile of earlier months by twice the span between them.

    `cell` places each value in a flattened array of months by depth bands, of the given `shape`.
    """
    means, bands = mean_by(cell, values, shape[0] * shape[1]).reshape(shape), shape[1]
    low, high = _deciles(means, SAME_SEASON)
    low, high = np.where(np.isnan(low), _deciles(means, RECENT), (low, high))
    margin = np.maximum(2 * (high - low), np.interp(STANDARD_LEVELS[:bands], *LEAST_MARGIN[name]))
    if name == "salinity":
        margin += INFLOW_SHARE * np.maximum(STANDARD_SALINITY - high, 0)
    low, high = _heaved(low, np.fmin) - margin, _heaved(high, np.fmax) + margin
    return (values < low.ravel()[cell]) | (values > high.ravel()[cell])


def _deciles(means: Floats, lags: Integers) -> Floats:
    """The 10th and 90th percentiles of the months `lags` before each, for each depth band."""
    padded = np.pad(means.astype(np.float32), ((lags.max(), 0), (0, 0)), constant_values=np.nan)
    known = ~np.isnan(means)
    month, band = np.flatnonzero(known.any(axis=1))[:, None], np.flatnonzero(known.any(axis=0))
    earlier = np.sort(np.ascontiguousarray(padded[:, band].T[:, month + lags.max() - lags]))
    count = lags.size - np.count_nonzero(np.isnan(earlier), axis=-1, keepdims=True)
    tenth = (count + 1) // 10
    ends = np.take_along_axis(earlier, np.dstack([tenth, count - 1 - tenth]), axis=-1)
    deciles = np.full((2, *means.shape), np.nan)
    deciles[:, month, band] = np.where(count >= ENOUGH_MONTHS, ends, np.nan).T
    return deciles


def _heaved(limit: Floats, extreme: np.ufunc) -> Floats:
    """The extreme of `limit` over the depths from which water may have come to each band."""
    depth = STANDARD_LEVELS[: limit.shape[1]]
    sources = np.abs(depth - depth[:, None]) <= 10 + HEAVE * depth[:, None]
    return np.column_stack([extreme.reduce(limit[:, near], axis=1) for near in sources])


def _examples(casts: Casts, chosen: Mask) -> str:
    days = np.unique(np.datetime_as_string(casts.time[chosen], "D"))
    return f" ({', '.join(days[:3])}{', …' * (days.size > 3)})"
