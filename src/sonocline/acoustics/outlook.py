"""What a record says of any date: itself, a forecast, or its climatology."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.acoustics.column import neighbours
from sonocline.acoustics.extension import fading, month_of_year
from sonocline.acoustics.uncertainty import atlas_modes, sample
from sonocline.conventions import Floats, month_number
from sonocline.errors import InputError
from sonocline.models.fitted import FittedModel, fit
from sonocline.models.history import FEWEST_MONTHS, origin_of
from sonocline.models.intervals import half_width
from sonocline.models.seasonal import calendar_months, monthly_means

Basis = Literal["record", "forecast", "climatology"]
# Nothing has checked a forecast this far ahead, so its band is widened by assumption.
WIDENING = 1.15


@dataclass(frozen=True)
class Estimate:
    """A month's or a day's sound speed on `(depth, column)`, with draws of its error."""

    mean: Floats
    errors: Floats


class Outlook:
    """Estimates from one history. A model is fitted only if a date needs it.

    Args:
        history: Sound speed in memory, on `(time, depth)` or `(time, depth, column)`.
        fitter: Returns the fitted model for a history.
        draws: How many draws of the error an estimate has.
        seed: Fixes the draws.
    """

    def __init__(
        self,
        history: xr.DataArray,
        fitter: Callable[[xr.DataArray], FittedModel],
        draws: int,
        seed: int,
    ) -> None:
        values = history.values.reshape(*history.shape[:2], -1)
        if not len(observed := np.flatnonzero(np.isfinite(values).any((1, 2)))):
            raise InputError(
                f"{origin_of(history.to_dataset())} has only land or gaps there: "
                "choose a place with data"
            )
        self._history, self._values = history[: observed[-1] + 1], values[: observed[-1] + 1]
        self._fitter, self._draws, self._seed = fitter, draws, seed
        self._normal = monthly_means(self._values, calendar_months(self._history))
        self.last_observed = int(month_number(self._history.time.values[-1]))

    @cached_property
    def model(self) -> FittedModel:
        """The fitted model."""
        return self._fitter(self._history)

    def lead(self, time: pd.Timestamp) -> int:
        """Months from the last observed one to that of `time`."""
        return int(month_number(time.to_datetime64())) - self.last_observed

    def basis(self, time: pd.Timestamp) -> Basis:
        """What the estimate for the month of `time` is."""
        return self._basis(self.last_observed + self.lead(time))

    def normal(self, time: pd.Timestamp) -> Floats:
        """The record's mean at this time of year."""
        months, weights = _months_about(time)
        return np.tensordot(weights, self._normal[np.mod(months, 12)], 1).astype(np.float32)

    def at(self, time: pd.Timestamp) -> Estimate:
        """The estimate for a day: linear between those of two months, each put at its 15th."""
        own = self.last_observed + self.lead(time)
        months, weights = _months_about(time)
        if len(self._values) < FEWEST_MONTHS and not all(map(self._is_recorded, months)):
            months, weights = [own], [1.0]
        pairs = [
            (weight, self._month(month)) for month, weight in zip(months, weights, strict=True)
        ]
        errors = np.sum([weight * month.errors for weight, month in pairs], axis=0)
        # Mixing two months' errors would make the turn of a month look better known than either.
        spread = np.sqrt(sum(weight * month.errors.var(0) for weight, month in pairs))
        mean = np.sum([weight * month.mean for weight, month in pairs], axis=0)
        return Estimate(mean, _scaled(errors, spread))

    def _month(self, month: int) -> Estimate:
        lead = month - self.last_observed
        if (basis := self._basis(month)) == "record":
            return self._recorded(month)
        if basis == "forecast":
            mean, spread, errors = _at_lead(self._forecast, lead)
            return Estimate(mean, _scaled(errors, spread))
        same_season = (lead - 1) % 12 + 1
        mean, spread, errors = _at_lead(self._climatology, same_season)
        if lead > 0:
            nearer = _at_lead(self._forecast, min(same_season, self.model.leads))[1]
            spread = WIDENING * np.fmax(spread, nearer)
        return Estimate(mean, _scaled(errors, spread))

    def _basis(self, month: int) -> Basis:
        if self._is_recorded(month):
            return "record"
        lead = month - self.last_observed
        return "forecast" if lead > 0 and lead <= self.model.validated_leads else "climatology"

    def _is_recorded(self, month: int) -> bool:
        row = month - self.last_observed - 1
        return -len(self._values) <= row < 0 and bool(np.isfinite(self._values[row]).any())

    def _recorded(self, month: int) -> Estimate:
        """A month of the record. Where a level is missing, the nearest anomaly fades into it."""
        normal, depth = self._normal[month % 12].T, self._history.depth.values.astype(float)
        anomaly = self._values[month - self.last_observed - 1].T - normal
        above, below = neighbours(anomaly)
        nearest = np.where(depth - depth[above] <= depth[below] - depth, above, below)
        anomaly = np.take_along_axis(anomaly, nearest, -1)
        share = np.where(np.isnan(anomaly), 0, fading(depth, depth[nearest]))
        mean = normal + share * np.nan_to_num(anomaly)
        noise = sample(atlas_modes(depth), self._draws, np.random.default_rng([self._seed, 1]))
        errors = noise[:, :, None] * np.sqrt(1 - share.T**2) + 0 * mean.T
        return Estimate(mean.T.astype(np.float32), errors.astype(np.float32))

    @cached_property
    def _forecast(self) -> xr.Dataset:
        return self.model.predict(self._history, draws=self._draws)

    @cached_property
    def _climatology(self) -> xr.Dataset:
        model = fit(self._history, "climatology", seed=self._seed)
        return model.predict(self._history, draws=self._draws)


def _months_about(time: pd.Timestamp) -> tuple[list[int], list[float]]:
    first = int(month_number((time - pd.Timedelta(days=14)).to_datetime64()))
    share = float(month_of_year(time.to_datetime64()) % 1)
    return ([first, first + 1], [1 - share, share]) if share else ([first], [1.0])


def _at_lead(forecast: xr.Dataset, lead: int) -> tuple[Floats, Floats, Floats]:
    shape = (forecast.sizes["depth"], -1)
    mean, upper = (forecast[f"sound_speed{n}"].values[lead - 1] for n in ("", "_upper"))
    errors = forecast.sound_speed_draws.values[:, lead - 1] - mean
    spread = (upper - mean) / half_width(forecast.level)
    return mean.reshape(shape), spread.reshape(shape), errors.reshape(len(errors), *shape)


def _scaled(errors: Floats, spread: Floats) -> Floats:
    """Errors with a mean of zero and exactly this spread, so that sampling leaves no mark."""
    errors = errors - errors.mean(0)
    return errors * (spread / np.maximum(errors.std(0), 1e-12)).astype(errors.dtype)
