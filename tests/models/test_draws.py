import numpy as np
import pytest
import xarray as xr

import sonocline


@pytest.fixture(scope="module")
def forecast(red_noise):
    history = red_noise(months=400, memory=0.8, station=range(10))
    data = xr.merge([history, (history * -0.2).rename("mirror")])
    return sonocline.fit(data, "damped", leads=4).predict(data, draws=4000)


def test_draws_fill_the_interval(forecast):
    draws = forecast.sound_speed_draws
    inside = (forecast.sound_speed_lower < draws) & (draws < forecast.sound_speed_upper)
    np.testing.assert_allclose(inside.mean("draw"), 0.9, atol=0.025)
    np.testing.assert_allclose(draws.mean("draw"), forecast.sound_speed, atol=0.08)


def test_draws_keep_the_planted_correlations(forecast):
    draws = forecast.sound_speed_draws
    between_depths = xr.corr(draws.isel(depth=0), draws.isel(depth=3), "draw")
    np.testing.assert_allclose(between_depths.mean("station"), 0.64, atol=0.05)
    between_months = xr.corr(draws.isel(time=0), draws.isel(time=1), "draw")
    np.testing.assert_allclose(between_months.mean("station"), 0.8 / np.hypot(1, 0.8), atol=0.05)
    assert xr.corr(draws, forecast.mirror_draws, "draw").max() < -0.99


def test_the_seed_fixes_the_draws(red_noise):
    history = red_noise()
    first, again, other = (
        sonocline.fit(history, seed=seed).predict(history, draws=2) for seed in (1, 1, 2)
    )
    assert first.equals(again)
    assert not first.equals(other)
