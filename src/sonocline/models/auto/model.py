"""A seasonal cycle plus a regression on exponential averages of the anomaly."""

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.base import RollingModel
from sonocline.models.seasonal import calendar_months, monthly_means, target_months

MEMORIES = np.array([0.4, 2, 8, 36])


class Auto(RollingModel):
    """For each lead, a ridge regression shared by the levels of a water column."""

    columnwise = True

    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        """Average each calendar month, and regress the anomalies."""
        months = calendar_months(history)
        normal = monthly_means(history.values, months)
        anomaly = np.nan_to_num(history.values - normal[months])
        anomaly /= np.sqrt((anomaly**2).mean(0)) + 1e-20
        averages, future = _averages(anomaly), np.pad(anomaly.T, [(0, 0), (0, 0), (0, leads)])
        future = np.lib.stride_tricks.sliding_window_view(future[..., 1:], leads, -1).copy()
        gram = (averages @ averages.swapaxes(-1, -2)).mean(1) + 10 * np.eye(4, dtype=np.float32)
        weights = np.linalg.solve(gram, (averages @ future).mean(1))
        return xr.Dataset(
            {
                "normal": (("month", "depth", "station"), normal),
                "weights": (("lead", "predictor", "station"), weights.T),
            }
        )

    def hindcast(
        self, state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int
    ) -> Floats:
        """Add the regression to each target month's mean."""
        normal = state.normal.values
        averages = _averages(np.nan_to_num(history.values - normal[calendar_months(history)]))
        weights = np.ascontiguousarray(state.weights.values[:leads].transpose(2, 0, 1))
        anomaly = (weights[:, None] @ averages)[..., origins - 1]
        return normal[target_months(history, origins, leads)] + anomaly.T


def _averages(anomaly: Floats) -> Floats:
    age = np.arange(len(anomaly)) - np.arange(len(anomaly))[:, None]
    kept = np.exp(-1 / MEMORIES)[:, None, None]
    kernel = ((age >= 0) * (1 - kept) * kept ** abs(age)).round(9).astype(np.float32)
    return (np.ascontiguousarray(anomaly.T)[:, None] @ kernel).swapaxes(1, 2)
