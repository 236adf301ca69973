"""The surface duct and the sound channel of many profiles at once, on plain arrays."""

import numpy as np

from sonocline.conventions import Floats, Integers

# A bend in the profile that is smaller than this, in m/s, is noise and traps no sound to speak of.
SMALLEST_BEND = 0.5
THINNEST_DUCT = 10.0


def channels(depth: Floats, speed: Floats, bottom: Floats) -> dict[str, Floats]:
    """The features of profiles on `(..., depth)` that reach `bottom`. One that is absent is NaN.

    The sonic layer ends at the fastest level above the first real fall in speed. The channel's
    axis is the slowest level under it, provided that the speed rises again before the floor. The
    critical depth is where it has risen to the sonic layer's speed.

    >>> depth, speed = np.array([0.0, 50, 1000, 5000]), np.array([1519.0, 1520, 1480, 1560])
    >>> {k: round(float(v)) for k, v in channels(depth, speed, np.array(5000.0)).items()}
    {'sonic_layer_depth': 50, 'duct_cutoff': 537, 'channel_axis': 1000, 'critical_depth': 3000, \
'depth_excess': 2000}
    """
    depth, speed = _cut(depth, speed, bottom[..., None])
    rows = np.arange(speed.shape[-1])

    fastest = np.maximum.accumulate(speed, axis=-1)
    fallen = fastest - speed > SMALLEST_BEND
    peak = _at(fastest, np.where(fallen.any(-1), fallen.argmax(-1), rows[-1]))
    layer = (speed == peak[..., None]).argmax(-1)
    thickness = _at(depth, layer)

    axis = np.where(rows >= layer[..., None], speed, np.inf).argmin(-1)
    slowest, under_axis = _at(speed, axis), rows > axis[..., None]
    rises = (under_axis & (speed > slowest[..., None] + SMALLEST_BEND)).any(-1)
    channel = rises & (peak - slowest > SMALLEST_BEND)

    regained = under_axis & (speed >= peak[..., None])
    row = regained.argmax(-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        share = (_at(speed, row) - peak) / (_at(speed, row) - _at(speed, row - 1))
        critical = _at(depth, row) - share * (_at(depth, row) - _at(depth, row - 1))
        cutoff = peak / (0.008 * thickness**1.5)
    critical = np.where(channel & regained.any(-1), critical, np.nan)
    return {
        "sonic_layer_depth": thickness,
        "duct_cutoff": np.where(thickness >= THINNEST_DUCT, cutoff, np.nan),
        "channel_axis": np.where(channel, _at(depth, axis), np.nan),
        "critical_depth": critical,
        "depth_excess": bottom - critical,
    }


def _cut(depth: Floats, speed: Floats, bottom: Floats) -> tuple[Floats, Floats]:
    """Move every row that is under the floor up onto it, so that all profiles keep one shape."""
    floor = np.broadcast_to(bottom, (*speed.shape[:-1], 1))[..., 0]
    row = depth.searchsorted(floor).clip(1, len(depth) - 1)
    share = ((floor - depth[row - 1]) / (depth[row] - depth[row - 1])).astype(speed.dtype)
    last = _at(speed, row - 1) + share * (_at(speed, row) - _at(speed, row - 1))
    cut = np.broadcast_to(np.minimum(depth, bottom), speed.shape)
    return cut, np.where(depth < bottom, speed, last[..., None])


def _at(values: Floats, row: Integers) -> Floats:
    return np.take_along_axis(values, np.asarray(row)[..., None], -1)[..., 0]
