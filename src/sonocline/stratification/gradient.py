"""The gradient test, compiled: find the layers of each column in which a variable changes fast.

The gradient at a level is the central difference (T₊ − T₋) / (z₊ − z₋) of its observed neighbours.
Consecutive levels whose gradient is over the threshold, with the same sign, make one layer.
"""

import numpy as np

from sonocline.conventions import Floats
from sonocline.svr.jit import compiled

# The rows of a result. `gradient` and `change` are signed: positive if the value grows downward.
FIELDS = ("top", "bottom", "core_depth", "gradient", "change", "layer_count")
TOP, BOTTOM, CORE, GRADIENT, CHANGE, COUNT = range(len(FIELDS))
# A difference spans at least this many metres, or the noise of a dense cast would pass the test.
LEAST_SPAN = 4.0
# Beside a thin layer, a gradient below this share of the layer's is taken for rounding.
LEAST_SHARE = 1e-4


def find_layers(
    columns: Floats, depth: Floats, *, threshold: float, scoring: Floats | None, slots: int
) -> Floats:
    """The layers of `columns`, which is on (depth, column), on (field, slot, column).

    With `scoring`, the factors of top, strength, thickness and change in a layer's score, the one
    slot holds the layer that scores highest. Without, the slots hold the layers from the top down.
    The count of layers is NaN for a column of fewer than three values.
    """
    found = np.full((len(FIELDS), slots, columns.shape[1]), np.nan, np.float32)
    factors = np.zeros(0) if scoring is None else scoring
    z, t, slope, middle = np.empty((4, len(depth)))
    _scan(columns, depth, float(threshold), factors, z, t, slope, middle, found)
    return found


@compiled
def _scan(
    columns: Floats,
    depth: Floats,
    threshold: float,
    scoring: Floats,
    z: Floats,
    t: Floats,
    slope: Floats,
    middle: Floats,
    found: Floats,
) -> None:
    for column in range(columns.shape[1]):
        size = 0
        for level in range(len(depth)):
            if np.isfinite(columns[level, column]):
                z[size], t[size] = depth[level], columns[level, column]
                size += 1
        if size < 3:
            continue
        _differences(z, t, size, slope, middle)
        count, best, last = 0, -np.inf, 0
        while last < size - 2:  # the top and bottom levels have no central difference
            first = last = last + 1
            if abs(slope[first]) <= threshold:
                continue
            sign = 1.0 if slope[first] > 0 else -1.0
            while last < size - 2 and sign * slope[last + 1] > threshold:
                last += 1
            top, at_top = _edge(z, t, slope, first, first - 1, sign * threshold)
            bottom, at_bottom = _edge(z, t, slope, last, last + 1, sign * threshold)
            core, peak = _core(z[:size], t, slope, middle, first, last, sign)
            slot, count = count, count + 1
            if len(scoring):
                score = scoring[0] * top + scoring[1] * abs(peak) + scoring[2] * (bottom - top)
                score += scoring[3] * abs(at_bottom - at_top)
                slot, best = (0, score) if score > best else (1, best)
            if slot < found.shape[1]:
                found[TOP, slot, column], found[BOTTOM, slot, column] = top, bottom
                found[CORE, slot, column] = min(max(core, top), bottom)
                found[GRADIENT, slot, column] = peak
                found[CHANGE, slot, column] = at_bottom - at_top
        found[COUNT, 0, column] = count


@compiled
def _differences(z: Floats, t: Floats, size: int, slope: Floats, middle: Floats) -> None:
    """Each level's gradient, one-sided at the two ends, and the depth that it is centred on."""
    for level in range(size):
        above, below = max(level - 1, 0), min(level + 1, size - 1)
        while z[below] - z[above] < LEAST_SPAN and below - above < size - 1:
            above, below = max(above - 1, 0), min(below + 1, size - 1)
        slope[level] = (t[below] - t[above]) / (z[below] - z[above])
        middle[level] = (z[above] + z[below]) / 2


@compiled
def _edge(
    z: Floats, t: Floats, slope: Floats, inner: int, outer: int, limit: float
) -> tuple[float, float]:
    """The depth and the value where the gradient passes `limit`, from a layer's last level out."""
    excess, fall = slope[inner] - limit, slope[inner] - slope[outer]
    share = excess / fall if fall * excess > excess**2 else 1.0
    return z[inner] + share * (z[outer] - z[inner]), t[inner] + share * (t[outer] - t[inner])


@compiled
def _core(
    z: Floats, t: Floats, slope: Floats, middle: Floats, first: int, last: int, sign: float
) -> tuple[float, float]:
    """The depth at which a layer is steepest, between its levels, and its greatest gradient."""
    peak = first
    for level in range(first, last + 1):
        if sign * slope[level] > sign * slope[peak]:
            peak = level
    thin = _thin_core(z, t, peak, sign)
    if np.isfinite(thin):
        return thin, slope[peak]
    upper = lower = peak
    while upper > first and slope[upper - 1] / slope[peak] > 0.999:
        upper -= 1
    while lower < last and slope[lower + 1] / slope[peak] > 0.999:
        lower += 1
    if lower > upper:  # a straight stretch, on which rounding alone would place the peak
        return (middle[upper] + middle[lower]) / 2, slope[peak]
    rise, drop = sign * (slope[peak] - slope[peak - 1]), sign * (slope[peak] - slope[peak + 1])
    return _vertex(middle[peak - 1], middle[peak], middle[peak + 1], rise, drop), slope[peak]


@compiled
def _thin_core(z: Floats, t: Floats, peak: int, sign: float) -> float:
    """The core of a layer that lies mostly within one level of `peak`, and NaN for a thicker one.

    Central differences blur such a layer, so this takes the gradients between pairs of levels.
    They fall off about exponentially on both sides, so it is their logarithms that place the peak.
    """
    if not 2 <= peak < len(z) - 2 or min(z[peak] - z[peak - 1], z[peak + 1] - z[peak]) < LEAST_SPAN:
        return np.nan

    def pair(level: int) -> float:
        return float(sign * (t[level + 1] - t[level]) / (z[level + 1] - z[level]))

    k = peak if pair(peak) > pair(peak - 1) else peak - 1
    if max(pair(peak - 2), pair(peak + 1)) > pair(k) / 2:
        return np.nan
    rise = -np.log(max(pair(k - 1) / pair(k), LEAST_SHARE))
    drop = -np.log(max(pair(k + 1) / pair(k), LEAST_SHARE))
    return _vertex(
        (z[k - 1] + z[k]) / 2, (z[k] + z[k + 1]) / 2, (z[k + 1] + z[k + 2]) / 2, rise, drop
    )


@compiled
def _vertex(above: float, here: float, below: float, rise: float, drop: float) -> float:
    """The peak of the parabola that rises by `rise` to `here`, and then falls by `drop`."""
    rise, drop = rise / (here - above), drop / (below - here)
    if not (rise >= 0 and drop >= 0 and 0 < rise + drop < np.inf):
        return here
    return (above + here + (below - above) * rise / (rise + drop)) / 2
