"""A history as the tensors that a network takes, and its outputs as arrays again."""

import numpy as np
import pandas as pd
import torch
import xarray as xr
from torch import Tensor

from sonocline.conventions import Floats, Integers, month_number, month_start
from sonocline.neural.recipes import Recipe


def to_field(values: Floats, space: int) -> Tensor:
    """Turn `(n, depth, ..., channel)`, with `space` horizontal axes, into a field.

    >>> tuple(to_field(np.zeros((5, 58, 38, 2)), space=1).shape)
    (5, 1, 38, 58, 2)
    """
    values = np.expand_dims(np.moveaxis(values, 1, -2), tuple(range(1, 3 - space)))
    return torch.from_numpy(np.array(values, np.float32, order="C"))


def from_field(field: Tensor, space: int) -> Floats:
    """The inverse of `to_field`."""
    return np.moveaxis(field.numpy(force=True).squeeze(tuple(range(1, 3 - space))), -2, 1)


def wet_cells(recipe: Recipe) -> Tensor:
    """1 where the fitted history had data and 0 elsewhere, on `(y, x, depth)`."""
    wet = recipe.statistics.wet.values
    return to_field(wet[None, ..., None], wet.ndim - 1)[0, ..., 0]


class Windows:
    """The inputs of the `length` months before any origin. Those before the history are gaps."""

    def __init__(self, recipe: Recipe, history: xr.DataArray, length: int) -> None:
        first = month_number(history.time.values[0])
        self.time = pd.DatetimeIndex(month_start(first + np.arange(-length, len(history))))
        gaps = np.full((length, *history.shape[1:]), np.nan, np.float32)
        padded = xr.DataArray(
            np.concatenate([gaps, history.values]), {"time": self.time}, history.dims
        )
        self.months = to_field(recipe.inputs(padded), history.ndim - 2)
        self.length = length

    def before(self, origins: Integers) -> Tensor:
        """The windows on `(month, origin, y, x, depth, channel)`."""
        return self.months[torch.from_numpy(np.arange(self.length)[:, None] + origins)]
