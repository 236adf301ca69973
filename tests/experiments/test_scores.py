import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from sonocline.experiments.scores import scores, with_spread
from sonocline.experiments.svr_thermocline import presence_scores

TRAINING = xr.DataArray([1480.0, 1530.0])


def test_each_metric_on_a_worked_example():
    truth, forecast = xr.DataArray([1500, 1520, np.nan]), xr.DataArray([1503.0, 1519, 0])
    found = scores(forecast, truth, training=TRAINING, over=["dim_0"])
    assert {name: value.item() for name, value in found.items()} == pytest.approx(
        {
            "rmse": 5**0.5,
            "bias": 1,
            "mae": 2,
            "rmse_scaled": 5**0.5 / 50,
            "accuracy_scaled": 100 * (1 - (3 / 20 + 1 / 40) / 2),
            "relative_bias": 100 * (3 / 1500 - 1 / 1520) / 2,
            "relative_accuracy": 1 - (3 / 1500 + 1 / 1520) / 2,
        }
    )


def test_the_spread_is_that_of_the_seeds_means_over_folds():
    table = with_spread(xr.Dataset({"rmse": (("seed", "fold"), [[0.0, 2], [1, 5]])}))
    assert (table.rmse.item(), table.rmse_sd.item()) == pytest.approx((2, 2**0.5))
    assert list(with_spread(xr.Dataset({"rmse": ("seed", [1.0])}))) == ["rmse"]


@given(st.lists(st.tuples(st.booleans(), st.booleans(), st.booleans()), max_size=20))
def test_presence_scores_are_scikit_learns(cases):
    said, seen, scored = np.array([(False, False, True), *cases]).T
    found = presence_scores(*map(xr.DataArray, (said, seen, scored)), ["dim_0"])
    expected = metrics.precision_recall_fscore_support(
        seen[scored], said[scored], average="binary", zero_division=np.nan
    )
    np.testing.assert_allclose([found.precision, found.recall, found.f1], expected[:3])
