"""The size of a forecast's error, learnt from out-of-sample forecasts, for every model."""

from statistics import NormalDist

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.seasonal import calendar_months, monthly_sums, target_months

# A lead counts as validated once this many held-back forecasts of it could be checked.
FEWEST_CHECKS = 6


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
    power, counts = monthly_sums((history.values - normal[months]) ** 2, months)
    power, counts = (sum(np.roll(x, shift, 0) for shift in (-1, 0, 1)) for x in (power, counts))
    variance = power.sum(0) / np.maximum(counts.sum(0), 1)
    season = np.sqrt((power + 12 * variance) / (counts + 12)).astype(np.float32)

    checked = ~np.isnan(errors)
    squares = np.where(checked, errors, 0) ** 2
    relative, checks = squares.sum(0) / np.maximum(variance, 1e-20), checked.sum(0)
    column = (relative.sum(1, keepdims=True) + 1.5) / (checks.sum(1, keepdims=True) + 1)
    growth = np.sqrt((relative + 12 * column) / (checks + 12)).astype(np.float32)
    validated = validated_leads(*errors.shape[:2])
    growth[validated:] = 1.1 * np.maximum(growth[validated - 1], 1)
    cells = history.dims[1:]
    return xr.Dataset({"season": (("month", *cells), season), "growth": (("lead", *cells), growth)})


def spread(state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int) -> Floats:
    """The standard deviation of the error, on `(origin, lead, depth, station)`."""
    return state.season.values[target_months(history, origins, leads)] * state.growth.values[:leads]


def half_width(level: float) -> float:
    """Half the width of the central interval at `level`, in units of the spread."""
    return NormalDist().inv_cdf(0.5 + level / 2)
