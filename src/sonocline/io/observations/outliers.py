"""Drop values far from all that earlier months saw at that place, depth and season.

Later months play no part, so a record screened today is screened as it could have been then.
"""

import numpy as np

from sonocline.conventions import Floats, Integers, Mask, month_number
from sonocline.io.observations.casts import Casts, mean_by
from sonocline.io.observations.levels import STANDARD_LEVELS
from sonocline.io.observations.report import Report
from sonocline.io.observations.screening import reject

# The least departure that is gross, at depths in m. It leaves room for heat waves and plumes.
LEAST_MARGIN = {
    "temperature": ((50, 150, 1500), (7, 3, 2)),
    "salinity": ((0, 20, 100, 300), (20, 6, 2, 1)),
    "sound_speed": ((50, 150, 1500), (30, 14, 10)),
}
SAME_SEASON = (12 * np.arange(1, 16)[:, None] + [-1, 0, 1]).ravel()  # months back
RECENT: Integers = np.arange(1, 25)  # months back, while there are too few years
ENOUGH_MONTHS = 9
HEAVE = 0.3  # an eddy or an El Niño moves water up or down by this share of its depth, and 10 m
FALSE_CAST_SHARE = 0.1

_BAND_EDGES = (STANDARD_LEVELS[1:] + STANDARD_LEVELS[:-1]) / 2
_BAND_OF_METRE = np.searchsorted(_BAND_EDGES, np.arange(11001))  # a look-up beats a search


def drop_outliers(casts: Casts, report: Report, *, one_station: bool) -> None:
    """Reject gross outliers, and the whole of a cast in which they are many.

    Unless all casts are of `one_station`, each is compared with those in its square degree.
    """
    month = month_number(casts.time)
    square = np.zeros(len(casts)) if one_station else np.round(casts.lat) * 1e3 + casts.lon // 1
    square[np.isnat(casts.time)] = np.nan
    squares, counts = np.unique(square, return_counts=True, equal_nan=False)
    outlying = {name: np.zeros(casts.cast.size, bool) for name in casts.variables}
    order = np.argsort(square[casts.cast], kind="stable")
    ordered = square[casts.cast[order]]
    for place in squares[counts > ENOUGH_MONTHS]:
        rows = order[np.searchsorted(ordered, place) : np.searchsorted(ordered, place, "right")]
        if rows.size:
            months, band = month[casts.cast[rows]], _BAND_OF_METRE[casts.depth[rows].astype(int)]
            for name, flags in outlying.items():
                flags[rows] = _outlying(name, casts.samples[name][rows], months, band)
    for name, flags in outlying.items():
        count = np.bincount(casts.cast[flags], minlength=len(casts))
        measured = np.bincount(casts.cast, ~np.isnan(casts.samples[name]), len(casts))
        false = count >= np.maximum(2, FALSE_CAST_SHARE * measured)
        why = f"in a cast unlike any earlier one{_examples(casts, false)}"
        reject(casts, name, false[casts.cast], why, report)
        reject(casts, name, flags, "unlike any earlier at that depth and season", report)


def _outlying(name: str, values: Floats, month: Integers, band: Integers) -> Mask:
    """Beyond the 10th or 90th percentile of earlier months by twice the span between them."""
    month, bands = month - month.min(), band.max() + 1
    cell = month * bands + band
    means = mean_by(cell, values, (month.max() + 1) * bands).reshape(-1, bands)
    low, high = _deciles(means, SAME_SEASON)
    low, high = np.where(np.isnan(low), _deciles(means, RECENT), (low, high))
    margin = np.maximum(2 * (high - low), np.interp(STANDARD_LEVELS[:bands], *LEAST_MARGIN[name]))
    low, high = _heaved(low, np.fmin) - margin, _heaved(high, np.fmax) + margin
    return (values < low.ravel()[cell]) | (values > high.ravel()[cell])


def _deciles(means: Floats, lags: Integers) -> Floats:
    """The 10th and 90th percentiles of the months `lags` before each, for each depth band."""
    padded = np.pad(means.astype(np.float32), ((lags.max(), 0), (0, 0)), constant_values=np.nan)
    known = ~np.isnan(means)
    month, band = np.nonzero(np.outer(known.any(axis=1), known.any(axis=0)))
    earlier = np.sort(padded[month[:, None] + lags.max() - lags, band[:, None]], axis=1)
    count = (~np.isnan(earlier)).sum(axis=1)
    tenth, cell = (count + 1) // 10, np.arange(count.size)
    deciles = np.full((2, *means.shape), np.nan)
    deciles[:, month, band] = np.where(
        count >= ENOUGH_MONTHS, (earlier[cell, tenth], earlier[cell, count - 1 - tenth]), np.nan
    )
    return deciles


def _heaved(limit: Floats, extreme: np.ufunc) -> Floats:
    """The extreme of `limit` over the depths from which water may have come to each band."""
    depth = STANDARD_LEVELS[: limit.shape[1]]
    sources = np.abs(depth - depth[:, None]) <= 10 + HEAVE * depth[:, None]
    return np.column_stack([extreme.reduce(limit[:, near], axis=1) for near in sources])


def _examples(casts: Casts, chosen: Mask) -> str:
    days = np.unique(np.datetime_as_string(casts.time[chosen], "D"))
    return f" ({', '.join(days[:3])}{', …' * (days.size > 3)})"
