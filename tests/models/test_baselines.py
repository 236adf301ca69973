import numpy as np
import pytest

import sonocline


def test_climatology_is_the_mean_of_each_calendar_month(red_noise):
    history = red_noise(months=65)
    history[[3, 17], 1] = np.nan
    forecast = sonocline.fit(history, "climatology").predict(history).sound_speed
    expected = history.groupby("time.month").mean().sel(month=forecast.time.dt.month)
    np.testing.assert_allclose(forecast, expected, atol=2e-4)


def test_a_calendar_month_never_observed_gets_the_mean(red_noise):
    history = red_noise()
    history[::12] = np.nan
    january = sonocline.fit(history, "climatology").predict(history).sound_speed[0]
    np.testing.assert_allclose(january, history.mean("time"), atol=2e-4)


def test_persistence_carries_the_last_observed_anomaly_over_a_gap(red_noise):
    history = red_noise()
    history[-2:] = np.nan
    normal = history.groupby("time.month").mean()
    forecast = sonocline.fit(history, "persistence").predict(history).sound_speed
    expected = normal.values + (history[-3] - normal.sel(month=10)).values
    np.testing.assert_allclose(forecast, expected, atol=5e-4)


def test_damped_recovers_a_planted_memory(red_noise):
    slope = sonocline.fit(red_noise(months=2000, station="abc"), "damped", leads=4).state().slope
    assert slope.mean(["depth", "station"]).values == pytest.approx(
        0.8 ** np.arange(1, 5), abs=0.04
    )
