"""Sums over origins, which can be added over any cells, and the metrics that follow from them."""

import numpy as np
import xarray as xr
from scipy.special import ndtr

from sonocline.conventions import Floats, Mask

DESCRIPTIONS = {
    "rmse": "root mean square error",
    "mae": "mean absolute error",
    "bias": "mean of forecast minus truth",
    "crps": "continuous ranked probability score",
    "acc": "anomaly correlation",
    "coverage": "share of outcomes inside the interval",
    "count": "number of forecasts scored",
    "skill": "1 - MSE / MSE of climatology",
    "skill_damped": "1 - MSE / MSE of damped persistence",
}
IN_UNITS = ("rmse", "mae", "bias", "crps")


def sums(
    *, truth: Floats, mean: Floats, spread: Floats, normal: Floats, half_width: float, scored: Mask
) -> dict[str, Floats]:
    """Sum each statistic over the first axis, the origins, where `scored` holds."""
    error, forecast, observed = (
        np.where(scored, difference, np.float32(0))
        for difference in (mean - truth, mean - normal, truth - normal)
    )
    terms = {
        "count": scored,
        "error": error,
        "absolute": np.abs(error),
        "squared": error**2,
        "crps": np.where(scored, normal_crps(error, spread), 0),
        "inside": scored & (np.abs(error) <= half_width * spread),
        "product": forecast * observed,
        "forecast_power": forecast**2,
        "observed_power": observed**2,
    }
    return {name: term.sum(0, dtype=np.float32) for name, term in terms.items()}


def metrics(total: xr.Dataset) -> xr.Dataset:
    """The metrics of `sums` on a `model` axis. They are NaN where nothing was scored.

    The anomaly correlation is uncentred, about the training climatology. Climatology's own is 0/0.
    """
    count = _positive(total["count"])
    return xr.Dataset(
        {
            "rmse": (total.squared / count) ** 0.5,
            "mae": total.absolute / count,
            "bias": total.error / count,
            "crps": total.crps / count,
            "acc": total["product"] / _positive(total.forecast_power * total.observed_power) ** 0.5,
            "coverage": total.inside / count,
            "count": total["count"].fillna(0),
        }
    )


def normal_crps(error: Floats, spread: Floats) -> Floats:
    """The CRPS of a normal forecast (Gneiting et al. 2005): `σ (z (2Φ - 1) + 2φ - 1/√π)`.

    >>> round(float(normal_crps(np.array(0.0), np.array(1.0))), 4)
    0.2337
    """
    z = np.clip(error / np.maximum(spread, 1e-20), -30, 30)
    density = np.exp(-(z**2) / 2) / (2 * np.pi) ** 0.5
    return error * (2 * ndtr(z) - 1) + spread * (2 * density - np.pi**-0.5)


def _positive(values: xr.DataArray) -> xr.DataArray:
    return values.where(values > 0)
