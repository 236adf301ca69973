"""A seasonal cycle that keeps each harmonic only as far as it stands above the noise.

Twelve monthly means overfit a short or noisy record, and a fixed number of harmonics blunts a
sharp spring warming. Here harmonic k has a normal prior whose variance is read from the data.
"""

from typing import NamedTuple

import numpy as np

from sonocline.conventions import Floats, Integers, Mask
from sonocline.models.pooling import nearness, pooled
from sonocline.models.seasonal import month_nearness

# The mean, then the cosines of harmonics 1 to 6 and the sines of 1 to 5, each of unit power.
_ORDER = np.r_[0:7, 1:6]
_WAVES = np.cos(np.outer(np.arange(12), _ORDER) * np.pi / 6 - (np.arange(12) > 6) * np.pi / 2)
_WAVES /= np.sqrt((_WAVES**2).mean(0))
_PRODUCTS = (_WAVES[:, :, None] * _WAVES[:, None]).reshape(12, -1)
_SAME_ORDER = (_ORDER[:, None] == _ORDER) / (_ORDER[:, None] == _ORDER).sum(0)
# Each month's neighbours in the calendar, from which to guess one that was never observed.
_NEAR_MONTHS = month_nearness(6)
LEVELS_POOLED = 5.0
# How much wider than in the fitted years the cycle is expected to be.
WIDENING = 0.03


class Cycle(NamedTuple):
    """A fitted cycle. Where there are no values it is NaN, and its scale is zero.

    Attributes:
        table: On `(station, depth, month)`.
        scale: The RMS anomaly from it, on `(station, depth)`.
        detail: The share of the harmonics that was kept, from 0 to 1.
    """

    table: Floats
    scale: Floats
    detail: Floats


def fit_cycle(values: Floats, months: Integers) -> Cycle:
    """Fit `values` on `(station, depth, time)`, whose calendar months are `months`."""
    # Scaled to a range of one, so that single precision serves any units.
    low, high = (ends.reduce(values, -1, keepdims=True) for ends in (np.fmin, np.fmax))
    missing = np.isnan(values)
    scaled = (values - low) / np.where(high > low, high - low, 1)
    scaled[missing] = 0
    weight = (~missing).astype(np.float32)
    in_month = np.eye(12, dtype=np.float32)[months]
    counts = weight @ in_month

    def split(series: Floats) -> tuple[Floats, Floats]:
        means = series @ in_month / np.maximum(counts, 1)
        return means, (series - means @ in_month.T) * weight

    # Left in, a trend or a run of warm years would pass for part of the cycle.
    means, anomaly = split(scaled - _slow_part(split(scaled)[1], weight))
    strength = _signal_to_noise(means, counts, _noise(anomaly, counts))
    cycle = _shrunk(means, counts, strength)
    anomaly = (scaled - cycle @ in_month.T) * weight
    rms = np.sqrt(np.vecdot(anomaly, anomaly) / np.maximum(counts.sum(-1), 1))
    detail = (strength / (strength + 1))[..., 1:].mean(-1).astype(np.float32)
    return Cycle(low + (high - low) * cycle, np.nan_to_num(high - low)[..., 0] * rms, detail)


def widened(table: Floats, scale: Floats) -> Floats:
    """The cycle to expect after the fitted years, as most grew in the validation records.

    The change stays under a tenth of the anomaly's scale, so it costs little where it is wrong.
    """
    most = 3 * scale[..., None]
    return table + WIDENING * (table - table.mean(-1, keepdims=True)).clip(-most, most)


def later_shifts(departures: Floats, counted: Mask, years: Floats, detail: Floats) -> Floats:
    """How far months that the fit did not see move the cycle, as a running mean would.

    Args:
        departures: Of each month from the cycle and the slow level, on `(station, depth, time)`.
        counted: The months that are observed, and later than the fit.
        years: How many years' worth of values were fitted, on `(station, depth)`.
        detail: That of the fitted cycle. Where single months were mostly noise, new ones are too.

    Returns:
        For each time and the twelve after it, the shift due to earlier years' same month.
    """
    *cells, months = departures.shape
    padding = [(0, 0), (0, 0), (12, -months % 12)]
    total, count = (
        np.pad(x, padding).reshape(*cells, -1, 12).cumsum(-2, np.float32)
        for x in (departures * counted, counted)
    )
    trust = np.minimum(1.5 * detail, 1)[..., None, None]
    gain = trust / np.maximum(count + years[..., None, None], 1)
    return (gain * total).reshape(*cells, -1)[..., : months + 12]


def _signal_to_noise(means: Floats, counts: Floats, noise: Floats) -> Floats:
    """The prior variance of each harmonic's amplitude, in units of its noise."""
    guess = (means * counts) @ _NEAR_MONTHS / (counts @ _NEAR_MONTHS + 1e-12)
    power = (np.where(counts > 0, means, guess) @ _WAVES / 12) ** 2 @ _SAME_ORDER
    repeated = counts.max(-1) > 1  # else the noise is unknown
    ratio = pooled(power / noise, repeated, nearness(means.shape[1], LEVELS_POOLED))
    # Power up to twice the noise is put down to chance; low harmonics get the benefit of the doubt.
    return np.maximum(ratio - 2, 0) + 4 / np.maximum(_ORDER, 1) ** 2


def _shrunk(means: Floats, counts: Floats, signal_to_noise: Floats) -> Floats:
    """The posterior mean of the cycle, given monthly means of `counts` values each."""
    total = counts.sum(-1, keepdims=True)
    gram = (counts @ _PRODUCTS).reshape(*counts.shape, 12)
    gram[..., range(12), range(12)] += np.where(_ORDER > 0, total / signal_to_noise, 0) + 1e-6
    amplitudes = np.linalg.solve(gram, ((means * counts) @ _WAVES)[..., None])[..., 0]
    return (amplitudes @ _WAVES.T).astype(np.float32)


def _slow_part(anomaly: Floats, weight: Floats) -> Floats:
    """Straight lines between yearly means of the anomaly, with no mean; zero in the gaps."""
    time = np.arange(anomaly.shape[-1], dtype=np.float32)
    knots = np.linspace(0, time[-1], len(time) // 12 + 2, dtype=np.float32)
    tents = np.maximum(1 - abs(time[:, None] - knots) / max(knots[1], 1), 0)
    counts = weight @ tents
    heights = anomaly @ tents / (counts + 1)
    heights -= (np.vecdot(heights, counts) / np.maximum(counts.sum(-1), 1))[..., None]
    return heights @ tents.T * weight


def _noise(anomaly: Floats, counts: Floats) -> Floats:
    """The variance that red noise like this anomaly gives each harmonic's amplitude."""
    total = counts.sum(-1, keepdims=True)
    squares = np.vecdot(anomaly, anomaly)[..., None] + 1e-12
    rho = (np.vecdot(anomaly[..., 1:], anomaly[..., :-1])[..., None] / squares).clip(0, 0.95)
    spectrum = (1 - rho**2) / (1 + rho**2 - 2 * rho * np.cos(_ORDER * np.pi / 6))
    freedom = np.maximum(total - (counts > 0).sum(-1, keepdims=True), 1)
    return squares / freedom * spectrum / np.maximum(total, 1)
