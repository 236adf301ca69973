import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

from sonocline.models.auto.averages import MEMORIES, fill_gaps, running_averages


@given(months=st.integers(1, 400), seed=st.integers(0, 99))
def test_the_averages_are_those_of_a_recursive_filter(months, seed):
    anomaly = np.random.default_rng(seed).standard_normal((2, 3, months), np.float32)
    expected = [lfilter([1 - kept], [1, -kept], anomaly) for kept in np.exp(-1 / MEMORIES)]
    np.testing.assert_allclose(running_averages(anomaly), np.stack(expected, 1), atol=1e-5)


@given(seed=st.integers(0, 99))
def test_each_gap_holds_its_forecast_from_the_month_before(seed):
    rng = np.random.default_rng(seed)
    anomaly, gaps = rng.standard_normal((2, 3, 50), np.float32), rng.random((2, 3, 50)) < 0.3
    weights = rng.random((2, 3, len(MEMORIES)), np.float32) / 4
    filled = fill_gaps(anomaly, gaps, weights)
    forecast = np.einsum("sda,sadt->sdt", weights, running_averages(filled))
    expected = np.where(gaps[..., 1:], forecast[..., :-1], anomaly[..., 1:])
    np.testing.assert_allclose(filled[..., 1:], expected, atol=1e-5)
