"""ε-SVR for one small problem with a kernel matrix of its own, by sequential minimal optimisation.

The dual problem is that of `interior`. Each step moves two coefficients, chosen by the second-order
rule of Fan, Chen and Lin (2005), as LIBSVM does. Every pass over the points is free of branches and
in single precision, so that it runs on vector instructions.
"""

import numpy as np

from sonocline.conventions import Floats
from sonocline.svr.jit import compiled_finite

TOLERANCE = 1e-4
MAX_STEPS = 100_000
BARRED = np.float32(1e15)
ZERO, TWO, TINY = np.float32(0), np.float32(2), np.float32(1e-6)


@compiled_finite
def solve(
    kernel: Floats, targets: Floats, bounds: Floats, epsilon: np.float32, beta: Floats, work: Floats
) -> float:
    """Fill `beta`, and return the intercept. The kernel's diagonal is 1.

    `bounds` holds C for each point, and 0 for one that is to be ignored. `work` is scratch space on
    (4, point). Adding `up` or `down` to a point's residual gives the gain from raising its β, or
    the loss from lowering it. At the optimum no gain exceeds any loss, and b lies between.
    """
    residual, up, down, score = work[0], work[1], work[2], work[3]
    size = len(beta)
    for k in range(size):
        beta[k], residual[k] = 0, targets[k]
        up[k], down[k] = _margins(beta[k], bounds[k], epsilon)
    gain = loss = ZERO
    for _ in range(MAX_STEPS):
        gain, loss = -BARRED, BARRED
        for k in range(size):
            score[k] = residual[k] + up[k]
            gain, loss = max(gain, score[k]), min(loss, residual[k] + down[k])
        if gain - loss < TOLERANCE:
            break
        i, best = _position(score, gain), ZERO
        for k in range(size):
            profit = max(gain - (residual[k] + down[k]), ZERO)
            score[k] = profit * profit / max(TWO - TWO * kernel[i, k], TINY)
            best = max(best, score[k])
        j = _position(score, best)
        # |β| has a kink at zero, so a step stops there as it does at a bound.
        ceiling, floor = bounds[i] * (beta[i] >= 0), -bounds[j] * (beta[j] <= 0)
        step = (gain - (residual[j] + down[j])) / max(TWO - TWO * kernel[i, j], TINY)
        step = min(step, min(ceiling - beta[i], beta[j] - floor))
        beta[i] = ceiling if step == ceiling - beta[i] else beta[i] + step
        beta[j] = floor if step == beta[j] - floor else beta[j] - step
        up[i], down[i] = _margins(beta[i], bounds[i], epsilon)
        up[j], down[j] = _margins(beta[j], bounds[j], epsilon)
        for k in range(size):
            residual[k] -= step * (kernel[i, k] - kernel[j, k])
    return float(gain + loss) / 2


@compiled_finite
def _margins(beta: float, bound: float, epsilon: np.float32) -> tuple[np.float32, np.float32]:
    up = -BARRED if beta >= bound else -epsilon if beta >= 0 else epsilon
    down = BARRED if beta <= -bound else epsilon if beta <= 0 else -epsilon
    return up, down


@compiled_finite
def _position(values: Floats, largest: np.float32) -> np.int32:
    found = np.int32(0)
    for k in range(len(values)):
        found = max(found, np.int32(k) if values[k] >= largest else np.int32(0))
    return found
