"""How long a training will take."""

from dataclasses import replace
from time import perf_counter

import xarray as xr

from sonocline.neural.base import NeuralModel

PROBE_FLOATS = 30_000_000  # about a second's work
VALIDATION_COST = 1 / 3  # of a training sample's, since there is no backward pass


def estimate_seconds(model: NeuralModel, history: xr.DataArray, *, leads: int = 12) -> float:
    """The time of one `model.fit` if every epoch runs, scaled up from one step on this machine.

    The step is cut to fewer windows, and then to fewer months, where it would be slow. Early
    stopping usually ends a training sooner.
    """
    plan = model.plan(history)
    training = model.training(history, leads, seed=0)
    examples, months = training.examples, PROBE_FLOATS // training.network.month_floats
    probe = replace(
        model,
        window=min(plan.window, max(months, 2)),
        batch=min(plan.batch, max(months // plan.window, 1)),
    ).training(history, leads, seed=0)
    for _ in range(2):  # the first pays for setting up the kernels
        began = perf_counter()
        probe.step()
        probe.average.cpu()  # waits for a GPU
    probed = len(probe.examples.training) / probe.epoch_steps * probe.plan.window
    windows = len(examples.training) + VALIDATION_COST * len(examples.validation)
    return (perf_counter() - began) / probed * plan.epochs * windows * plan.window
