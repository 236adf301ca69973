"""Errors that a record cannot show: the atlas', and those of one cast about its month's mean.

Each is a set of modes on `(mode, depth)`. A draw is their sum with standard normal weights, and
their covariance is `modes.T @ modes`. The sizes were measured in the training years of the
Bermuda, Hawaii and Papa records; benchmarks/profile_accuracy.py checks the outcome.
"""

import numpy as np

from sonocline.conventions import Floats

# The RMS error of the atlas in the open ocean: metres, and m/s.
ATLAS_ERROR = ([0, 200, 700, 1000, 1400, 2000], [3.2, 2.6, 2.1, 1.5, 0.7, 0.45])
# How far internal waves and eddies lift the water, RMS: at these depths, by these metres.
HEAVE = ([50, 500], [7.0, 24.0])
# The part of one cast's scatter that no lifting explains: metres, and m/s.
STIRRING = ([0, 100, 300, 2000, 3000], [1.0, 0.9, 0.45, 0.35, 0.1])
# The rise of speed with depth in water that is well mixed, which lifting does not change.
ADIABATIC = 0.0165


def atlas_modes(depth: Floats) -> Floats:
    """The error of the atlas."""
    return _smooth(depth, 0.7) * np.interp(depth, *ATLAS_ERROR)


def scatter_modes(depth: Floats, speed: Floats) -> Floats:
    """The departure of one cast from the smooth monthly profile `speed`.

    It is largest where the profile is steep: lifting by η changes the speed by η × dc/dz.
    """
    heave = np.interp(depth, *HEAVE) * (np.gradient(speed, depth) - ADIABATIC)
    stirring = np.interp(depth, *STIRRING)
    return np.concatenate([_smooth(depth, 0.4) * heave, _smooth(depth, 1.0) * stirring])


def sample(modes: Floats, count: int, random: np.random.Generator) -> Floats:
    """Draws on `(draw, depth)`, whose mean is zero."""
    weights = random.standard_normal((count, len(modes)))
    return ((weights - weights.mean(0)) / weights.std(0)) @ modes


def _smooth(depth: Floats, width: float) -> Floats:
    """Bell curves of unit variance in all, `width` wide in log depth: deep errors are tall."""
    stretched = np.log1p(depth / 50)
    centres = np.arange(-width, stretched[-1] + 2 * width, width)
    bells = np.exp(-(((stretched - centres[:, None]) / width) ** 2))
    return bells / np.sqrt((bells**2).sum(0))
