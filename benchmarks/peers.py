"""AutoETS and Chronos-2, plugged in as any user's model is.

Install them with `pip install statsforecast chronos-forecasting`. From this folder they then run
as `--model peers:AutoEts` and `--model peers:Chronos2`.
"""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.base import Model, RollingModel


class AutoEts(RollingModel):
    """statsforecast's AutoETS, cell by cell: chosen and fitted once, then run over each history."""

    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        """Keep the fitted months: statsforecast's own state is not an array."""
        return xr.Dataset({"fitted": (("fitted_month", *history.dims[1:]), history.values)})

    def hindcast(
        self, state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int
    ) -> Floats:
        """Fit each cell, and run it up to each origin."""
        from statsforecast.models import AutoETS

        forecasts = np.full((len(origins), leads, *history.shape[1:]), np.nan, np.float32)
        for cell in map(tuple, np.argwhere(state.fitted.count("fitted_month").values > 12)):
            model = AutoETS(season_length=12).fit(without_gaps(state.fitted.values[:, *cell]))
            for row, origin in enumerate(origins):
                seen = without_gaps(history.values[:origin, *cell])
                forecasts[row, :, *cell] = model.forward(seen, h=leads)["mean"]
        return forecasts


class Chronos2(Model):
    """The pretrained `amazon/chronos-2`, untuned. A column's depths are one multivariate series."""

    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        """There is nothing to learn."""
        return xr.Dataset()

    def predict(self, state: xr.Dataset, history: xr.DataArray, leads: int) -> Floats:
        """The median of its forecast."""
        columns = history.values.reshape(*history.shape[:2], -1).T.copy()
        _, medians = _chronos().predict_quantiles(columns, leads, quantile_levels=[0.5])
        return np.stack(medians).T.reshape(leads, *history.shape[1:])

    def calibrate(self, history: xr.DataArray, leads: int, seed: int) -> tuple[xr.Dataset, Floats]:
        """Size the intervals on the last 12 months alone, as each origin takes seconds."""
        origins = np.arange(len(history) - 12, len(history))
        return xr.Dataset(), self.hindcast(xr.Dataset(), history, origins, leads)


def without_gaps(series: Floats) -> Floats:
    """Fill gaps, which AutoETS cannot take, by interpolating the anomaly from the monthly means."""
    values = pd.Series(series, dtype=float)
    normal = values.groupby(values.index % 12).transform("mean").fillna(values.mean())
    return (normal + (values - normal).interpolate(limit_direction="both")).to_numpy()


@cache
def _chronos() -> Any:
    from chronos import Chronos2Pipeline

    return Chronos2Pipeline.from_pretrained("amazon/chronos-2")
