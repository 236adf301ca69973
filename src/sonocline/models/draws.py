"""Draws of a forecast's error that hang together across depths, places, months and variables.

Each month of a draw is a random mix of past one-month surprises, whole fields at a time, so it has
their covariance without that matrix ever being formed. The mixing weights depend on the seed
alone: every tile and every variable uses the same ones. Successive leads are tied together by
the correlation that their out-of-sample errors had.
"""

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.seasonal import calendar_months

KEPT_MONTHS = 240
# How past months are weighted: the weight of the opposite season, and the power of the cosine that
# falls to it. A narrow season gives lifelike shapes, since a winter mixed layer errs as one slab
# and a summer thermocline does not. A broad one has more samples, and so a surer covariance.
NARROW_SEASON = (0.02, 16)
BROAD_SEASON = (0.25, 4)


def fit_draws(history: xr.DataArray, normal: Floats, errors: Floats) -> xr.Dataset:
    """Keep what drawing needs. The arguments are those of `intervals.fit_spread`."""
    cells = history.dims[1:]
    return xr.Dataset(
        {
            "surprises": (("past", *cells), _surprises(history[-KEPT_MONTHS:], normal)),
            "memory": (("lead", *cells), _memory(_zero_gaps(errors))),
        }
    )


def standard_draws(
    state: xr.Dataset,
    months: Integers,
    count: int,
    seed: list[int],
    window: tuple[float, int] = NARROW_SEASON,
) -> Floats:
    """Errors of unit variance on `(draw, lead, depth, station)`, for these calendar months."""
    past, *cells = state.surprises.shape
    surprises = state.surprises.values.reshape(past, -1).astype(np.float32)
    memory = state.memory.values.reshape(len(state.memory), -1)
    apart = (months[:, None] - np.arange(past)) * np.pi / 12
    season = (window[0] + (1 - window[0]) * np.cos(apart) ** window[1]).astype(np.float32)
    norm = np.sqrt(season**2 @ surprises**2)
    draws = np.zeros((count, len(months), surprises.shape[1]), np.float32)
    for lead, kept in enumerate(memory[: len(months)]):
        weights = np.random.default_rng([*seed, lead]).standard_normal((count, past), np.float32)
        fresh = np.repeat(weights[:, :1], len(kept), 1)  # for cells that never varied
        np.divide((weights * season[lead]) @ surprises, norm[lead], fresh, where=norm[lead] > 0)
        draws[:, lead] = kept * draws[:, lead - 1] + np.sqrt(1 - kept**2) * fresh
    return draws.reshape(count, len(months), *cells)


def _surprises(history: xr.DataArray, normal: Floats) -> Integers:
    """What each month's anomaly added to the last one, as bytes. Row 0 is a January."""
    months = calendar_months(history)
    anomaly = history.values - normal[months]
    filled = _zero_gaps(anomaly)
    anomaly[1:] -= _correlation(filled[1:, None], filled[:-1, None]) * filled[:-1]
    surprises = np.pad(_zero_gaps(anomaly), [(months[0], 0), (0, 0), (0, 0)])
    peak = np.abs(surprises).max(0)
    return np.rint(127 * (surprises / np.where(peak > 0, peak, 1))).astype(np.int8)


def _memory(errors: Floats) -> Floats:
    """The correlation of each lead's error with that of the lead before; 0 for the first."""
    measured = min(errors.shape[1], max(2, len(errors) // 2))  # later leads have too few errors
    memory = _correlation(errors[:, 1:measured], errors[:, : measured - 1])
    memory = np.concatenate([np.zeros_like(errors[0, :1]), memory])
    return memory[np.minimum(np.arange(errors.shape[1]), measured - 1)]


def _correlation(first: Floats, second: Floats) -> Floats:
    """Correlate along the first axis, on `(lead, depth, station)`.

    It is averaged over nearby levels, lest sampling noise put wiggles into the drawn profiles.
    """
    scale = np.sqrt(_dot(first, first)) * np.sqrt(_dot(second, second))
    known = (scale > 0).astype(np.float32)
    correlation = _dot(first, second) / np.where(scale > 0, scale, 1)
    level = np.arange(first.shape[2], dtype=np.float32)
    nearby = np.maximum(0, 1 - np.abs(level[:, None] - level) / 8)
    return ((nearby @ correlation) / np.maximum(nearby @ known, 1e-6)).clip(0, 0.99)


def _zero_gaps(values: Floats) -> Floats:
    return np.where(np.isnan(values), np.float32(0), values)


def _dot(first: Floats, second: Floats) -> Floats:
    return np.einsum("t...,t...->...", first, second)
