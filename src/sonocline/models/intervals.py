"""The size of a forecast's error, learnt from out-of-sample forecasts, for every model.

The error's variance is that of the cell's anomaly, times the share of it that the model leaves
unexplained at that lead, times a factor for the season. The part of the anomaly that the model
does explain leaves an error with the seasons of the monthly change instead: a winter mixed layer
differs much from year to year, but little from month to month.
"""

from statistics import NormalDist

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.pooling import nearness, pooled
from sonocline.models.seasonal import (
    calendar_months,
    last_observed,
    month_nearness,
    monthly_sums,
    target_months,
)

# A lead counts as validated once this many held-back forecasts of it could be checked.
FEWEST_CHECKS = 6
# The levels nearby count for this many checks: a level's own overlap, and are worth far fewer.
BORROWED_CHECKS = 60
LEVELS_POOLED = 6.0
# Even seasons count for this many months of evidence.
EVEN_MONTHS = 4


def validated_leads(origins: int, leads: int) -> int:
    """How many leads this many consecutive held-back origins can validate."""
    return int(np.clip(origins - FEWEST_CHECKS + 1, 1, leads))


def fit_spread(history: xr.DataArray, normal: Floats, errors: Floats) -> xr.Dataset:
    """Learn the standard deviation of the error by cell, lead and season.

    Args:
        history: The fitted history, on `(time, depth, station)`.
        normal: Its monthly means, on `(month, depth, station)`.
        errors: Truth minus out-of-sample forecast on `(origin, lead, depth, station)`, from the
            last origins of the history. NaN where there is no truth.

    Returns:
        Variables whose last two dimensions are `(depth, station)`.
    """
    months = calendar_months(history)
    anomaly = history.values - normal[months]
    change = np.diff(anomaly, axis=0, prepend=np.float32(np.nan))
    squares, checks = _squares(errors)
    seasons = [monthly_sums(series**2, months) for series in (anomaly, change)]
    variance = _anomaly_variance(*seasons[0], squares, checks, normal)
    share = _pooled_share(_ratio(squares, variance, 0), checks)

    # The held-back years may have been calm or wild by luck; correct for half of that.
    of_anomaly, of_change = (
        _liveliness(series[-len(errors) :], *season)
        for series, season in zip((anomaly, change), seasons, strict=True)
    )
    luck = of_anomaly + (of_change - of_anomaly) * np.maximum(1 - share, 0)
    share = _pooled_share(_ratio(squares, variance * np.sqrt(luck), 0), checks)

    validated = validated_leads(*errors.shape[:2])
    share[validated:] = 1.1 * np.maximum(share[validated - 1], 1)
    # A variance from few years is itself uncertain, as in Student's t, and more so for slow errors.
    lead = np.arange(1, len(share) + 1)[:, None, None]
    share = np.maximum.accumulate(share) * (1 + 4 * np.sqrt(np.minimum(lead, 12)) / len(history))
    tables = {
        "deviation": ((), np.sqrt(variance)),
        "unexplained": (("lead",), share),
        "anomaly_season": (("month",), _season(*seasons[0])),
        "change_season": (("month",), _season(*seasons[1])),
    }
    return xr.Dataset(
        {k: ((*dims, *history.dims[1:]), v.astype(np.float32)) for k, (dims, v) in tables.items()}
    )


def spread(state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int) -> Floats:
    """The standard deviation of the error, on `(origin, lead, depth, station)`."""
    share, deviation = state.unexplained.values[:leads], state.deviation.values
    explained = np.maximum(1 - share, 0)
    if (np.isnan(history.values[origins - 1]) & (deviation > 0)).any():
        # Each month since the last observation loses as much again as one month ahead does.
        latest, age = (x[origins - 1, None] for x in last_observed(history.values))
        kept = np.where(np.isnan(latest), 0, explained[0] ** age.astype(np.float32))
        share, explained = share + explained * (1 - kept), explained * kept
    targets = target_months(history, origins, leads)
    slow, fast = state.anomaly_season.values[targets], state.change_season.values[targets]
    return deviation * np.sqrt(share * (slow + (fast - slow) * explained))


def half_width(level: float) -> float:
    """Half the width of the central interval at `level`, in units of the spread.

    >>> round(half_width(0.9), 3)
    1.645
    """
    return NormalDist().inv_cdf(0.5 + level / 2)


def _anomaly_variance(
    power: Floats, counts: Floats, squares: Floats, checks: Floats, normal: Floats
) -> Floats:
    """The variance about the monthly means.

    A month seen once says nothing of it, so the errors count as two more values. A cell with
    neither goes by the levels nearby, or by how its months differ.
    """
    extra = 2 * (checks.sum(0) > 0)
    freedom = np.maximum(counts - 1, 0).sum(0) + extra
    variance = _ratio(power.sum(0) + extra * _ratio(squares.sum(0), checks.sum(0), 0), freedom, 0)
    nearby = pooled(variance.T.copy(), freedom.T > 0, nearness(len(variance), LEVELS_POOLED)).T
    return np.where(freedom > 0, variance, np.maximum(nearby, normal.var(0)))


def _pooled_share(squares: Floats, checks: Floats) -> Floats:
    """The mean of the squares, shrunk toward that of the levels nearby."""
    near, checks = nearness(checks.shape[1], LEVELS_POOLED), checks * (squares > 0)
    nearby = _ratio(near @ squares.T.copy(), near @ checks.T.copy(), 1).T
    return (squares + BORROWED_CHECKS * nearby) / (checks + BORROWED_CHECKS)


def _liveliness(recent: Floats, power: Floats, counts: Floats) -> Floats:
    """The mean square of the recent months, over that of all months."""
    squares, count = _squares(recent)
    return (_ratio(squares * counts.sum(0), power.sum(0), 0) + 1) / (count + 1)


def _season(power: Floats, counts: Floats) -> Floats:
    """Each calendar month's mean square over the year's, smoothed and shrunk toward one."""
    near = month_nearness(2)
    relative = _ratio(power * counts.sum(0), power.sum(0), 1)
    return ((relative.T.copy() @ near + EVEN_MONTHS) / (counts.T.copy() @ near + EVEN_MONTHS)).T


def _squares(values: Floats) -> tuple[Floats, Floats]:
    """The sum of squares along the first axis, and how many numbers went into it."""
    squares = np.fmax(values**2, 0)  # NaN becomes 0
    return squares.sum(0), len(values) - np.isnan(values).sum(0, np.float32)


def _ratio(top: Floats, bottom: Floats, otherwise: float) -> Floats:
    return np.where(bottom > 0, top / np.where(bottom > 0, bottom, 1), otherwise)
