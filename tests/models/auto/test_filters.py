import numpy as np
import pytest
from scipy.linalg import solve_toeplitz

from sonocline.models.auto import filters
from sonocline.models.auto.averages import MEMORIES, running_averages


def test_four_averages_forecast_each_ocean_nearly_as_well_as_its_whole_past():
    past = 240
    impulse = np.eye(1, past, dtype=np.float32)[None]
    responses = filters.bank(12) @ running_averages(impulse)[0, :, 0]
    age = np.arange(past)
    for correlation, response in zip(filters._correlations(past + 12), responses, strict=True):
        covariance = correlation[abs(age[:, None] - age)]
        for lead in (1, 12):
            ahead, ours = correlation[lead : lead + past], response[lead - 1]
            best = 1 - ahead @ solve_toeplitz(correlation[:past], ahead)
            assert best - 1e-6 <= 1 - 2 * ours @ ahead + ours @ covariance @ ours < 1.06 * best


@pytest.mark.parametrize("memory", [0.4, 0.7, 0.9])
def test_the_chosen_filter_nears_the_best_forecast_of_red_noise(red_noise, memory):
    history = red_noise(months=600, memory=memory, depths=6)
    anomaly = (history - 1500 - 5 * np.cos(history.time.dt.month * np.pi / 6)).values.T[None]
    averages = running_averages(anomaly.astype(np.float32))
    weights = filters.fit_filters(averages, np.ones(anomaly.shape, bool), leads=3, reach=6)
    forecast = weights @ averages.swapaxes(1, 2)
    for lead in (1, 3):
        ours = forecast[:, :, lead - 1, :-lead] - anomaly[..., lead:]
        best = memory**lead * anomaly[..., :-lead] - anomaly[..., lead:]
        assert ours.std() < 1.03 * best.std()


def test_without_evidence_the_filter_is_the_prior_mean():
    averages = np.zeros((1, len(MEMORIES), 1, 30), np.float32)
    weights = filters.fit_filters(averages, np.zeros((1, 1, 30), bool), leads=5, reach=1)
    np.testing.assert_allclose(weights[0, 0], filters.bank(5).mean(0), atol=1e-6)
