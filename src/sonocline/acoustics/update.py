"""Update a profile from a cast, through the covariance of its errors between depths.

The error has a slow part, which is the forecast's, and a fast part, which is one cast's scatter
about the month's mean. A cast sees both, as they were at its own time and place. With C their
covariances and ρ how much of each lasts from there to here, the Kalman gain is

    K = (ρ_slow C_slow + ρ_fast C_fast) Hᵀ [H (C_slow + C_fast) Hᵀ + R]⁻¹
"""

from dataclasses import dataclass

import numpy as np

from sonocline.acoustics.column import interpolate
from sonocline.acoustics.uncertainty import sample, stretched
from sonocline.conventions import Floats, Integers

# The days and kilometres over which each part is lost, from pairs of casts off Bermuda.
SLOW = (40.0, 130.0)
FAST = (3.0, 30.0)
# The structure in a cast that says nothing of other depths, and the error of the probe, in m/s.
FINE_STRUCTURE = 0.15
PROBE = 0.1
# A few hundred months leave chance correlations between far depths. They are tapered over this
# much stretched depth. This and the fine structure were chosen on training years.
TAPER = 1.5


@dataclass(frozen=True)
class Sighting:
    """What a cast saw, on the levels of the profile.

    Attributes:
        rows: The levels that it measured.
        key: The positions in `rows` of those that inform other depths: about one a level of data.
        surprise: On `rows`: the cast, less the estimate for its own date.
    """

    rows: Integers
    key: Integers
    surprise: Floats


def lasting(*, days: float, km: float) -> tuple[float, float]:
    """The correlation of the slow part, and of the fast part, over this time and distance.

    The fast part drops steeply at first, as internal waves turn over within hours.

    >>> np.round(lasting(days=10, km=0), 2)
    array([0.78, 0.16])
    """
    slow, fast = (np.hypot(days / scale[0], km / scale[1]) for scale in (SLOW, FAST))
    return float(np.exp(-slow)), float(np.exp(-np.sqrt(fast)))


def update(
    depth: Floats,
    slow: Floats,
    modes: Floats,
    cast: Sighting,
    *,
    lasts: tuple[float, float],
    one_cast: bool,
    random: np.random.Generator,
) -> tuple[Floats, Floats]:
    """The change to the mean, and the draws of the error that is left.

    Args:
        depth: The levels.
        slow: Draws of the slow error, on `(draw, depth)`.
        modes: The modes of the fast error.
        cast: What the cast saw.
        lasts: What `lasting` returns.
        one_cast: Whether the profile is of one moment, or else of the month's mean.
        random: For the draws of the fast error and of the probe's.
    """
    rows, key = cast.rows, cast.rows[cast.key]
    slow_lasts, fast_lasts = lasts[0], lasts[1] * one_cast
    apart = (stretched(depth[key, None]) - stretched(depth)) / TAPER
    slow_covariance = slow[:, key].T @ slow / len(slow) * np.exp(-0.5 * apart**2)
    fast_covariance = modes[:, key].T @ modes
    covariance = slow_covariance + fast_covariance
    inverse = np.linalg.inv(covariance[:, key] + FINE_STRUCTURE**2 * np.eye(len(key)))
    gain = np.zeros((len(rows), len(depth)))
    gain[cast.key] = inverse @ (slow_lasts * slow_covariance + fast_lasts * fast_covariance)

    # What the covariance cannot explain stays near the depth where it was seen, while it lasts.
    unexplained = np.eye(len(rows))
    unexplained[cast.key] -= inverse @ covariance[:, rows]
    nearest = depth.clip(depth[rows[0]], depth[rows[-1]])
    nearby = np.exp(-np.abs(depth - nearest) / (5 + 0.1 * nearest))
    gain += fast_lasts * interpolate(depth[rows], unexplained, nearest) * nearby

    fast = sample(modes, len(slow), random)
    seen = _faded(slow[:, rows], lasts[0]) + _faded(fast[:, rows], lasts[1])
    seen += PROBE * random.standard_normal((len(seen), 1))
    return cast.surprise @ gain, slow + one_cast * fast - seen @ gain


def _faded(errors: Floats, correlation: float) -> Floats:
    """The same errors at another time: in part these, and in part those of another draw."""
    return correlation * errors + np.sqrt(1 - correlation**2) * np.roll(errors, 1, axis=0)
