"""The windows and targets of one training, and the masked loss over them."""

from collections.abc import Callable, Iterator

import numpy as np
import torch
import xarray as xr
from numpy.typing import ArrayLike
from torch import Tensor

from sonocline.conventions import Integers
from sonocline.errors import InputError
from sonocline.neural.forecaster import Forecaster
from sonocline.neural.plan import Plan
from sonocline.neural.windows import Windows, to_field

RANDOM_SHARE = 0.2
VALIDATION_COST = 1 / 3  # of a training window's, since there is no backward pass


class Examples:
    """Every origin of a history, split into those to train on and those to validate on.

    Attributes:
        training: Origins to train on. None of their targets lies in the plan's held-back months.
        validation: Origins to validate on.
    """

    def __init__(
        self, forecaster: Forecaster, history: xr.DataArray, leads: int, plan: Plan, seed: int
    ) -> None:
        self.forecaster, recipe = forecaster, forecaster.recipe
        self.windows = Windows(recipe, history, plan.window)
        # A short history would leave too few whole windows, so its first ones begin with gaps.
        origins = np.arange(min(plan.window, len(history) // 3), len(history))
        leads = leads if recipe.anomalies else 1
        targets = recipe.targets(history, origins, leads)
        reaches = np.isin(origins[:, None] + np.arange(leads), plan.held_months(len(history)))
        held = reaches[:, 0].copy()
        if plan.validation == "random":
            held = np.random.default_rng(seed).permutation(len(held)) < RANDOM_SHARE * len(held)
        targets[reaches != reaches[:, :1]] = np.nan

        self.counts = np.isfinite(targets).reshape(len(targets), -1).sum(1)
        self.training, self.validation = (origins[(self.counts > 0) & x] for x in (~held, held))
        if not (len(self.training) and len(self.validation)):
            raise InputError(
                "too few months are observed to train a network on some and validate it on "
                "others: give a fuller history, or use the model auto"
            )
        self.first, space = origins[0], history.ndim - 2
        self.targets = to_field(np.moveaxis(targets, 1, -1), space)
        importance = recipe.importance(targets[~held])
        self.importance = to_field(np.moveaxis(importance, 0, -1)[None], space)

    @property
    def epoch_work(self) -> float:
        """The work of an epoch, in training windows."""
        return len(self.training) + VALIDATION_COST * len(self.validation)

    def losses(
        self,
        origins: Integers,
        mirrored: ArrayLike = (),
        advance: Callable[[float], None] = lambda _: None,
    ) -> Iterator[Tensor]:
        """The weighted mean squared error over observed cells, in parts that each fit in memory.

        The examples of the `mirrored` origins have every anomaly's sign changed. Such an ocean is
        about as likely as the real one, and a network cannot fit both by recalling the date.
        `advance` is told of the work done.
        """
        count = int(self.counts[origins - self.first].sum())
        anomalies = self.forecaster.recipe.anomalies
        for some, months in self.forecaster.passes(origins, self.windows):
            targets = self.targets[torch.from_numpy(some - self.first)].to(months.device)
            for index in np.flatnonzero(np.isin(some, mirrored)) if anomalies else ():
                months[:, index, ..., :anomalies].neg_()
                targets[index].neg_()
            errors = torch.where(targets.isnan(), 0, self.forecaster.network(months) - targets)
            yield (errors.square() * self.importance.to(months.device)).sum() / count
            advance(len(some) * (1 if torch.is_grad_enabled() else VALIDATION_COST))
