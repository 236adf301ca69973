"""Keep SVR from ringing beside a front that the grid does not resolve.

A smooth kernel answers a step with waves, and their gradients pass for layers. So the curve is held
in a band around PCHIP, which has no waves. At the share t of the way between two points the band's
half-width is

    ε + 4 t (1 − t) (|Δ| / 20 + bend / 6),

where Δ is the difference of their values, and bend is the lesser of their second differences, or
zero at a step or a plateau. A resolved field stays inside, peaks included, and is left as it is.
The band varies continuously with the data, so it draws no edge between one line and the next.
"""

from dataclasses import dataclass

import numpy as np

from sonocline.conventions import Floats, Integers
from sonocline.stratification.interpolators import SupportVectors, unrolled
from sonocline.svr.jit import compiled_finite

SHARE_OF_STEP = 1 / 20
# A parabola rises by an eighth of its second difference between two points, which PCHIP may omit.
SHARE_OF_BEND = 1 / 6


@dataclass(frozen=True)
class WithoutRinging:
    """An interpolator: `svr`, held within the band."""

    svr: SupportVectors

    def __call__(self, old: Floats, values: Floats, new: Floats, period: float) -> Floats:
        """Interpolate, and clip what leaves the band."""
        from scipy.interpolate import PchipInterpolator

        result = self.svr(old, values, new, period)
        old, values = unrolled(old, values, period)
        interval = np.searchsorted(old, new).clip(1, len(old) - 1) - 1
        starts = np.flatnonzero(np.diff(interval, prepend=-1, append=-1))
        offset = new - old[interval]
        share = offset / np.diff(old)[interval]
        _clip(
            result,
            np.ascontiguousarray(PchipInterpolator(old, values.T).c),
            np.ascontiguousarray(_allowance(old, values)),
            interval,
            starts,
            offset,
            4 * share * (1 - share),
            float(self.svr.epsilon),
        )
        return result


def _allowance(old: Floats, values: Floats) -> Floats:
    """How far the band widens halfway between points, on (line, interval)."""
    step, rise = np.diff(old), np.diff(values)
    allowance = SHARE_OF_STEP * np.abs(rise)
    if len(old) > 3:
        curvature = np.diff(rise / step) / ((step[:-1] + step[1:]) / 2)
        curvature = np.pad(curvature, ((0, 0), (2, 2)), "reflect")
        before, left, right, after = (curvature[:, i : i + len(step)] for i in range(4))
        sign = np.sign(left)
        # A plateau of two points bends as a peak does, but back again at once on both sides.
        back = np.minimum(-sign * before, -sign * after).clip(0)
        bend = np.minimum(sign * left, sign * right) - back
        allowance += SHARE_OF_BEND * bend.clip(0) * step**2
    return allowance


@compiled_finite
def _clip(
    result: Floats,
    cubics: Floats,
    allowance: Floats,
    interval: Integers,
    starts: Integers,
    offset: Floats,
    bulge: Floats,
    epsilon: float,
) -> None:
    """Clip in place, a run of points in one interval at a time: `np.clip` needs a tile of PCHIP."""
    for line in range(len(result)):
        for run in range(len(starts) - 1):
            start, stop = starts[run], starts[run + 1]
            k = interval[start]
            a, b, c, d = cubics[:, k, line]
            room = allowance[line, k]
            points, x, wide = result[line, start:stop], offset[start:stop], bulge[start:stop]
            for j in range(len(points)):
                middle, half = ((a * x[j] + b) * x[j] + c) * x[j] + d, epsilon + room * wide[j]
                points[j] = min(max(points[j], middle - half), middle + half)
