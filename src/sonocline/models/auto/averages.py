"""The state that forecasts start from: exponential averages of the anomaly.

For a memory of τ months, `x[t] = k x[t - 1] + (1 - k) z[t]` with `k = exp(-1 / τ)`.
"""

import numpy as np

from sonocline.conventions import Floats, Mask

# The first is the latest month itself.
MEMORIES = np.array([0.01, 1.2, 5, 60])
_BLOCK = 16


def kept(age: np.ndarray) -> Floats:
    """The share of each average that is left after `age` months, on `(average, *age.shape)`."""
    left = np.exp(-np.multiply.outer(1 / MEMORIES, abs(age))) * (age >= 0)
    return left.round(9).astype(np.float32)  # denormal numbers are slow


def running_averages(anomaly: Floats) -> Floats:
    """The averages of `(station, series, time)`, on `(station, average, series, time)`.

    The recursion is unrolled into matrix products, within blocks of months and then between them.
    """
    stations, series, months = anomaly.shape
    blocks = -(-months // _BLOCK)
    inputs = np.pad(anomaly, [(0, 0), (0, 0), (0, blocks * _BLOCK - months)])
    inputs = inputs.reshape(stations, 1, -1, _BLOCK)
    month, block = np.arange(_BLOCK), np.arange(blocks)
    within = kept(month - month[:, None]) * (1 - kept(np.ones((1, 1))))
    ends = (within[:, :, -1] @ inputs[:, 0].mT).reshape(stations, -1, series, blocks)
    before = ends @ kept(_BLOCK * (block - block[:, None] - 1))
    inputs = np.concatenate([inputs[:, 0], before.reshape(stations, len(MEMORIES), -1).mT], -1)
    carried = np.eye(len(MEMORIES), dtype=np.float32)[..., None] * kept(month + 1)
    averages = inputs[:, None] @ np.concatenate([within, carried], 1)
    return averages.reshape(stations, len(MEMORIES), series, -1)[..., :months]


def fill_gaps(anomaly: Floats, gaps: Mask, weights: Floats) -> Floats:
    """Put in each gap its forecast from the month before, as a Kalman filter does.

    Args:
        anomaly: On `(station, series, time)`.
        gaps: Where to fill it.
        weights: Of the averages in a one-month forecast, on `(station, series, average)`.
    """
    broken = gaps.any(-1)
    if not broken.any():
        return anomaly
    months, weights = anomaly[broken].T.copy(), weights[broken].T.copy()
    gain = 1 - kept(np.ones(1))
    averages = np.zeros_like(weights)
    for month, missing in zip(months, gaps[broken].T.copy(), strict=True):
        np.copyto(month, (weights * averages).sum(0), where=missing)
        averages += gain * (month - averages)
    anomaly = anomaly.copy()
    anomaly[broken] = months.T
    return anomaly
