import numpy as np
import pandas as pd
import pytest
import xarray as xr

import sonocline
from sonocline.stratification.futures import layers_of_futures
from sonocline.stratification.gradient import CORE
from sonocline.stratification.thermocline import definition

DEPTH = np.arange(0.0, 200, 10)


@pytest.fixture
def history():
    core = np.random.default_rng(0).uniform(40, 150, (90, 1, 1))
    coords = {"time": pd.date_range("2000-04", periods=90, freq="MS"), "depth": DEPTH}
    values = 15 - 4 * np.tanh((DEPTH[:, None] - core) / 15)
    return xr.DataArray(values, coords, ("time", "depth", "station"), "temperature")


def cores(history, origins, spread):
    """Those of climatology's 40 futures, with a spread that many times its own."""
    fitted, rule = sonocline.fit(history[:60], "climatology", leads=2), definition(history[:60])
    options = {"origins": origins, "depth": DEPTH, "rule": rule, "count": 40, "seed": 0}

    def finish(batch, mean, own, error):
        found = layers_of_futures(batch, mean, spread * own, error, **options)
        return xr.Dataset({"core": (("future", "origin", "lead", "station"), found[CORE])})

    return fitted.evaluate(history, origins, finish).core.values[..., 0]


def test_a_model_that_knows_nothing_replays_the_real_profiles_of_the_month(history):
    real = sonocline.thermocline(history[:60]).core_depth.values.reshape(5, 12)
    replayed = cores(history, np.array([60, 67]), spread=100)[-10:]
    np.testing.assert_allclose(replayed, np.tile(real[::-1, [[0, 1], [7, 8]]], (2, 1, 1)), atol=0.1)


def test_a_sure_model_has_one_future(history):
    found = cores(history, np.array([60]), spread=0)
    np.testing.assert_array_equal(found, np.broadcast_to(found[0], found.shape))


def test_nothing_after_the_first_origin_is_replayed(history):
    changed = history.where(history.time < history.time[60], 15)
    np.testing.assert_array_equal(*(cores(each, np.array([60]), 1) for each in (history, changed)))
