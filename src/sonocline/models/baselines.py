"""The forecasts that any other has to beat."""

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.base import RollingModel
from sonocline.models.seasonal import calendar_months, last_observed, monthly_means, target_months

BASELINES = ("climatology", "damped")


class Climatology(RollingModel):
    """The mean of the same calendar month over the fitted years."""

    columnwise = True

    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        """Average each calendar month."""
        normal = monthly_means(history.values, calendar_months(history))
        return xr.Dataset({"normal": (("month", *history.dims[1:]), normal)})

    def hindcast(
        self, state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int
    ) -> Floats:
        """Look each target month up."""
        return state.normal.values[target_months(history, origins, leads)]


class Persistence(Climatology):
    """Climatology plus the last observed anomaly, which never fades."""

    def hindcast(
        self, state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int
    ) -> Floats:
        """Add what is left of the last anomaly to each target month's mean."""
        anomaly, age = last_observed(history.values - state.normal.values[calendar_months(history)])
        anomaly, age = np.nan_to_num(anomaly[origins - 1, None]), age[origins - 1, None]
        normal = super().hindcast(state, history, origins, leads)
        return normal + anomaly * self._share_left(state, age, leads)

    def _share_left(self, state: xr.Dataset, age: Integers, leads: int) -> Floats | float:
        return 1.0


class Damped(Persistence):
    """Climatology plus the last observed anomaly, damped by its lead and its age.

    The anomaly is multiplied by `r ** (1 + age / lead)`, where `r` is the slope of the cell's
    anomaly on its anomaly `lead` months before, held between 0 and 1.
    """

    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        """Average each calendar month, and regress the anomalies at each lead."""
        state = super().fit(history, leads, seed)
        anomaly = history.values - state.normal.values[calendar_months(history)]
        observed = (~np.isnan(anomaly)).astype(anomaly.dtype)
        anomaly = np.nan_to_num(anomaly)
        power = anomaly**2
        slope = np.zeros((leads, *anomaly.shape[1:]), np.float32)
        for lead in range(1, min(leads + 1, len(anomaly))):
            covariance = np.einsum("t...,t...->...", anomaly[:-lead], anomaly[lead:])
            variance = np.einsum("t...,t...->...", power[:-lead], observed[lead:])
            np.divide(covariance, variance, out=slope[lead - 1], where=variance > 0)
        return state.assign(slope=(("lead", *history.dims[1:]), slope.clip(0, 1)))

    def _share_left(self, state: xr.Dataset, age: Integers, leads: int) -> Floats:
        slope = state.slope.values[:leads]
        lead = np.arange(1, leads + 1, dtype=np.float32).reshape(-1, *[1] * (slope.ndim - 1))
        return slope ** (1 + age.astype(np.float32) / lead)
