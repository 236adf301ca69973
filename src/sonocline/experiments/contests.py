"""Several models, or one with several settings, forecasting the same months of one history."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import xarray as xr

from sonocline.errors import InputError
from sonocline.experiments.exhibits import Exhibit
from sonocline.experiments.jobs import Job
from sonocline.experiments.places import months, space, where
from sonocline.experiments.scores import scores, typical
from sonocline.experiments.setup import Setup
from sonocline.experiments.trials import trial
from sonocline.models.base import Model
from sonocline.models.baselines import BASELINES
from sonocline.models.forecasts import LEAD_ATTRIBUTES
from sonocline.models.history import FEWEST_MONTHS
from sonocline.models.registry import build
from sonocline.models.steps import verifying
from sonocline.report.attention import attention


@dataclass(frozen=True, eq=False)
class Contest:
    """Each entrant is fitted once for each seed and fold. The baselines always take part.

    Attributes:
        setup: The run.
        history: Sound speed at a point or over a region.
        start: How many months are for training and validation. The rest are the test.
        entrants: Under each label, a model for each fold.
        leads: How many months ahead to forecast.
    """

    setup: Setup
    history: xr.DataArray
    start: int
    entrants: Mapping[str, Sequence[Model]]
    leads: int = 1

    @property
    def jobs(self) -> list[Job]:
        """All the fits."""
        return [job for seeds in self._trials.values() for folds in seeds for job in folds]

    @property
    def truth(self) -> xr.DataArray:
        """The test months."""
        return self.history[self.start :]

    @property
    def forecast(self) -> xr.DataArray:
        """The forecasts one month ahead, on `(model, seed, fold, time, depth, ...)`."""
        return self._forecasts.isel(lead=0, drop=True)

    @property
    def shown(self) -> xr.DataArray:
        """The forecasts that figures draw: those of the first seed and the last fold."""
        return self.forecast.isel(seed=0, fold=-1, drop=True)

    def scores(self, *, by: Sequence[str] = ()) -> xr.Dataset:
        """The metrics one month ahead, on `(model, seed, fold)` and the dimensions `by`."""
        over = [str(dim) for dim in self.truth.dims if dim not in by]
        return scores(self.forecast, self.truth, training=self.history[: self.start], over=over)

    def scores_by_lead(self) -> xr.Dataset:
        """The metrics on `(model, seed, fold, lead)`."""
        truth = verifying(self.history.values, np.arange(self.start, len(self.history)), self.leads)
        over = [str(dim) for dim in self.truth.dims]
        labelled = xr.DataArray(truth, dims=("time", "lead", *over[1:]))
        return scores(self._forecasts, labelled, training=self.history[: self.start], over=over)

    def finding(self) -> str:
        """The first entrant's RMSE beside the baselines', in a sentence."""
        by_seed = self.scores().rmse.mean("fold")
        rmse, first = typical(by_seed), by_seed.isel(model=0)
        spread = f" ({first.min():.2f} to {first.max():.2f} over {first.size} seeds)"
        site = f"{'over' if space(self.history) else 'at'} {where(self.history)}"
        return (
            f"{first.model.item()} {site}, "
            f"{months(self.truth)}: RMSE {rmse[0]:.2f} m/s one month ahead"
            f"{spread * (first.size > 1)}, against {rmse.sel(model='climatology'):.2f} for "
            f"climatology and {rmse.sel(model='damped'):.2f} for damped persistence."
        )

    def attention(self, name: str) -> Iterator[Exhibit]:
        """The first entrant's attention weights for the last month, if it has any."""
        label, trials = next(iter(self._trials.items()))
        result = self.setup.store.result(trials[0][-1])
        if "temporal_weight" in result:
            title = f"Attention of {label}, forecasting {months(self.truth[-1:])}"
            yield Exhibit(name, attention(result, title=title))

    @cached_property
    def _trials(self) -> dict[str, list[list[Job]]]:
        """For each label, its trials by seed and then by fold."""
        folds = max(map(len, self.entrants.values()))
        baselines = {name: [build(name, {})] * folds for name in BASELINES}
        entrants = {**self.entrants, **baselines}
        return {label: self._trials_of(label, models) for label, models in entrants.items()}

    def _trials_of(self, label: str, models: Sequence[Model]) -> list[list[Job]]:
        site = "the region" if space(self.history) else "the point"

        def job(seed: int, fold: int) -> Job:
            text = f"{label} at {site}, tested on {months(self.truth)}"
            if label not in BASELINES:
                text += f", seed {seed}" + f", fold {fold + 1}" * (len(models) > 1)
            terms = {"start": self.start, "leads": self.leads, "seed": seed}
            return trial(text, models[fold], self.history, **terms)

        # The baselines have no randomness, and all of an entrant's trials take equally long.
        seeds = [0 if label in BASELINES else seed for seed in self.setup.seeds]
        seconds = job(seeds[0], 0).seconds
        return [
            [replace(job(seed, fold), seconds=seconds) for fold in range(len(models))]
            for seed in seeds
        ]

    @cached_property
    def _forecasts(self) -> xr.DataArray:
        """On `(model, seed, fold, time, lead, depth, ...)`, `time` being the month of lead 1."""
        result = self.setup.store.result
        values = [
            [[result(job).forecast.values for job in folds] for folds in seeds]
            for seeds in self._trials.values()
        ]
        coords = {
            "model": list(self._trials),
            "seed": self.setup.seeds,
            "lead": ("lead", np.arange(1, self.leads + 1), LEAD_ATTRIBUTES),
        }
        dims = ("model", "seed", "fold", "time", "lead", *self.history.dims[1:])
        forecasts = xr.DataArray(np.array(values), coords, dims).assign_coords(self.truth.coords)
        # All are scored on the same cells: those that were observed in the training months.
        normal = forecasts.sel(model="climatology", drop=True)
        forecasts = forecasts.fillna(normal).where(normal.notnull())
        if not (normal.notnull() & self.truth.notnull()).any():
            raise InputError(
                f"{self.history.attrs.get('source', 'the history')} has nothing to score in "
                f"{months(self.truth)}: give a fuller history"
            )
        return forecasts.rename(self.history.name).assign_attrs(self.history.attrs)


def until_last_profile(history: xr.DataArray) -> xr.DataArray:
    """`history` up to its last month that is at least half as full as its fullest.

    Both network papers show their last month, which in a record of casts may be empty.
    """
    counts = history.count(history.dims[1:]).values
    length = np.flatnonzero(counts >= counts.max() / 2)[-1] + 1
    if length <= FEWEST_MONTHS:
        raise InputError(
            f"{history.attrs.get('source', 'the history')} has no profile to test on after its "
            f"first {FEWEST_MONTHS} months: give a longer history"
        )
    return history[:length]
