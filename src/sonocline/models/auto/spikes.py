"""Leave out lone false values, which would bend the cycle and every forecast after them."""

import numpy as np

from sonocline.conventions import Floats
from sonocline.models.seasonal import last_observed

# Among fewer values than this, none can be called unusual.
FEWEST_VALUES = 18


def usual_range(values: Floats) -> Floats:
    """The ends of each series, less its most extreme value and 1% more, on `(..., end)`.

    >>> usual_range(np.arange(20.0))
    array([ 1., 18.])
    """
    count = values.shape[-1] - np.isnan(values).sum(-1, keepdims=True)
    skipped = np.minimum(1 + count // 100, count - 1)
    ranks = np.concatenate([skipped, count - 1 - skipped], -1)
    return np.where(count >= FEWEST_VALUES, np.take_along_axis(np.sort(values), ranks, -1), np.nan)


def without_spikes(values: Floats, usual: Floats) -> Floats:
    """Make a gap of each value that is a whole range away from both its range and the last value.

    It looks only backward, so a true jump is believed from its second month.

    >>> without_spikes(np.array([2.0, 9, 1, 9, 9]), np.array([0, 3]))
    array([ 2., nan,  1., nan,  9.])
    """
    low, high = usual[..., :1], usual[..., 1:]
    width = high - low
    false = (values < low - width) | (values > high + width)
    if not false.any():
        return values
    latest = last_observed(values.T)[0].T
    false[..., 1:] &= ~(abs(values[..., 1:] - latest[..., :-1]) <= width)
    return np.where(false, np.nan, values)
