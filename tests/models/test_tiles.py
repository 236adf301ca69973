import gc
from collections import Counter
from types import SimpleNamespace

import dask
import numpy as np
import pytest
import xarray as xr

import sonocline
from sonocline import InputError
from sonocline.io.scratch import writing_to

pytestmark = pytest.mark.usefixtures("small_tiles")


@pytest.fixture(scope="module")
def history(red_noise):
    history = red_noise(months=60, lat=range(5), lon=range(177, 184))
    history[:, :, :2] = np.nan  # whole tiles of land
    return history


@pytest.mark.parametrize(
    "chunks",
    [
        {"time": 1},
        {"time": 7, "depth": 3, "lat": 2, "lon": 4},
        {"lon": (1, 6)},
        {"time": (20, 0, 40), "lon": (1, 6)},
    ],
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


def test_stations_and_variables_that_are_chunked_differently(red_noise):
    speed = red_noise(months=36, station=list("abcde"))
    history = xr.Dataset({"sound_speed": speed, "heat": speed[::-1].variable / 100})
    lazy = history.assign(sound_speed=speed.chunk(time=7, station=(1, 4)))
    found, expected = (sonocline.fit(h, "damped").predict(h) for h in (lazy, history))
    xr.testing.assert_allclose(found.compute(), expected, rtol=0, atol=2e-3)


def test_chunks_of_another_type_than_was_declared(history):
    lazy = history.astype("f4").chunk(time=30)
    lazy = lazy.copy(data=lazy.data.map_blocks(np.float64, meta=lazy.data))
    found, expected = (sonocline.fit(h, "damped").normal() for h in (lazy, history))
    xr.testing.assert_allclose(found.compute(), expected, rtol=0, atol=2e-3)


def test_a_store_that_changed_is_read_again(history, tmp_path):
    store = tmp_path / "sea.zarr"
    history.chunk(time=30).to_zarr(store, zarr_format=2)
    first = xr.open_zarr(store)
    before = sonocline.fit(first, "climatology").normal().compute()
    (history + 1).drop_vars(history.coords).to_zarr(store, mode="r+")
    after = sonocline.fit(xr.open_zarr(store), "climatology").normal()
    assert float((after - before).mean()) == pytest.approx(1, abs=1e-3)


def test_scratch_files_last_as_long_as_something_needs_them(history, tmp_path):
    def folders():
        gc.collect()
        return len(list(tmp_path.iterdir()))

    with dask.config.set(temporary_directory=tmp_path):
        lazy = history.chunk(time=30)
        for months in (40, 50):
            sonocline.fit(lazy[:months], "damped")
        assert folders() == 1
        results = [
            sonocline.fit(lazy, "damped").predict(lazy).sound_speed,
            sonocline.backtest(lazy, "damped", leads=1).rmse,
        ]
        del lazy
        assert folders() == 2
        assert all(result.notnull().any() for result in results)
        del results
        assert folders() == 0


@pytest.fixture
def unread(history):
    """A lazy history that fails the test if it is read."""
    lazy = history.chunk(time=6)
    return lazy.copy(data=lazy.data.map_blocks(lambda _: pytest.fail("read"), meta=lazy.data))


def test_a_region_too_large_to_take_whole_is_refused_before_it_is_read(unread, monkeypatch):
    monkeypatch.setattr("sonocline.models.baselines.Damped.columnwise", False)
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=500_000))
    with pytest.raises(InputError, match="takes its region whole"):
        sonocline.fit(unread, "damped")
    with pytest.raises(InputError, match="takes its region whole"):
        sonocline.backtest(unread, leads=1)
    with pytest.raises(InputError, match="fewer draws"):
        sonocline.forecast(unread, draws=1000)


@pytest.mark.parametrize(("name", "why"), [("a.zarr", "with the scratch copy"), ("a.csv", "rows")])
def test_an_output_that_cannot_fit_is_refused_first(unread, name, why, monkeypatch, tmp_path):
    room = SimpleNamespace(free=1.1 * unread.size * 4)  # for the scratch or the output, not both
    monkeypatch.setattr("shutil.disk_usage", lambda folder: room)
    monkeypatch.setattr("sonocline.io.output.MOST_CSV_ROWS", 100)
    with writing_to(tmp_path / name), pytest.raises(InputError, match=why):
        sonocline.forecast(unread)
