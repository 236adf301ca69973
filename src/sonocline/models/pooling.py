"""Gather a level's evidence, and pool it with that of the levels above and below."""

import numpy as np

from sonocline.conventions import Floats, Mask


def dot_products(left: Floats, right: Floats) -> Floats:
    """`left @ right.mT`, three times as fast for a few long rows."""
    return np.vecdot(left[..., None, :], right[..., None, :, :])


def nearness(levels: int, reach: float) -> Floats:
    """The weight `exp(-|i - j| / reach)` of level j at level i."""
    level = np.arange(levels)
    # Rounded, because products with denormal numbers are a hundred times slower.
    return np.exp(-abs(level[:, None] - level) / reach).round(9).astype(np.float32)


def pooled(values: Floats, known: Mask, weights: Floats) -> Floats:
    """Weighted means over the `known` levels of `values`, which are on `(station, depth, ...)`.

    >>> known = np.array([[True, False, True]])
    >>> pooled(np.array([[1.0, 9.0, 3.0]]), known, np.ones((3, 3))).round(3)
    array([[2., 2., 2.]])
    """
    weights = weights * known[:, None]
    weights /= weights.sum(-1, keepdims=True) + np.float32(1e-9)
    return (weights @ values.reshape(*known.shape, -1)).reshape(values.shape)
