"""Read out where a network looks when it forecasts."""

import numpy as np
import torch
import xarray as xr

from sonocline.errors import InputError
from sonocline.models.base import Model
from sonocline.models.fitted import FittedModel
from sonocline.models.history import provenance
from sonocline.models.registry import class_name
from sonocline.neural.base import NeuralModel
from sonocline.neural.windows import Windows, from_field, wet_cells


def attention(fitted: FittedModel, history: xr.DataArray | xr.Dataset) -> xr.Dataset:
    """The attention weights behind the forecast of the month after `history`.

    Of several variables, the first is taken.

    Returns:
        `temporal_weight` on the months of the window, and for `sta-convlstm` `spatial_weight` on
        `(depth, ...)`. Each sums to 1. That network has weights of both kinds for each month and
        cell: these are their means over the wet cells, and over the months.
    """
    checked = fitted.checked(history)
    variable = next(iter(checked.values())).compute()
    weights = attention_of(fitted.model, fitted.state(str(variable.name)), variable)
    return weights.assign_attrs(provenance(checked))


def attention_of(model: Model, state: xr.Dataset, history: xr.DataArray) -> xr.Dataset:
    """As `attention`, from a model and the state that its own `fit` returned."""
    if not (isinstance(model, NeuralModel) and model.attention):
        raise InputError(
            f"the model {class_name(type(model))} has no attention weights: fit sta-convlstm, "
            "cnn-bilstm-attention or cnn-lstm-attention"
        )
    forecaster = model.forecaster(state)
    windows = Windows(forecaster.recipe, history, forecaster.window)
    [(_, months)] = forecaster.passes(np.array([len(history)]), windows)
    with torch.no_grad():
        weights = {k: w[:, 0].cpu() for k, w in forecaster.network.attend(months)[1].items()}
    result = xr.Dataset(
        coords=history.drop_vars("time").coords, attrs={"model": class_name(type(model))}
    ).assign_coords(time=windows.time[-forecaster.window :])
    if "spatial" in weights:
        weights["temporal"] = weights["temporal"][:, wet_cells(forecaster.recipe) > 0].mean(1)
        spatial = from_field(weights["spatial"][..., None], history.ndim - 2)[..., 0].mean(0)
        spatial = np.where(state.wet.values, spatial, np.nan)
        result["spatial_weight"] = (history.dims[1:], spatial, {"long_name": "spatial weight"})
    result["temporal_weight"] = (
        "time",
        weights["temporal"].numpy(),
        {"long_name": "temporal weight"},
    )
    return result
