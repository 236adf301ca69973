"""The forecast that a network in the default recipe starts from."""

import numpy as np
import xarray as xr

from sonocline.models.auto.cycle import fit_cycle
from sonocline.models.baselines import Climatology, Damped
from sonocline.models.seasonal import calendar_months, monthly_sums


class _SmoothedClimatology(Climatology):
    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        months, columns = calendar_months(history), history.values.reshape(*history.shape[:2], -1)
        smooth = fit_cycle(columns.T.copy(), months)[0].T.reshape(12, *history.shape[1:])
        sums, counts = monthly_sums(history.values, months)
        normal = np.where(counts > 0, (smooth + sums / np.maximum(counts, 1)) / 2, smooth)
        return xr.Dataset({"normal": (("month", *history.dims[1:]), normal.astype(np.float32))})


class SkipPath(Damped, _SmoothedClimatology):
    """The damped anomaly from a cycle halfway between the monthly means and `auto`'s harmonics.

    Harmonics are less noisy, and means keep sharp turns. The blend has the best worst case.
    """
