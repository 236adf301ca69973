"""Errors that a record cannot show: the atlas', and those of one cast about its month's mean.

Each is a set of modes on `(mode, depth)`. A draw is their sum with standard normal weights, and
their covariance is `modes.T @ modes`. The sizes were measured in the training years of the
Bermuda, Hawaii and Papa records; benchmarks/profile_accuracy.py checks the outcome.
"""

import numpy as np

from sonocline.acoustics.column import bridge, neighbours
from sonocline.conventions import Floats, Integers

# The RMS error of the atlas in the open ocean: metres, and m/s.
ATLAS_ERROR = ([0, 200, 700, 1000, 1400, 2000], [3.2, 2.6, 2.1, 1.5, 0.7, 0.5])
# How far internal waves and eddies lift the water, RMS: at these depths, by these metres.
HEAVE = ([50, 500], [7.0, 24.0])
# The part of one cast's scatter that no lifting explains: metres, and m/s.
STIRRING = ([0, 100, 300, 2000, 3000], [1.0, 0.9, 0.45, 0.35, 0.1])
# The rise of speed with depth in water that is well mixed, which lifting does not change.
ADIABATIC = 0.0165
# Water counts as mixed while its speed has strayed from that rise by less than this, in m/s.
MIXED = 0.25
# The same for a real month's profile, which is rougher than a mean and has a sharper base.
MIXED_IN_A_MONTH = 2.0


def extension_errors(
    depth: Floats, join: Integers, share: Floats, count: int, random: np.random.Generator
) -> Floats:
    """Draws on `(draw, column, depth)` of the atlas' error, less what is mended from `join`.

    `join` and `share` are on `(column, depth)`. On a row that has data the error is zero.
    """
    errors = sample(_smooth(depth, 0.7) * np.interp(depth, *ATLAS_ERROR), count, random)
    return errors[:, None] - share * errors[:, join]


def scatter_modes(depth: Floats, speed: Floats) -> Floats:
    """The departure of one cast from the smooth monthly profile `speed`.

    It is largest where the profile is steep: lifting by η changes the speed by η × dc/dz.
    """
    heave = np.interp(depth, *HEAVE) * (np.gradient(speed, depth) - ADIABATIC)
    stirring = np.interp(depth, *STIRRING)
    modes = np.concatenate([_smooth(depth, 0.4) * heave, _smooth(depth, 1.0) * stirring])
    return with_slab(depth, speed, modes)


def with_slab(depth: Floats, speed: Floats, errors: Floats) -> Floats:
    """Draws or modes in which the mixed layer of `speed` errs as one, by its mean spread.

    Errors learnt from all seasons would stratify a winter mixed layer, and hide its duct.
    """
    mixed = _mixed(depth, speed, MIXED)
    slab, size = (
        values + mixed * (np.average(values, -1, mixed, keepdims=True) - values)
        for values in (errors, np.linalg.norm(errors, axis=0))
    )
    return slab * size / np.maximum(np.linalg.norm(slab, axis=0), 1e-12)


def with_past_layers(
    depth: Floats, speed: Floats, errors: Floats, past: Floats, chosen: Integers
) -> Floats:
    """Draws of the error of `speed` that each take the mixed layer of a `chosen` row of `past`.

    A duct hangs on a few tenths of a m/s, which normal errors about a mean profile blur. So a draw
    keeps its own mean over a real month's mixed layer, and takes that month's shape inside it.
    """
    anomaly = bridge(depth, past - speed)
    anomaly = np.nan_to_num(np.take_along_axis(anomaly, neighbours(anomaly)[0], -1))
    mixed = _mixed(depth, speed + anomaly, MIXED_IN_A_MONTH)[chosen]
    rest = errors - anomaly[chosen]
    return errors + mixed * (np.average(rest, -1, mixed, keepdims=True) - rest)


def stretched(depth: Floats) -> Floats:
    """A scale of depth on which errors are about equally tall: deep ones span more metres."""
    return np.log1p(depth / 50)


def sample(modes: Floats, count: int, random: np.random.Generator) -> Floats:
    """Draws on `(draw, depth)`, whose mean is zero."""
    weights = random.standard_normal((count, len(modes)))
    return ((weights - weights.mean(0)) / weights.std(0)) @ modes


def _mixed(depth: Floats, speed: Floats, tolerance: float) -> Floats:
    """A weight that is 1 in the mixed layer, and falls to 0 as the water under it stratifies."""
    steps = np.abs(np.diff(speed - ADIABATIC * depth))
    return np.exp(-((np.cumulative_sum(steps, axis=-1, include_initial=True) / tolerance) ** 2))


def _smooth(depth: Floats, width: float) -> Floats:
    """Bell curves of unit variance in all, `width` wide in stretched depth."""
    centres = np.arange(-width, stretched(depth)[-1] + 2 * width, width)
    bells = np.exp(-(((stretched(depth) - centres[:, None]) / width) ** 2))
    return bells / np.sqrt((bells**2).sum(0))
