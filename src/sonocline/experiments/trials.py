"""One fit of one model, and its forecasts from every later month."""

from functools import cache, partial
from pathlib import Path
from typing import cast

import numpy as np
import xarray as xr

from sonocline.experiments.jobs import Job, fingerprint
from sonocline.models.base import Model
from sonocline.models.fitted import fit
from sonocline.models.registry import MODELS, build, class_name, setting_names, settings_of

# CPU time to fit one value of a history and forecast 48 months, on a core of an AMD EPYC.
SECONDS_A_VALUE = {"svr": 2.5e-6, "auto": 8e-7}
OTHERS_SECONDS_A_VALUE = 3e-7


def trial(
    label: str, model: Model, history: xr.DataArray, *, start: int, leads: int, seed: int
) -> Job:
    """Fit on `history[:start]`. The job returns `forecast` on `(origin, lead, depth, ...)`."""
    run = partial(_run, model, history, start, leads, seed)
    key = fingerprint(history, "trial", identity(model), start, leads, seed)
    seconds = cache(partial(fit_seconds, model, history[:start], leads))
    return Job(label, key, run, seconds, lasting=is_ours(model))


def identity(model: Model) -> tuple[str, dict[str, object]]:
    """All that decides what a model learns. A study can go on from its results on any device."""
    settings = settings_of(model).items()
    return class_name(type(model)), {k: v for k, v in settings if k not in ("device", "checkpoint")}


def is_ours(model: Model) -> bool:
    """Whether the library's version stands for this model's code."""
    return class_name(type(model)) in MODELS


def is_network(model: Model) -> bool:
    """Whether this is one of the networks, found out without importing PyTorch."""
    return is_ours(model) and "checkpoint" in setting_names(type(model))


def resuming(model: Model, folder: Path) -> Model:
    """The same model, keeping its checkpoints in `folder` if it has any."""
    return build(model, {"checkpoint": folder}) if is_network(model) else model


def fit_seconds(model: Model, history: xr.DataArray, leads: int) -> float:
    """How long a fit takes. A network times a few steps, and assumes that it never stops early."""
    if not is_network(model):
        return history.size * SECONDS_A_VALUE.get(class_name(type(model)), OTHERS_SECONDS_A_VALUE)
    from sonocline.neural.base import NeuralModel
    from sonocline.neural.cost import estimate_seconds

    return estimate_seconds(cast(NeuralModel, model), history, leads=leads)


def _run(
    model: Model, history: xr.DataArray, start: int, leads: int, seed: int, folder: Path
) -> xr.Dataset:
    origins, dims = np.arange(start, len(history)), ("origin", "lead", *history.dims[1:])
    if not is_network(model):
        fitted = fit(history[:start], model, leads=leads, seed=seed)
        return xr.Dataset(
            {"forecast": (dims, fitted.hindcast(history, origins)[history.name].values)}
        )
    from sonocline.neural.attention import attention_of

    # No study uses intervals, and `fit` would train a second time to size them.
    model = resuming(model, folder)
    state = model.fit(history[:start], leads, seed)
    result = xr.Dataset({"forecast": (dims, model.hindcast(state, history, origins, leads))})
    if getattr(model, "attention", False):
        result = result.merge(attention_of(model, state, history[:-1]))
    return result
