"""The windows and targets of one training, and the masked loss over them."""

from collections.abc import Iterator

import numpy as np
import torch
import xarray as xr
from torch import Tensor

from sonocline.conventions import Integers
from sonocline.errors import InputError
from sonocline.neural.forecaster import Forecaster
from sonocline.neural.windows import Windows, to_field

LATEST_SHARE = 0.25  # paper 1's 3:1
RANDOM_SHARE = 0.2  # paper 2's


def training_months(months: int, validation: str) -> int:
    """How many of the first months the weights and the scaling may learn from."""
    return months - round(months * LATEST_SHARE) if validation == "latest" else months


class Examples:
    """Every origin of a history, split into those to train on and those to validate on.

    Attributes:
        training: Origins to train on.
        validation: Origins to validate on. With `validation="latest"`, no training target reaches
            into their months.
    """

    def __init__(
        self, forecaster: Forecaster, history: xr.DataArray, leads: int, validation: str, seed: int
    ) -> None:
        self.forecaster, recipe = forecaster, forecaster.recipe
        self.windows = Windows(recipe, history, forecaster.window)
        split = training_months(len(history), validation)
        origins = np.arange(min(forecaster.window, split // 2), len(history))
        leads = leads if recipe.residual else 1
        targets = recipe.targets(history, origins, leads)
        early = origins < split
        targets[early[:, None] & (origins[:, None] + np.arange(leads) >= split)] = np.nan
        importance = recipe.importance(targets[early])

        self.first, space = origins[0], history.ndim - 2
        self.targets = to_field(np.moveaxis(targets, 1, -1), space)
        self.importance = to_field(np.moveaxis(importance, 0, -1)[None], space)
        self.counts = np.isfinite(targets).reshape(len(targets), -1).sum(1)
        usable = origins[self.counts > 0]
        if validation == "latest":
            held = usable >= split
        else:
            held = np.random.default_rng(seed).permutation(len(usable)) < RANDOM_SHARE * len(usable)
        self.training, self.validation = usable[~held], usable[held]
        if not (len(self.training) and len(self.validation)):
            raise InputError(
                f"{history.name} has too few observed months to train a network on and then "
                "validate it: give a fuller history, or use the model auto"
            )

    def losses(self, origins: Integers) -> Iterator[Tensor]:
        """The weighted mean squared error over observed cells, in parts that each fit in memory."""
        count = int(self.counts[origins - self.first].sum())
        for some, months in self.forecaster.passes(origins, self.windows):
            targets = self.targets[torch.from_numpy(some - self.first)].to(months.device)
            errors = torch.where(targets.isnan(), 0, self.forecaster.network(months) - targets)
            yield (errors.square() * self.importance.to(months.device)).sum() / count
