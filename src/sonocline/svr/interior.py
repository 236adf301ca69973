"""ε-SVR for many targets that share one kernel matrix, by an interior-point method.

Each target y has the dual problem

    minimise ½ βᵀKβ − yᵀβ + ε Σ(α + α*)   with β = α − α*,  Σβ = 0,  0 ≤ α, α* ≤ C.

Interpolation wants a narrow tube and a wide kernel, which make K all but singular. Coordinate
methods such as LIBSVM's then take thousands of steps. Mehrotra's predictor-corrector takes about
a dozen whatever K is, and the same instructions serve every target, so a batch moves in step.

Arrays end in (point, target). `slack` holds the distances to the four bounds, α, C − α, α* and
C − α*, and `price` their multipliers.
"""

import numpy as np

from sonocline.conventions import Floats, Integers
from sonocline.svr.cholesky import factor, layout, substitute
from sonocline.svr.jit import compiled

# Enough to hide the cost of each call, and few enough to stay in the processor's cache.
BATCH_POINTS = 6400
# The mean of slack × price at which a target of unit range counts as solved.
GAP = 1e-11
MAX_STEPS = 60
# Kernel values below this are left out of the factors, and rounding must not make a pivot negative.
NEGLIGIBLE = 1e-14
RIDGE = 1e-12


def solve(
    kernel: Floats, targets: Floats, *, C: float | Floats, epsilon: float | Floats
) -> tuple[Floats, Floats]:
    """The coefficients β on (target, point) and the intercepts b of f(x) = Σ βᵢ K(xᵢ, x) + b.

    `targets` is on (target, point). `C` and `epsilon` are numbers, or hold one for each target.
    A target's answer does not depend on the others.

    >>> beta, intercept = solve(np.eye(2), np.array([[1.0, 3.0]]), C=10, epsilon=0.25)
    >>> (beta + intercept).round(6)
    array([[1.25, 2.75]])
    """
    values = np.asarray(targets, dtype=np.float64)
    low, high = values.min(axis=1), values.max(axis=1)
    middle, scale = (low + high) / 2, np.maximum((high - low) / 2, 1e-9)
    bound, tube = np.minimum(C / scale, 1e12), epsilon / scale
    values = (values - middle[:, None]) / scale[:, None]
    first = np.argmax(kernel > NEGLIGIBLE, axis=1)
    kernel = kernel + RIDGE * np.eye(len(kernel))
    beta, intercept = np.zeros(values.shape), np.zeros(len(values))
    # A target that fits inside the tube is the constant at its middle.
    unsolved = np.flatnonzero(high - low > 2 * np.asarray(epsilon))
    size = max(16, BATCH_POINTS // len(kernel))
    for start in range(0, len(unsolved), size):
        batch = unsolved[start : start + size]
        found, intercept[batch] = _solve_batch(
            kernel, first, values[batch].T.copy(), bound[batch], tube[batch]
        )
        beta[batch] = found.T
    return beta * scale[:, None], intercept * scale + middle


def _solve_batch(
    kernel: Floats, first: Integers, residual: Floats, C: Floats, epsilon: Floats
) -> tuple[Floats, Floats]:
    """Solve a batch. `residual` comes in as y, and is kept at y − Kβ − b."""
    shape = residual.shape
    slack, price = np.full((4, *shape), C / 2), np.full((4, *shape), 0.1)
    d_slack, d_price, aim, inverse = np.zeros((4, 4, *shape))
    beta, d_beta, d_residual, diagonal, unit = np.zeros((5, *shape))
    intercept, d_intercept, step, reached, scratch = np.zeros((5, shape[1]))
    row, entries = layout(first)
    give, lower, gap = np.empty((2, *shape)), np.empty((entries, shape[1])), 0.1 * C / 2
    for _ in range(MAX_STEPS):
        _linearise(slack, price, inverse, give, diagonal)
        factor(kernel, first, row, diagonal, lower, scratch)
        unit.fill(1)
        substitute(lower, first, row, unit, scratch)
        aim.fill(0)
        for predictor in (True, False):
            _push(residual, epsilon, aim, give, diagonal, d_slack, d_residual, d_beta)
            substitute(lower, first, row, d_beta, scratch)
            _keep_sum(unit, diagonal, d_beta, d_residual, d_intercept, scratch)
            _direction(price, inverse, aim, give, d_residual, d_slack, d_price, step)
            if predictor:
                _gap(slack, price, d_slack, d_price, step, reached)
                _centre(gap * (reached / gap) ** 3, inverse, d_slack, d_price, aim)
        # A target that is solved waits for the rest, so that they cannot alter it.
        step *= 0.99 * (gap > GAP)
        _gap(slack, price, d_slack, d_price, step, gap)
        _advance(slack, step, d_slack)
        _advance(price, step, d_price)
        beta += step * d_beta
        residual += step * d_residual
        intercept += step * d_intercept
        if gap.max() <= GAP:
            break
    return beta, intercept


@compiled
def _linearise(
    slack: Floats, price: Floats, inverse: Floats, give: Floats, diagonal: Floats
) -> None:
    """How far α and α* give way to a change in the residual, and the diagonal that adds to K."""
    points, targets = diagonal.shape
    for i in range(points):
        for k in range(4):
            for t in range(targets):
                inverse[k, i, t] = 1 / slack[k, i, t]
        for side in range(2):
            low, high = 2 * side, 2 * side + 1
            for t in range(targets):
                give[side, i, t] = 1 / (
                    price[low, i, t] * inverse[low, i, t] + price[high, i, t] * inverse[high, i, t]
                )
        for t in range(targets):
            diagonal[i, t] = 1 / (give[0, i, t] + give[1, i, t])


@compiled
def _push(
    residual: Floats,
    epsilon: Floats,
    aim: Floats,
    give: Floats,
    diagonal: Floats,
    d_slack: Floats,
    d_residual: Floats,
    right: Floats,
) -> None:
    """The steps of α and α* if the residual stood still, and Newton's right-hand side."""
    points, targets = residual.shape
    for i in range(points):
        for side in range(2):
            low, sign = 2 * side, 1 - 2 * side
            for t in range(targets):
                force = sign * residual[i, t] - epsilon[t] + aim[low, i, t] - aim[low + 1, i, t]
                d_slack[low, i, t] = force * give[side, i, t]
        for t in range(targets):
            right[i, t] = (d_slack[0, i, t] - d_slack[2, i, t]) * diagonal[i, t]
        for t in range(targets):
            d_residual[i, t] = -right[i, t]


@compiled
def _keep_sum(
    unit: Floats,
    diagonal: Floats,
    d_beta: Floats,
    d_residual: Floats,
    d_intercept: Floats,
    total: Floats,
) -> None:
    """Find the step of b that keeps Σβ at zero, and complete those of β and the residual."""
    points, targets = unit.shape
    for t in range(targets):
        d_intercept[t] = total[t] = 0
    for i in range(points):
        for t in range(targets):
            d_intercept[t] += d_beta[i, t]
            total[t] += unit[i, t]
    for t in range(targets):
        d_intercept[t] /= total[t]
    for i in range(points):
        for t in range(targets):
            d_beta[i, t] -= d_intercept[t] * unit[i, t]
            d_residual[i, t] += d_beta[i, t] * diagonal[i, t]


@compiled
def _direction(
    price: Floats,
    inverse: Floats,
    aim: Floats,
    give: Floats,
    d_residual: Floats,
    d_slack: Floats,
    d_price: Floats,
    step: Floats,
) -> None:
    """Complete the steps of slack and price, and find the share that keeps both positive."""
    points, targets = d_residual.shape
    for t in range(targets):
        step[t] = 1
    for i in range(points):
        for side in range(2):
            low, sign = 2 * side, 1 - 2 * side
            for t in range(targets):
                d_slack[low, i, t] += sign * d_residual[i, t] * give[side, i, t]
            for t in range(targets):
                d_slack[low + 1, i, t] = -d_slack[low, i, t]
        for k in range(4):
            for t in range(targets):
                growth = d_slack[k, i, t] * inverse[k, i, t]
                change = aim[k, i, t] - price[k, i, t] * (1 + growth)
                d_price[k, i, t] = change
                step[t] = max(step[t], max(-growth, -change / price[k, i, t]))
    for t in range(targets):
        step[t] = 1 / step[t]


@compiled
def _centre(goal: Floats, inverse: Floats, d_slack: Floats, d_price: Floats, aim: Floats) -> None:
    """The prices that would bring each slack × price to `goal`, less the predictor's error."""
    _, points, targets = aim.shape
    for k in range(4):
        for i in range(points):
            for t in range(targets):
                aim[k, i, t] = (goal[t] - d_slack[k, i, t] * d_price[k, i, t]) * inverse[k, i, t]


@compiled
def _gap(
    slack: Floats, price: Floats, d_slack: Floats, d_price: Floats, step: Floats, gap: Floats
) -> None:
    """The mean of slack × price after a step."""
    _, points, targets = slack.shape
    for t in range(targets):
        gap[t] = 0
    for k in range(4):
        for i in range(points):
            for t in range(targets):
                moved = (slack[k, i, t] + step[t] * d_slack[k, i, t]) * (0.25 / points)
                gap[t] += moved * (price[k, i, t] + step[t] * d_price[k, i, t])


@compiled
def _advance(values: Floats, step: Floats, change: Floats) -> None:
    _, points, targets = values.shape
    for k in range(4):
        for i in range(points):
            for t in range(targets):
                values[k, i, t] += step[t] * change[k, i, t]
