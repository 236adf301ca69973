"""Support vector regression over time, for each cell by itself."""

import numbers
from dataclasses import dataclass

import numpy as np
import xarray as xr
from numpy.lib.stride_tricks import sliding_window_view

from sonocline.conventions import Floats, Integers
from sonocline.errors import InputError
from sonocline.models.base import RollingModel
from sonocline.models.seasonal import calendar_months, monthly_means, target_months
from sonocline.svr.series import fit_series, forecast_series

MOST_WINDOW = 120


@dataclass(frozen=True)
class Svr(RollingModel):
    """ε-SVR of a cell's next anomaly on its last ones, fed back a month at a time.

    An anomaly is the departure from the calendar month's mean, divided by the root mean square of
    those departures. A missing one counts as zero among the inputs, and is never a target.

    Attributes:
        window: How many months are inputs.
        C: The penalty on errors beyond `epsilon`.
        epsilon: The error that is ignored.
        sigma: The width of the kernel exp(−d² / 2σ²).
    """

    window: int = 12
    C: float = 8.0
    epsilon: float = 0.3
    sigma: float = 16.0

    columnwise = True

    def __post_init__(self) -> None:
        if not isinstance(self.window, numbers.Integral) or not 1 <= self.window <= MOST_WINDOW:
            raise InputError(f"svr's window must be 1 to {MOST_WINDOW} months, not {self.window}")
        for name, least in {"C": 1e-6, "epsilon": 0, "sigma": 1e-6}.items():
            value = getattr(self, name)
            if not isinstance(value, numbers.Real) or not least <= float(value) <= 1e6:
                raise InputError(f"svr's {name} must be from {least:g} to 1e6, not {value}")

    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        """Solve one SVR for each wet cell."""
        months = calendar_months(history)
        normal = monthly_means(history.values, months)
        anomaly = history.values - normal[months]
        observed = np.isfinite(anomaly).sum(0)
        scale = np.sqrt(np.nansum(anomaly**2, 0) / np.maximum(observed, 1)).astype(np.float32)
        wet = scale > 0
        anomaly /= np.where(wet, scale, 1)
        beta, intercept = np.zeros_like(anomaly), np.zeros_like(scale)
        solved, intercept[wet] = fit_series(anomaly[:, wet].T, **vars(self))
        beta[self.window :, wet] = solved.T
        cells = history.dims[1:]
        return xr.Dataset(
            {
                "normal": (("month", *cells), normal),
                "scale": (cells, scale),
                "anomaly": (("sample", *cells), anomaly),
                "coefficient": (("sample", *cells), beta),
                "intercept": (cells, intercept),
            }
        )

    def hindcast(
        self, state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int
    ) -> Floats:
        """Feed each forecast anomaly back as the latest input."""
        return self._fed_back(state, history, origins, np.full(len(origins), leads), leads)

    def calibrate(self, history: xr.DataArray, leads: int, seed: int) -> tuple[xr.Dataset, Floats]:
        """As the default, but for the forecasts past the history's end, which nothing can check."""
        origins = np.arange(len(history) - len(history) // 3, len(history))
        earlier = self.fit(history[: origins[0]], leads, seed)
        steps = np.minimum(len(history) - origins, leads)
        return self.fit(history, leads, seed), self._fed_back(
            earlier, history, origins, steps, leads
        )

    def _fed_back(
        self,
        state: xr.Dataset,
        history: xr.DataArray,
        origins: Integers,
        steps: Integers,
        leads: int,
    ) -> Floats:
        normal, scale = state.normal.values, state.scale.values
        wet = scale > 0
        anomaly = (history.values - normal[calendar_months(history)])[:, wet] / scale[wet]
        windows = sliding_window_view(np.pad(anomaly.T, ((0, 0), (self.window, 0))), self.window, 1)
        ahead = forecast_series(
            state.anomaly.values[:, wet].T,
            state.coefficient.values[self.window :, wet].T,
            state.intercept.values[wet],
            windows[:, origins],
            steps,
            sigma=self.sigma,
        )
        forecast = normal[target_months(history, origins, leads)]
        forecast[:, : steps.max(), wet] += np.moveaxis(ahead, 0, -1) * scale[wet]
        return forecast
