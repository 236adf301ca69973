import numpy as np
import pandas as pd

from sonocline.io.observations import levels


def test_each_cast_keeps_its_own_depths(casts_of):
    casts = casts_of("cast,depth,temp\na,0.5,20\na,10.25,19\nb,3,21\nb,10.25,18\n")
    assert casts.depth.values.tolist() == [0.5, 3, 10.25]
    np.testing.assert_array_equal(casts.temperature, [[20, np.nan, 19], [np.nan, 21, 18]])


def test_many_casts_on_different_depths_stay_small_and_keep_their_values(casts_of, monkeypatch):
    monkeypatch.setattr(levels, "CELL_BUDGET", 100_000)
    depth = np.geomspace(5, 2000, 12) * np.random.default_rng(0).uniform(0.9, 1.1, (500, 12))
    warmth = (20 - depth / 200).round(3)
    rows = {"cast": np.repeat(range(500), 12), "depth": depth.ravel(), "temp": warmth.ravel()}
    casts = casts_of(pd.DataFrame(rows))
    known = casts.temperature.notnull().values
    assert casts.sizes["depth"] < 600
    np.testing.assert_allclose(casts.temperature.values[known], warmth.ravel(), rtol=1e-6)
    np.testing.assert_allclose(casts.measured_depth.values[known], depth.ravel(), rtol=1e-6)
    assert not (abs(casts.measured_depth - casts.depth) > np.maximum(0.5, casts.depth / 99)).any()


def test_dense_casts_keep_their_resolution(monkeypatch):
    monkeypatch.setattr(levels, "CELL_BUDGET", 0)
    depth = np.arange(1.0, 2001) * np.linspace(0.98, 1, 50)[:, None]
    axis, index = levels.shared_axis(np.repeat(range(50), 2000), depth.ravel())
    assert axis.size <= 8 * 2000
    assert (np.diff(index.reshape(depth.shape)) > 0).all()
