"""What a record says of any date: itself, a forecast, or its climatology."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.acoustics.column import neighbours
from sonocline.acoustics.extension import fading, month_of_year
from sonocline.acoustics.stencil import model_for
from sonocline.acoustics.uncertainty import extension_errors
from sonocline.conventions import Floats, month_number
from sonocline.errors import InputError
from sonocline.models.draws import standard_draws
from sonocline.models.fitted import FittedModel, fit
from sonocline.models.history import FEWEST_MONTHS, origin_of
from sonocline.models.seasonal import calendar_months, monthly_means, target_months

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
        window: The season that the draws are learnt from, as in `standard_draws`.
    """

    def __init__(
        self,
        history: xr.DataArray,
        fitter: Callable[[xr.DataArray], FittedModel],
        draws: int,
        seed: int,
        window: tuple[float, int],
    ) -> None:
        values = history.values.reshape(*history.shape[:2], -1)
        if not len(observed := np.flatnonzero(np.isfinite(values).any((1, 2)))):
            raise InputError(
                f"{origin_of(history.to_dataset())} has only land or gaps there: "
                "choose a place with data"
            )
        self._history, self._values = history[: observed[-1] + 1], values[: observed[-1] + 1]
        self._fitter, self._draws, self._seed, self._window = fitter, draws, seed, window
        self._month = cache(self._estimate)
        self._normal = monthly_means(self._values, calendar_months(self._history))
        self.last_observed = int(month_number(self._history.time.values[-1]))

    @cached_property
    def model(self) -> FittedModel:
        """The fitted model."""
        return model_for(self._fitter(self._history), self._history)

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

    def precedents(self, time: pd.Timestamp) -> tuple[Floats, Floats]:
        """The observed months of this time of year, and the share that each should have."""
        months, weights = _months_about(time)
        weight = (calendar_months(self._history)[:, None] == np.mod(months, 12)) @ np.array(weights)
        used = (weight > 0) & np.isfinite(self._values).any((1, 2))
        return self._values[used], weight[used] / weight[used].sum()

    def other_basis(self, time: pd.Timestamp) -> Basis:
        """What the estimate is for the other month that `time` is interpolated towards."""
        own = self.last_observed + self.lead(time)
        return self._basis(next((month for month in self._months(time)[0] if month != own), own))

    def at(self, time: pd.Timestamp) -> Estimate:
        """The estimate for a day: linear between those of two months, each put at its 15th."""
        months, weights = self._months(time)
        pairs = [
            (weight, self._month(month)) for month, weight in zip(months, weights, strict=True)
        ]
        errors = np.sum([weight * month.errors for weight, month in pairs], axis=0)
        # Mixing two months' errors would make the turn of a month look better known than either.
        spread = np.sqrt(sum(weight * month.errors.var(0) for weight, month in pairs))
        mean = np.sum([weight * month.mean for weight, month in pairs], axis=0)
        return Estimate(mean, _scaled(errors, spread))

    def _months(self, time: pd.Timestamp) -> tuple[list[int], list[float]]:
        """A record too short to fit can still serve its own months, up to their ends."""
        months, weights = _months_about(time)
        if len(self._values) < FEWEST_MONTHS and not all(map(self._is_recorded, months)):
            return [self.last_observed + self.lead(time)], [1.0]
        return months, weights

    def _estimate(self, month: int) -> Estimate:
        lead = month - self.last_observed
        if (basis := self._basis(month)) == "record":
            return self._recorded(month)
        if basis == "forecast":
            return self._forecast(self.model, lead)
        same_season = (lead - 1) % 12 + 1
        usual = self._forecast(self._climatology, same_season)
        if lead <= 0:
            return usual
        nearer = self._forecast(self.model, min(same_season, self.model.leads))
        spread = WIDENING * np.fmax(usual.errors.std(0), nearer.errors.std(0))
        return Estimate(usual.mean, _scaled(usual.errors, spread))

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
        random = np.random.default_rng([self._seed, 1])
        errors = (extension_errors(depth, nearest, share, self._draws, random) + 0 * mean).mT
        return Estimate(mean.T.astype(np.float32), errors.astype(np.float32))

    @cached_property
    def _climatology(self) -> FittedModel:
        return fit(self._history, "climatology", seed=self._seed)

    def _forecast(self, model: FittedModel, lead: int) -> Estimate:
        """One month of what `predict` would give, without the cost of drawing all the others."""
        history = model.checked(self._history).sound_speed
        origins = np.array([len(history)])

        def finish(
            batch: xr.DataArray, mean: Floats, spread: Floats, error: xr.Dataset
        ) -> xr.Dataset:
            months = target_months(batch, origins, lead)[0]
            noise = standard_draws(error, months, self._draws, [self._seed], self._window)[:, -1]
            cells, errors = ("depth", "station"), _scaled(noise, spread[0, lead - 1])
            return xr.Dataset(
                {"speed": (cells, mean[0, lead - 1]), "errors": (("draw", *cells), errors)}
            )

        month, shape = model.evaluate(history, origins, finish, self._draws), self._values.shape[1:]
        return Estimate(month.speed.values.reshape(shape), month.errors.values.reshape(-1, *shape))


def _months_about(time: pd.Timestamp) -> tuple[list[int], list[float]]:
    first = int(month_number((time - pd.Timedelta(days=14)).to_datetime64()))
    share = float(month_of_year(time.to_datetime64()) % 1)
    return ([first, first + 1], [1 - share, share]) if share else ([first], [1.0])


def _scaled(errors: Floats, spread: Floats) -> Floats:
    """Errors with a mean of zero and exactly this spread, so that sampling leaves no mark."""
    errors = errors - errors.mean(0)
    return errors * (spread / np.maximum(errors.std(0), 1e-12)).astype(errors.dtype)
