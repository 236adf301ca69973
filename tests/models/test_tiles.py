from collections import Counter

import numpy as np
import pytest
import xarray as xr

import sonocline
from sonocline import InputError

pytestmark = pytest.mark.usefixtures("small_tiles")


@pytest.fixture(scope="module")
def history(red_noise):
    history = red_noise(months=60, lat=range(5), lon=range(177, 184))
    history[:, :, :2] = np.nan  # whole tiles of land
    return history


@pytest.mark.parametrize(
    "chunks", [{"time": 1}, {"time": 7, "depth": 3, "lat": 2, "lon": 4}, {"lon": (1, 6)}]
)
def test_a_forecast_does_not_depend_on_the_chunks(history, chunks):
    lazy = history.chunk(chunks)
    forecast = sonocline.fit(lazy).predict(lazy, draws=2)
    assert forecast.sound_speed.chunks
    expected = sonocline.fit(history).predict(history, draws=2)
    xr.testing.assert_allclose(forecast.compute(), expected, rtol=0, atol=2e-3)


def test_a_model_and_a_history_need_not_both_be_lazy(history):
    lazy = history.chunk(time=12)
    expected = sonocline.fit(history, "damped").predict(history)
    for fitted_on, given in [(lazy, history), (history, lazy)]:
        xr.testing.assert_allclose(sonocline.fit(fitted_on, "damped").predict(given), expected)


def test_a_backtest_does_not_depend_on_the_chunks(history):
    lazy, expected = (sonocline.backtest(h, leads=2) for h in (history.chunk(time=5), history))
    xr.testing.assert_allclose(lazy.compute(), expected, atol=2e-3)


def test_each_chunk_is_computed_once(history, tmp_path):
    reads = Counter()

    def counted(block, block_id=None):
        reads[block_id] += 1
        return block

    lazy = history.chunk(time=6)
    lazy = lazy.copy(data=lazy.data.map_blocks(counted, meta=np.empty((0, 0, 0, 0))))
    result = sonocline.forecast(lazy, save_model=tmp_path / "sea.model")
    sonocline.write(result, tmp_path / "sea.zarr")
    assert list(reads.values()) == [1] * 10


def test_data_too_large_for_the_disk_is_refused_before_it_is_read(history):
    huge = history.isel(lat=2, lon=2, drop=True).chunk(time=1).expand_dims(lat=10**6, lon=10**5)
    with pytest.raises(InputError, match=r"needs 96,000\.0 GB"):
        sonocline.fit(huge)
