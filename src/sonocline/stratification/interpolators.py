"""Three ways to go from values on a stretch of an axis to values between them.

Each takes increasing positions, values on (line, position), the new positions, and the period if
the stretch is a closed ring (else 0). It returns values on (line, new position).
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sonocline.conventions import Floats
from sonocline.svr.interior import solve

Interpolator: TypeAlias = Callable[[Floats, Floats, Floats, float], Floats]

# Beyond this many widths the kernel is below 1e-15.
REACH = 8.5
NEW_AT_ONCE = 256
# OpenBLAS starts threads of its own for a product of more multiplications than this.
SERIAL_PRODUCT = 262_144


@dataclass(frozen=True)
class SupportVectors:
    """ε-SVR with the kernel exp(−d² / 2σ²). `C` and `epsilon` may hold a value for each line."""

    C: float | Floats
    epsilon: float | Floats
    sigma: float

    def __call__(self, old: Floats, values: Floats, new: Floats, period: float) -> Floats:
        """Fit all lines together, and evaluate them as a matrix product."""
        kernel = self._kernel(old, old, period)
        beta, intercept = solve(kernel, values, C=self.C, epsilon=self.epsilon)
        result = np.empty((len(values), len(new)), values.dtype)
        for start in range(0, len(new), NEW_AT_ONCE):
            part = slice(start, start + NEW_AT_ONCE)
            ends = np.array([new[part].min(), new[part].max()])
            distance = _distance(old, ends.mean(keepdims=True), period)[:, 0]
            near = distance < np.ptp(ends) / 2 + REACH * self.sigma
            basis = np.vstack([self._kernel(old[near], new[part], period), np.ones_like(new[part])])
            result[:, part] = _product(np.column_stack([beta[:, near], intercept]), basis)
        return result

    def _kernel(self, first: Floats, second: Floats, period: float) -> Floats:
        if not period:
            return _gaussian(_distance(first, second, 0) / self.sigma)
        # Summed over the turns of the ring: the shorter way alone is not positive definite.
        turns = int(np.ceil(REACH * self.sigma / period - 0.5))
        distance = _distance(first, second, period)
        return np.sum(
            [_gaussian((distance + k * period) / self.sigma) for k in range(-turns, turns + 1)], 0
        )


def linear(old: Floats, values: Floats, new: Floats, period: float) -> Floats:
    """Straight lines between neighbours."""
    old, values = unrolled(old, values, period)
    right = np.searchsorted(old, new).clip(1, len(old) - 1)
    share = ((new - old[right - 1]) / (old[right] - old[right - 1])).astype(values.dtype)
    return values[:, right - 1] + share * np.diff(values)[:, right - 1]


def pchip(old: Floats, values: Floats, new: Floats, period: float) -> Floats:
    """Cubic pieces that never overshoot their neighbours (Fritsch and Butland)."""
    from scipy.interpolate import PchipInterpolator

    return PchipInterpolator(*unrolled(old, values, period), axis=1)(new)


def _product(left: Floats, right: Floats) -> Floats:
    """`left @ right`, as a stack of small products: BLAS threads under Dask's double the time."""
    rows = min(len(left), max(1, SERIAL_PRODUCT // right.size))
    stack = np.resize(left, (-(-len(left) // rows), rows, len(right)))
    return (stack @ right).reshape(-1, right.shape[1])[: len(left)]


def unrolled(old: Floats, values: Floats, period: float) -> tuple[Floats, Floats]:
    """A ring as a line, with two more points at each end. A line stays as it is."""
    if not period:
        return old, values
    turn, index = np.divmod(np.arange(-2, len(old) + 2), len(old))
    return old[index] + period * turn, values[:, index]


def _distance(first: Floats, second: Floats, period: float) -> Floats:
    apart = first[:, None] - second
    return np.abs(apart - period * np.round(apart / period) if period else apart)


def _gaussian(widths: Floats) -> Floats:
    # Cut off before it underflows: arithmetic on subnormal numbers is very slow.
    return np.exp(-0.5 * widths**2, out=np.zeros_like(widths), where=np.abs(widths) < REACH)
