"""Skill scores, with a confidence interval from a block bootstrap over the origins.

Errors from neighbouring origins are far from independent, so origins are resampled in runs of a
year (Politis and Romano's circular bootstrap), and the same resamples serve every model and cell.
"""

from functools import cache

import numpy as np
from scipy.special import ndtri, stdtrit

from sonocline.conventions import Floats

RESAMPLES = 200
BLOCK_MONTHS = 12
CONFIDENCE = 0.9


def skill(squared: Floats, reference: Floats, bootstrap: bool = True) -> Floats:
    """`1 - MSE / MSE of the reference`, and the two ends of its interval, along a new first axis.

    Args:
        squared: Squared errors on `(origin, lead, ...)`, and 0 where there is nothing to score.
        reference: The same for the reference forecast.
        bootstrap: If false, the ends are left as NaN.
    """
    origins, leads, *cells = squared.shape
    result = np.full((3, leads, *cells), np.nan, np.float32)
    for lead in range(min(leads, origins)):
        checked = origins - lead  # later origins forecast past the end of the record
        weights = np.ones((1, checked), np.float32)
        if resampled := bootstrap and checked >= 4:
            weights = np.vstack([weights, resamples(checked)])
        ours, theirs = (
            np.tensordot(x[:checked, lead], weights, (0, 1)) for x in (squared, reference)
        )
        ratios = ours / np.where(theirs > 0, theirs, np.nan)
        ratio = ratios[..., 0]
        result[0, lead] = 1 - ratio
        if resampled:
            reach = _ends(ratios[..., 1:])[::-1] / np.where(ratio > 0, ratio, 1)
            result[1:, lead] = 1 - ratio * reach ** _widening(checked)
    return result


@cache
def resamples(origins: int) -> Floats:
    """How often each origin is drawn, on `(resample, origin)`."""
    block = _block(origins)
    starts = np.random.default_rng(0).integers(origins, size=(RESAMPLES, -(-origins // block), 1))
    drawn = (starts + np.arange(block)).reshape(RESAMPLES, -1)[:, :origins] % origins
    counts = np.zeros((RESAMPLES, origins), np.float32)
    np.add.at(counts, (np.arange(RESAMPLES)[:, None], drawn), 1)
    return counts


def _block(origins: int) -> int:
    return int(np.clip(origins // 4, 1, BLOCK_MONTHS))


def _widening(origins: int) -> float:
    """A bootstrap of a few blocks is too narrow, as a normal interval is beside Student's."""
    blocks, upper = origins / _block(origins), (1 + CONFIDENCE) / 2
    return float(np.sqrt(blocks / (blocks - 1)) * stdtrit(blocks - 1, upper) / ndtri(upper))


def _ends(scores: Floats) -> Floats:
    """The central interval along the last axis, ignoring NaN, as the slow nanquantile would."""
    ordered = np.sort(scores)
    last = np.maximum((~np.isnan(scores)).sum(-1, keepdims=True) - 1, 0)
    ranks = np.rint(last * np.array([1 - CONFIDENCE, 1 + CONFIDENCE]) / 2).astype(int)
    return np.moveaxis(np.take_along_axis(ordered, ranks, -1), -1, 0)
