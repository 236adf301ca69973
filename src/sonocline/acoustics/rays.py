"""Rays through layers of constant gradient, in closed form.

A ray keeps its Snell constant p = sin θ / c, with θ from the vertical. Across a layer of
gradient g, from speed c₁ to c₂, it takes

    t = atanh[(c₂² − c₁²) / (c₂² cos θ₁ + c₁² cos θ₂)] / g

and moves p Δz (c₁ + c₂) / (cos θ₁ + cos θ₂) sideways. These are the usual circular arcs, written
so that they lose no precision at nadir or where g vanishes.
"""

import numpy as np

from sonocline.conventions import Floats

# Stands in for a change of speed of zero, whose limit the formulas then reach by themselves.
TINY = 1e-30
# Rays times levels in one pass: small enough for the work arrays to stay in the cache.
BATCH = 2**15


def travel_time(depth: Floats, speeds: Floats, snell: Floats) -> Floats:
    """Seconds from the first depth to the last, on `(profile, ray)`.

    `speeds` is on `(profile, depth)`. A ray that turns back on the way gives NaN.

    >>> travel_time(np.array([0.0, 750.0]), np.array([[1500.0, 1500.0]]), np.array([0.0]))
    array([[0.5]])
    """
    times = np.empty((len(speeds), len(snell)))
    step = max(1, BATCH // (len(snell) * len(depth)))
    for start in range(0, len(speeds), step):
        speed = speeds[start : start + step].astype(float)
        turn, per_turn = _layer_times(depth, speed, _cosines(speed, snell))
        times[start : start + step] = (per_turn[:, None] @ turn)[:, 0]
    return times


def position(depth: Floats, speed: Floats, snell: Floats, time: Floats) -> tuple[Floats, Floats]:
    """Where rays are after `time`, which is on `(..., ray)`: metres sideways, and depth.

    Below the last depth the speed stays as it is.
    """
    cosine = _cosines(speed, snell)
    turn, per_turn = _layer_times(depth, speed, cosine)
    sideways = snell * (np.diff(depth) * (speed[:-1] + speed[1:]))[:, None]
    reached, across = (
        np.cumulative_sum(steps, axis=0, include_initial=True)
        for steps in (turn * per_turn[:, None], sideways / (cosine[:-1] + cosine[1:]))
    )
    rays = np.arange(len(snell))
    layer = np.stack([reached[1:, ray].searchsorted(time[..., ray]) for ray in rays], axis=-1)

    gradient = _nonzero(np.append(np.diff(speed) / np.diff(depth), 0))[layer]
    top, cosine = speed[layer], cosine[layer, rays]
    half = np.tanh(gradient * (time - reached[layer, rays]) / 2)
    length = 2 * top * half / gradient / (1 + half * (half - 2 * cosine))
    return across[layer, rays] + length * snell * top, depth[layer] + length * (cosine - half)


def _cosines(speed: Floats, snell: Floats) -> Floats:
    with np.errstate(invalid="ignore"):
        return np.sqrt(1 - speed[..., None] ** 2 * snell**2)


def _layer_times(depth: Floats, speed: Floats, cosine: Floats) -> tuple[Floats, Floats]:
    """The time in each layer as two factors: the atanh on `(..., layer, ray)`, and 1 / g."""
    upper, lower = speed[..., :-1, None], speed[..., 1:, None]
    change = _nonzero(lower - upper)
    weight = lower**2 * cosine[..., :-1, :] + upper**2 * cosine[..., 1:, :]
    return np.arctanh(change * (upper + lower) / weight), np.diff(depth) / change[..., 0]


def _nonzero(values: Floats) -> Floats:
    return np.where(values == 0, TINY, values)
