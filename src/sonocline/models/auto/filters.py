"""Forecast a series by Bayesian averaging over a bank of plausible oceans.

Each ocean in the bank is a fast red signal plus a slow drift, seen either through the noise of a
single cast or through the smoothing of an analysis. Its best linear forecast from the running
averages follows from its autocorrelation, at any lead. The data only has to say which oceans it
resembles, which takes far fewer years than a regression for each lead would.
"""

from functools import cache
from itertools import product

import numpy as np

from sonocline.conventions import Floats, Mask
from sonocline.models.auto.averages import kept
from sonocline.models.pooling import dot_products, nearness, pooled

FAST_MONTHS = (1, 2, 4, 8, 16)
NOISE_SHARES = (0, 0.1, 0.25, 0.45)
SMOOTHING_MONTHS = (0.6, 1.2)
DRIFT_SHARES = (0.15, 0.35)
DRIFT_MONTHS = 200
# The leads at which the oceans are judged. Errors at lead h overlap, and count 1 / h as much.
JUDGED_LEADS = np.array([1, 3, 6])
_PAST_MONTHS = 240


@cache
def bank(leads: int) -> Floats:
    """The weights of the running averages in each ocean, on `(ocean, lead, average)`."""
    age = np.arange(_PAST_MONTHS)
    kernel = kept(age).astype(np.float64) * (1 - kept(np.ones(1)))
    correlation = _correlations(_PAST_MONTHS + leads)
    # The covariance of two averages is that of the series, summed over the lags between them.
    overlap = np.array([[np.correlate(a, b, "full") for a in kernel] for b in kernel])
    gram = overlap @ correlation[:, abs(np.arange(1 - len(age), len(age)))].T
    ahead = kernel @ correlation[:, age[:, None] + np.arange(1, leads + 1)]
    return np.linalg.solve(gram.T, ahead).mT.astype(np.float32, order="C")


def fit_filters(averages: Floats, observed: Mask, leads: int, reach: float) -> Floats:
    """The posterior mean of the bank's weights, on `(station, series, lead, average)`.

    Args:
        averages: Running averages on `(station, average, series, time)`.
        observed: False in the gaps, on `(station, series, time)`.
        leads: How many months ahead to forecast.
        reach: Over how many neighbouring series the evidence is pooled.
    """
    origins = max(averages.shape[-1] - JUDGED_LEADS[-1], 0)
    checked = (observed[..., :origins] & observed[..., 1 : origins + 1]).astype(np.float32)
    outcomes = [averages[:, :1, :, lead : origins + lead] for lead in JUDGED_LEADS]
    terms = np.concatenate([averages[..., :origins], *outcomes], 1)
    terms *= checked[:, None]
    gram = dot_products(terms.swapaxes(1, 2), terms.swapaxes(1, 2))
    squared_errors = gram.reshape(*gram.shape[:2], -1) @ _error_forms()
    misfit = np.log(np.maximum(squared_errors, 1e-6)).reshape(
        *gram.shape[:2], len(JUDGED_LEADS), -1
    )
    count = checked.sum(-1)
    evidence = (-0.5 / JUDGED_LEADS).astype(np.float32) @ misfit * count[..., None]
    evidence = pooled(evidence, count > 0, nearness(count.shape[1], reach))
    posterior = np.exp(np.maximum(evidence - evidence.max(-1, keepdims=True), -30))
    posterior /= posterior.sum(-1, keepdims=True)
    weights = bank(leads)
    return (posterior @ weights.reshape(len(weights), -1)).reshape(*count.shape, leads, -1)


@cache
def _error_forms() -> Floats:
    """What turns the Gram matrix of averages and outcomes into each ocean's squared errors."""
    weights = bank(int(JUDGED_LEADS[-1]))[:, JUDGED_LEADS - 1]
    outcome = np.tile(np.eye(len(JUDGED_LEADS), dtype=np.float32), (len(weights), 1, 1))
    error = np.concatenate([-weights, outcome], -1)
    return np.einsum("oli,olj->ijlo", error, error).reshape(error.shape[-1] ** 2, -1)


def _correlations(lags: int) -> Floats:
    """The autocorrelation of each ocean, on `(ocean, lag)`."""
    lag, offset = np.arange(lags), np.arange(-12, 13)[:, None]
    fast = []
    for months in FAST_MONTHS:
        fast += [noise * (lag == 0) + (1 - noise) * np.exp(-lag / months) for noise in NOISE_SHARES]
        for smoothing in SMOOTHING_MONTHS:
            smooth = np.exp(-abs(offset) / smoothing - abs(lag + offset) / months).sum(0)
            fast.append(smooth / smooth[0])
    drift = np.exp(-lag / DRIFT_MONTHS)
    return np.array([(1 - share) * f + share * drift for f, share in product(fast, DRIFT_SHARES)])
