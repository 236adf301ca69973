import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from sonocline.models.seasonal import calendar_months, last_observed, monthly_means, target_months


def test_months_follow_the_calendar_past_the_end_of_the_history(red_noise):
    history = red_noise(months=24)[9:]
    assert list(calendar_months(history)) == list(history.time.dt.month - 1)
    assert target_months(history, np.array([1, 15]), 3).tolist() == [[10, 11, 0], [0, 1, 2]]


@given(first=st.integers(0, 11), length=st.integers(1, 60), seed=st.integers(0, 99))
def test_monthly_means_and_the_last_value_agree_with_pandas(first, length, seed):
    rng = np.random.default_rng(seed)
    series = pd.Series(rng.normal(size=length)).where(rng.random(length) < 0.7)
    months = (first + np.arange(length)) % 12
    expected = series.groupby(months).mean().reindex(range(12)).fillna(series.mean())
    np.testing.assert_allclose(monthly_means(series.to_numpy(), months), expected, atol=1e-6)
    np.testing.assert_array_equal(last_observed(series.to_numpy())[0], series.ffill())
