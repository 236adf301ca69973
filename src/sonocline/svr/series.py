"""ε-SVR of each of many series on its own last values, and forecasts fed back step by step.

Arrays are float32 on (series, ...). Sample `j` of a series has the inputs `series[j : j + window]`
and the target `series[j + window]`, so the series itself holds all support vectors.
"""

import numpy as np

from sonocline.conventions import Floats, Integers
from sonocline.svr.jit import compiled_finite
from sonocline.svr.smo import solve

# Samples are padded to a multiple of this, so that vectorised loops have no slow remainder.
VECTOR = 32
F = np.float32


def fit_series(
    series: Floats, *, window: int, C: float, epsilon: float, sigma: float
) -> tuple[Floats, Floats]:
    """The coefficients on (series, sample), and the intercepts.

    NaN counts as zero among the inputs. A sample whose target is NaN is left out.
    """
    samples = max(0, series.shape[1] - window)
    size = _rounded_up(samples)
    bounds = _padded(np.isfinite(series[:, window:]) * F(C), size)
    beta, intercept = np.empty_like(bounds), np.empty(len(series), F)
    kernel, work = np.zeros((size, size), F), np.empty((4, size), F)
    inputs = _padded(series, size + window)
    _fit(inputs, bounds, samples, F(epsilon), F(sigma), kernel, work, beta, intercept)
    return beta[:, :samples], intercept


def forecast_series(
    fitted: Floats,
    beta: Floats,
    intercept: Floats,
    latest: Floats,
    steps: Integers,
    *,
    sigma: float,
) -> Floats:
    """Forecasts on (series, origin, step), from the inputs `latest` on (series, origin, window).

    `fitted` is what `fit_series` was given. Each origin goes as many steps as `steps` says, and is
    NaN from there on.
    """
    size, window = _rounded_up(beta.shape[1]), latest.shape[2]
    paths = np.full((*latest.shape[:2], window + steps.max()), np.nan, F)
    paths[..., :window] = np.nan_to_num(latest)
    inputs, weights = _padded(fitted, size + window), _padded(beta, size)
    _forecast(
        inputs,
        weights,
        intercept.astype(F),
        steps.astype(np.int64),
        F(sigma),
        np.empty(size, F),
        paths,
    )
    return paths[..., window:]


def _rounded_up(samples: int) -> int:
    return VECTOR * max(1, -(-samples // VECTOR))


def _padded(values: Floats, size: int) -> Floats:
    padded = np.zeros((len(values), size), F)
    np.copyto(padded[:, : values.shape[1]], values, where=~np.isnan(values))
    return padded


@compiled_finite
def _fit(
    series: Floats,
    bounds: Floats,
    samples: int,
    epsilon: np.float32,
    sigma: np.float32,
    kernel: Floats,
    work: Floats,
    beta: Floats,
    intercept: Floats,
) -> None:
    window = series.shape[1] - len(kernel)
    for s in range(len(series)):
        for i in range(samples):
            _similarities(series[s], series[s, i : i + window], sigma, kernel[i])
        intercept[s] = solve(kernel, series[s, window:], bounds[s], epsilon, beta[s], work)


@compiled_finite
def _forecast(
    series: Floats,
    beta: Floats,
    intercept: Floats,
    steps: Integers,
    sigma: np.float32,
    row: Floats,
    paths: Floats,
) -> None:
    window = series.shape[1] - len(row)
    for s in range(len(series)):
        for origin in range(len(steps)):
            path = paths[s, origin]
            for step in range(steps[origin]):
                _similarities(series[s], path[step : step + window], sigma, row)
                total = F(0)
                for j in range(len(row)):
                    total += beta[s, j] * row[j]
                path[step + window] = total + intercept[s]


@compiled_finite
def _similarities(series: Floats, inputs: Floats, sigma: np.float32, row: Floats) -> None:
    """Fill `row` with the kernel exp(−d² / 2σ²) between `inputs` and each sample's."""
    for j in range(len(row)):
        row[j] = 0
    for lag in range(len(inputs)):
        value, shifted = inputs[lag], series[lag:]
        for j in range(len(row)):
            row[j] += (shifted[j] - value) * (shifted[j] - value)
    rate = F(1 / (32 * sigma * sigma))
    for j in range(len(row)):
        # The library's exp does not vectorise. This is Taylor's series for a sixteenth of the
        # exponent, squared four times, and is within 1e-6.
        x, power = -min(rate * row[j], F(1.25)), F(1 / 720)
        for coefficient in (F(1 / 120), F(1 / 24), F(1 / 6), F(1 / 2), F(1), F(1)):
            power = power * x + coefficient
        for _ in range(4):
            power *= power
        row[j] = power
