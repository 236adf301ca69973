"""The entropy weight method: an attribute counts for more, the more it tells samples apart."""

import numpy as np
from scipy.special import entr

from sonocline.conventions import Floats


def entropy_weights(samples: Floats) -> Floats:
    """The weight of each attribute of `samples`, which is on (sample, attribute).

    Attributes are scaled to 0..1 and then to shares p that sum to 1 over the n samples. With the
    entropy e = −Σ p ln p / ln n, the weights go as 1 − e. A constant attribute gets none.

    >>> entropy_weights(np.array([[0, 0, 7], [0, 1, 7], [0, 1, 7], [1, 0, 7.0]])).round(3)
    array([0.667, 0.333, 0.   ])
    """
    totals = _excess(samples).sum(axis=0)
    if not totals.any():
        return np.zeros(len(totals))
    shares = _excess(samples) / np.where(totals > 0, totals, 1)
    information = np.where(totals > 0, 1 - entr(shares).sum(axis=0) / np.log(len(samples)), 0)
    return information / information.sum()


def score_factors(samples: Floats) -> Floats:
    """Factors f such that Σ fⱼ xⱼ ranks any sample as its score Σ wⱼ pⱼ does.

    A share is linear in its attribute, so the factors also serve for samples not among these.
    """
    totals = _excess(samples).sum(axis=0)
    return entropy_weights(samples) / np.where(totals > 0, totals, 1)


def _excess(samples: Floats) -> Floats:
    size = np.abs(samples, dtype=np.float64)
    return size - size.min(axis=0, initial=np.inf)
