import numpy as np
import pandas as pd
import pytest
import xarray as xr
from sklearn.metrics import brier_score_loss, precision_recall_fscore_support

import sonocline
from sonocline.stratification import futures
from sonocline.stratification.thermocline import definition
from sonocline.verify.thermocline import DRAWS, thermocline_scores


def sea(core, drop):
    depth = np.arange(0.0, 200, 10)
    values = 15 - drop[:, None] / 2 * np.tanh((depth[:, None] - core[:, None]) / 15)
    coords = {"time": pd.date_range("2000-01", periods=len(core), freq="MS"), "depth": depth}
    return xr.DataArray(values, coords, ("time", "depth", "station"), "temperature")


def test_scores_match_scikit_learn_on_the_models_own_draws(monkeypatch):
    monkeypatch.setattr(futures, "YEAR_SHARE", 0)
    rng = np.random.default_rng(0)
    history = sea(rng.normal(90, 5, (96, 4)), rng.uniform(0.5, 3, (96, 4)))
    history[90, :, 0] = np.nan
    fitted, origins = sonocline.fit(history[:72], "damped", leads=2), np.arange(72, 96)
    scores = thermocline_scores(fitted, history, origins).sel(lead=2)

    rule = definition(history[:72])
    draws = fitted.hindcast(history, origins[:-1], draws=DRAWS).temperature_draws.sel(lead=2)
    drawn, truth = rule.main_layer(draws), rule.main_layer(history[73:])
    chance, seen = drawn.present.mean("draw").values, truth.observed.values
    present = truth.present.values[seen]
    expected = precision_recall_fscore_support(present, chance[seen] >= 0.5, average="binary")
    assert [scores.precision, scores.recall, scores.f1] == pytest.approx(expected[:3])
    assert scores.brier == pytest.approx(brier_score_loss(present, chance[seen]))
    miss = drawn.core_depth.median("draw").values - truth.core_depth.values
    assert scores.depth_mae == pytest.approx(np.nanmean(np.abs(miss)), rel=0.02)
    lazy = thermocline_scores(fitted, history.chunk(station=1), origins).sel(lead=2)
    xr.testing.assert_allclose(lazy, scores, rtol=1e-4)


def test_climatology_is_perfect_where_every_year_is_the_same():
    month = np.arange(72)[:, None] % 12
    history = sea(50.0 + 5 * month, 6.0 * (month > 4))
    scores = sonocline.backtest(history, "svr", leads=3, thermocline=True).sel(model="climatology")
    np.testing.assert_allclose(scores.f1, 1)
    np.testing.assert_allclose(scores.depth_mae, 0, atol=0.01)
