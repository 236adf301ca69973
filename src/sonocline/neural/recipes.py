"""What a network is shown, and how its outputs become a forecast.

In both recipes a forecast is `baseline + trust × scale × output`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, Integers
from sonocline.models.seasonal import calendar_months, last_observed
from sonocline.models.steps import verifying
from sonocline.neural.skip import SkipPath

LARGEST_ANOMALY = 8  # standard deviations; beyond lie false values, which would spread


class Recipe(ABC):
    """The scaling of one variable, as learnt from a history.

    Attributes:
        channels: How many inputs a cell has in each month.
        anomalies: How many of them, from the first, are anomalies. With any, the network corrects
            a forecast, for all leads at once. With none it gives the next month itself, and later
            ones by being fed its own forecasts.
        statistics: All that was learnt, with `scale` and the mask `wet` among it.
    """

    channels: ClassVar[int]
    anomalies: ClassVar[int]

    def __init__(self, statistics: xr.Dataset) -> None:
        self.statistics = statistics

    @property
    def scale(self) -> Floats:
        """The scale of each cell; NaN at one that the fitted history never observed."""
        return np.where(self.statistics.wet.values, self.statistics.scale.values, np.nan)

    @classmethod
    def fit(cls, history: xr.DataArray, leads: int) -> "Recipe":
        """Learn the statistics of `history`."""
        wet = np.isfinite(history.values).any(0).astype(np.int8)
        return cls(cls._measure(history, leads).assign(wet=(history.dims[1:], wet)))

    @staticmethod
    @abstractmethod
    def _measure(history: xr.DataArray, leads: int) -> xr.Dataset: ...

    @abstractmethod
    def inputs(self, history: xr.DataArray) -> Floats:
        """What the network sees, on `(time, depth, ..., channel)`. No month uses a later one."""

    @abstractmethod
    def baseline(self, history: xr.DataArray, origins: Integers, leads: int) -> Floats:
        """The forecast that outputs of zero stand for. It broadcasts to `(origin, lead, ...)`."""

    def targets(self, history: xr.DataArray, origins: Integers, leads: int) -> Floats:
        """The outputs that would be right, on `(origin, lead, ...)`; NaN where none is known."""
        truth = verifying(history.values, origins, leads)
        return (truth - self.baseline(history, origins, leads)) / self.scale

    def importance(self, targets: Floats) -> Floats:
        """The weight of each squared error in the loss, on `(lead, ...)`."""
        return np.ones(targets.shape[1:], np.float32)

    def trust(self, losses: Sequence[float]) -> float:
        """The share of its outputs to keep, for a network with these validation losses."""
        return 1.0


class MinMax(Recipe):
    """The papers' recipe: the values themselves, scaled from 0 to 1 over the training data."""

    channels = 1
    anomalies = 0

    @staticmethod
    def _measure(history: xr.DataArray, leads: int) -> xr.Dataset:
        least, span = history.min(), history.max() - history.min()
        mean = history.mean("time").variable
        return xr.Dataset(
            {"least": least.data, "scale": span.where(span > 0, 1).data, "mean": mean}
        )

    def inputs(self, history: xr.DataArray) -> Floats:
        """A gap holds the last observed value, or else the cell's mean. Land is zero."""
        values, _ = last_observed(history.values)
        values = np.where(np.isnan(values), self.statistics["mean"].values, values)
        scaled = (values - self.statistics.least.values) / self.statistics.scale.values
        return np.nan_to_num(scaled * self.statistics.wet.values)[..., None]

    def baseline(self, history: xr.DataArray, origins: Integers, leads: int) -> Floats:
        """The least value of the training data."""
        return self.statistics.least.values


class Anomalies(Recipe):
    """The default recipe: standardised anomalies in, corrections to the skip path out.

    The first four channels are the anomaly and its means over about 3 months, 12 months and 4
    levels. The others say whether it was observed, the season, and the cell's scale and memory.
    """

    channels = 9
    anomalies = 4

    @staticmethod
    def _measure(history: xr.DataArray, leads: int) -> xr.Dataset:
        state = SkipPath().fit(history, leads, seed=0)
        anomaly = history.values - state.normal.values[calendar_months(history)]
        power = np.nansum(anomaly**2, 0) / np.maximum(np.isfinite(anomaly).sum(0), 1)
        # The floor keeps a cell that hardly varied in training from swamping the inputs later.
        scale = np.sqrt(power + 1e-3 * power.mean() + 1e-12).astype(np.float32)
        return state.assign(scale=(history.dims[1:], scale))

    def inputs(self, history: xr.DataArray) -> Floats:
        """A gap has no anomaly, and land is zero in every channel."""
        scale, months = self.statistics.scale.values, calendar_months(history)
        anomaly = (history.values - self.statistics.normal.values[months]) / scale
        anomaly = anomaly.clip(-LARGEST_ANOMALY, LARGEST_ANOMALY)
        angle = months.reshape(-1, *[1] * scale.ndim) * np.pi / 6
        channels = [
            np.nan_to_num(anomaly),
            running_mean(anomaly, memory=3),
            running_mean(anomaly, memory=12),
            _mean_of_levels(anomaly, reach=4),
            np.isnan(anomaly),
            np.cos(angle),
            np.sin(angle),
            scale / scale.max(),
            self.statistics.slope.values[0],
        ]
        stacked = np.stack(np.broadcast_arrays(*channels), -1, dtype=np.float32)
        return stacked * self.statistics.wet.values[..., None]

    def baseline(self, history: xr.DataArray, origins: Integers, leads: int) -> Floats:
        """The skip path."""
        return SkipPath().hindcast(self.statistics, history, origins, leads)

    def importance(self, targets: Floats) -> Floats:
        """Errors count in the variable's own units, against the skip path's, and by 1 / lead².

        Far leads offer few independent examples, and given more weight they are learnt by heart.
        """
        variance = self.statistics.scale.values**2
        squares = (targets**2 * variance).swapaxes(0, 1).reshape(targets.shape[1], -1)
        typical = np.nansum(squares, 1) / np.maximum(np.isfinite(squares).sum(1), 1)
        by_lead = 1 / np.arange(1, len(typical) + 1) ** 2 / np.where(typical > 0, typical, np.inf)
        return np.multiply.outer(by_lead, variance).astype(np.float32)

    def trust(self, losses: Sequence[float]) -> float:
        """From half, for a network that barely beat the skip path, to all for a perfect one.

        The best of many epochs owes much of a small gain to luck.
        """
        return 1 - min(losses) / losses[0] / 2 if losses[0] > 0 else 0.5


def _mean_of_levels(anomaly: Floats, reach: float) -> Floats:
    """An exponential mean of the observed levels nearby, drawn to zero where they are few."""
    levels = np.arange(anomaly.shape[1], dtype=np.float32)
    nearness = np.exp(-abs(levels[:, None] - levels) / reach)
    columns = anomaly.reshape(*anomaly.shape[:2], -1)
    means = nearness @ np.nan_to_num(columns) / (nearness @ np.isfinite(columns) + 0.5)
    return means.reshape(anomaly.shape)


def running_mean(anomaly: Floats, memory: float) -> Floats:
    """An exponential mean of the observed months so far, drawn to zero where they are few.

    >>> running_mean(np.array([4.0, np.nan, 4.0]), memory=2)
    array([2.        , 1.33333333, 2.22222222])
    """
    means = np.empty_like(anomaly)
    total = count = np.zeros_like(anomaly[0])
    for month, (value, seen) in enumerate(
        zip(np.nan_to_num(anomaly), np.isfinite(anomaly), strict=True)
    ):
        total, count = total * (1 - 1 / memory) + value, count * (1 - 1 / memory) + seen
        means[month] = total / (count + 1)
    return means


RECIPES: dict[str, type[Recipe]] = {"default": Anomalies, "paper": MinMax}
