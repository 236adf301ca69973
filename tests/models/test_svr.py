import numpy as np
import pandas as pd
import pytest
import xarray as xr
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.svm import SVR

import sonocline
from sonocline.models.svr import Svr


@pytest.fixture
def history():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(120, 2, 3))
    for month in range(1, 120):
        values[month] += 0.8 * values[month - 1]
    values += 15 + 3 * np.cos(np.arange(120) * np.pi / 6)[:, None, None]
    values[40:44, 0, 0] = values[-2, 0, 1] = np.nan
    time = pd.date_range("2004-01", periods=120, freq="MS")
    coords = {"time": time, "depth": [0.0, 50], "station": [0, 1, 2]}
    return xr.DataArray(values.astype(np.float32), coords, name="temperature")


def with_scikit_learn(series, model, leads):
    normal = np.nanmean(series.reshape(-1, 12), axis=0)
    anomaly = series - np.resize(normal, len(series))
    scale = np.sqrt(np.nanmean(anomaly**2))
    path, known = list(np.nan_to_num(anomaly / scale)), np.isfinite(anomaly[model.window :])
    inputs, targets = sliding_window_view(path[:-1], model.window), np.array(path[model.window :])
    peer = SVR(C=model.C, epsilon=model.epsilon, gamma=0.5 / model.sigma**2, tol=1e-6)
    peer.fit(inputs[known], targets[known])
    for _ in range(leads):
        path.append(peer.predict([path[-model.window :]])[0])
    return np.resize(normal, leads) + scale * np.array(path[-leads:])


@pytest.mark.parametrize("model", [Svr(), Svr(window=3, C=1, epsilon=0.1, sigma=1.5)])
def test_forecasts_match_scikit_learn(history, model):
    forecast = sonocline.fit(history, model, leads=48).predict(history).temperature.values
    expected = [with_scikit_learn(cell, model, 48) for cell in history.values.reshape(120, -1).T]
    np.testing.assert_allclose(forecast.reshape(48, -1).T, expected, atol=5e-3)


def test_continues_an_oscillation_that_the_seasons_do_not_explain(history):
    wave = np.sin(2 * np.pi * np.arange(132) / 7.3)
    history[:] = wave[:120, None, None]
    forecast = sonocline.fit(history, "svr", epsilon=0.01, sigma=4).predict(history)
    np.testing.assert_allclose(forecast.temperature[:, 0, 0], wave[120:], atol=0.15)


def test_nothing_after_the_origin_reaches_a_forecast(history):
    fitted = sonocline.fit(history[:80], "svr")
    whole = fitted.hindcast(history, [1, 90]).temperature
    for origin, expected in zip([1, 90], whole, strict=True):
        np.testing.assert_array_equal(fitted.predict(history[:origin]).temperature, expected)


def test_land_and_constant_cells_and_saving(history, tmp_path):
    history[:, 1, 2], history[:, 1, 1] = np.nan, 4.0
    fitted = sonocline.fit(history, "svr")
    fitted.save(tmp_path / "svr.model")
    forecast = sonocline.load(tmp_path / "svr.model").predict(history).temperature
    np.testing.assert_array_equal(forecast, fitted.predict(history).temperature)
    assert forecast[:, 1, 2].isnull().all()
    assert (forecast[:, 1, 1] == 4).all()


def test_a_window_longer_than_the_history_gives_climatology(history):
    short = history[:24]
    forecast = sonocline.fit(short, "svr", window=36).predict(short).temperature
    np.testing.assert_allclose(forecast, (short[:12].values + short[12:].values) / 2, rtol=1e-6)


@pytest.mark.parametrize(
    "setting", [{"window": 0}, {"C": -1}, {"sigma": "wide"}, {"epsilon": np.nan}]
)
def test_bad_settings_are_named(history, setting):
    with pytest.raises(sonocline.InputError, match=next(iter(setting))):
        sonocline.fit(history, "svr", **setting)
