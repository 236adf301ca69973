import numpy as np
import pandas as pd
import pytest

from sonocline.models.auto.cycle import fit_cycle, later_shifts
from sonocline.models.seasonal import monthly_means

MONTHS = (5 + np.arange(120)) % 12
SMOOTH = 3 * np.cos(np.arange(12) * np.pi / 6 + 1)
SHARP = np.array([0, 0, 0, 0, 1, 6, 9, 9, 8, 2, 0, 0.0])


def table(values):
    return fit_cycle(np.atleast_2d(values)[:, None].astype(np.float32), MONTHS).table[:, 0]


def rms(error):
    return np.sqrt(np.mean(error**2))


def test_a_sharp_cycle_without_noise_is_kept_whole_despite_gaps():
    values = np.where(np.random.default_rng(0).random(120) < 0.4, np.nan, 1500 + SHARP[MONTHS])
    np.testing.assert_allclose(table(values)[0], 1500 + SHARP, atol=1e-3)


def test_a_smooth_cycle_in_noise_is_found_better_than_by_monthly_means():
    values = SMOOTH[MONTHS] + np.random.default_rng(0).normal(size=(200, 120))
    assert rms(table(values) - SMOOTH) < 0.75 * rms(monthly_means(values.T, MONTHS).T - SMOOTH)


def test_a_trend_does_not_pass_for_a_cycle():
    values = np.linspace(-5, 5, 120)
    assert rms(table(values)) < 0.3 * rms(monthly_means(values, MONTHS))


@pytest.mark.parametrize("unseen", [[0, 1], [1, 2, 4, 5, 7, 8, 10, 11]], ids=["ice", "quarterly"])
def test_months_that_were_never_observed_follow_their_neighbours(unseen):
    values = SMOOTH[MONTHS] + 0.3 * np.random.default_rng(0).normal(size=(20, 120))
    values[:, np.isin(MONTHS, unseen)] = np.nan
    assert rms((table(values) - SMOOTH)[:, unseen]) < 0.3 * rms(SMOOTH[unseen])


def test_later_months_move_the_cycle_as_a_running_mean_does():
    values = np.random.default_rng(0).normal(size=65)
    later = np.arange(65) >= 24
    values[:24] = 0  # the fitted cycle is zero, and rests on two years
    shifts = later_shifts(
        values[None, None], later[None, None], np.full((1, 1), 2), np.ones((1, 1))
    )
    running = (
        pd.Series(values).groupby(np.arange(65) % 12).transform(lambda v: v.expanding().mean())
    )
    np.testing.assert_allclose(shifts[0, 0], np.r_[np.zeros(12), running], atol=1e-6)
