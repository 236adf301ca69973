import numpy as np
import pytest

import sonocline
from sonocline.models.intervals import half_width


def spread(fitted, history):
    forecast = fitted.predict(history)
    return (forecast.sound_speed_upper - forecast.sound_speed) / half_width(0.9)


def coverage(history, model, start, leads):
    scores = sonocline.backtest(history, model, test_from=history.time[start].values, leads=leads)
    return scores.coverage_overall.sel(model=model)


@pytest.mark.parametrize("model", ["auto", "climatology", "persistence", "damped"])
@pytest.mark.parametrize("years", [3, 15])
def test_nine_in_ten_outcomes_are_inside(red_noise, model, years):
    history = red_noise(12 * years + 48, memory=0.7, station=range(40))
    np.testing.assert_allclose(coverage(history, model, 12 * years, 12), 0.91, atol=0.055)


def test_leads_that_could_not_be_checked_are_covered_too(red_noise):
    history = red_noise(180, memory=0.9, depths=2, station=range(40))
    np.testing.assert_allclose(coverage(history, "auto", 60, 60).sel(lead=[24, 60]), 0.9, atol=0.05)


def test_the_spread_is_that_of_red_noise(red_noise):
    history = red_noise(600, memory=0.8, station=range(10))
    found = spread(sonocline.fit(history, "damped"), history).mean(["depth", "station"])
    np.testing.assert_allclose(found, np.sqrt(1 - 0.8 ** (2 * np.arange(1, 13))), rtol=0.08)


def test_a_gap_at_the_end_widens_the_interval_as_a_longer_lead_would(red_noise):
    history = red_noise(600, memory=0.9, station=range(10))
    fitted, ended = sonocline.fit(history, "damped", leads=1), history.copy()
    ended[-3:] = np.nan
    assert spread(fitted, history).mean() == pytest.approx(np.sqrt(1 - 0.9**2), rel=0.1)
    assert spread(fitted, ended).mean() == pytest.approx(np.sqrt(1 - 0.9**8), rel=0.1)


def test_the_spread_follows_the_season_and_the_level(red_noise):
    history = red_noise(360, memory=0, depths=2, station=range(10))
    noise = history.copy(data=np.random.default_rng(0).normal(size=history.shape))
    noise *= (1 + 0.5 * np.cos(history.time.dt.month * np.pi / 6)) * (1 + history.depth)
    found = spread(sonocline.fit(noise, "climatology"), noise).mean("station")
    assert (found[11] > 1.8 * found[5]).all()
    np.testing.assert_allclose(found[:, 1] / found[:, 0], 51, rtol=0.1)


def test_a_level_seen_once_borrows_its_spread_and_a_constant_one_has_none(red_noise):
    history = red_noise(120, memory=0, depths=4)
    history[1:, 1], history[:, 3] = np.nan, 1490
    found = spread(sonocline.fit(history), history)
    np.testing.assert_allclose(found[:, :3], 1, rtol=0.5)
    assert (found[:, 3] == 0).all()
