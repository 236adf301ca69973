import warnings

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from sonocline.atlas.climatology import climatology
from sonocline.errors import InputError, Notice
from sonocline.io.salinity import fill_block, fill_salinity
from sonocline.io.salinity_memory import SalinityMemory

DEPTH = np.arange(0, 2001, 25.0)
PLACE = {"lat": 0.0, "lon": -140.0}
ATLAS = climatology(depth=DEPTH, **PLACE).salinity.values


def history(salinity):
    time = pd.date_range("2000-01", periods=len(salinity), freq="MS")
    dims = ("time", "depth")
    variables = {"temperature": (dims, np.full(salinity.shape, 10.0)), "salinity": (dims, salinity)}
    return xr.Dataset(variables, {"time": time, "depth": DEPTH} | PLACE)


def holed_grid(seed):
    random = np.random.default_rng(seed)
    shape = (30, 5, 2, 3)
    fields = {"temperature": (10, 0.1), "salinity": (34, 0.4)}
    coords = {
        "time": pd.date_range("2000-05", periods=30, freq="MS"),
        "depth": [0.0, 20, 100, 400, 1500],
        "lat": [10.0, 11],
        "lon": [179.0, 180, 181],
    }
    return xr.Dataset(
        {
            name: xr.DataArray(random.normal(mean, 0.3, shape), coords)
            .where(random.random(shape) > missing)
            .astype("float32")
            for name, (mean, missing) in fields.items()
        }
    )


def test_a_whole_record_is_left_alone():
    data = history(np.tile(ATLAS, (3, 1)))
    with warnings.catch_warnings(action="error"):
        assert fill_salinity(data) is data


def test_without_salinity_it_is_the_atlas():
    data = history(np.tile(ATLAS, (3, 1))).drop_vars("salinity")
    with pytest.warns(Notice, match="100% of the temperatures: filled with the Levitus") as told:
        filled = fill_salinity(data)
    assert len(told) == 1
    np.testing.assert_allclose(filled.salinity[2], ATLAS)


def test_a_missing_month_takes_the_records_own_season():
    season = np.cos(np.arange(120) * np.pi / 6)
    salinity = ATLAS + 1 + season[:, None]
    salinity[108] = np.nan
    with pytest.warns(Notice, match="under 1%"):
        filled = fill_salinity(history(salinity))
    # Nine Januaries at +2, and the mean of all months, +1, as a tenth.
    np.testing.assert_allclose(filled.salinity[108], ATLAS + 1.9, atol=1e-3)


def test_it_joins_the_atlas_without_a_step():
    salinity = np.where(DEPTH <= 125, ATLAS + 1, np.nan) * [[1], [np.nan], [1]]
    for shift in fill_salinity(history(salinity)).salinity.values - ATLAS:
        assert shift[5] == pytest.approx(1, abs=1e-3)
        assert abs(np.diff(shift)).max() < 0.15
        assert abs(shift[-1]) < 0.03


def test_a_short_gap_is_bridged():
    salinity = ATLAS + np.linspace(-1, 1, len(DEPTH))
    holed = np.where(DEPTH == 500, np.nan, salinity)
    np.testing.assert_allclose(fill_salinity(history(holed[None])).salinity[0], salinity, atol=3e-3)


@given(st.integers(0, 1000), st.integers(1, 29))
def test_only_holes_change_and_the_future_does_not_reach_them(seed, end):
    data = holed_grid(seed)
    before = data.copy(deep=True)
    filled = fill_salinity(data)
    xr.testing.assert_identical(data, before)
    assert filled.salinity.notnull().equals(data.temperature.notnull() | data.salinity.notnull())
    assert filled.salinity.where(data.salinity.notnull()).equals(data.salinity)
    assert filled.salinity.dtype == "float32"
    early = {"time": slice(end), "lat": 1, "lon": slice(1, None)}
    xr.testing.assert_equal(fill_salinity(data.isel(early)), filled.isel(early))


@given(st.permutations(range(0, 30, 5)))
def test_blocks_in_any_order_give_the_whole(starts):
    data = holed_grid(0)
    whole = fill_salinity(data)
    memory = SalinityMemory(data.time, data.salinity.values.__getitem__)
    for start in starts:
        months = {"time": slice(start, start + 5)}
        block, _ = fill_block(data.isel(months), memory=memory)
        xr.testing.assert_equal(block, whole.isel(months))


@pytest.mark.parametrize("holed", [True, False])
def test_blocks_in_order_read_nothing_again(holed):
    data = holed_grid(0) if holed else holed_grid(0).fillna(34)
    memory = SalinityMemory(data.time, lambda index: pytest.fail(f"read month {index}"))
    for month in range(30) if holed else reversed(range(30)):
        _, share = fill_block(data.isel(time=[month]), memory=memory)
        assert (share > 0) == holed


def test_casts_learn_from_earlier_casts_nearby_only():
    times = pd.to_datetime(["2001-03-09", "2001-03-02", "2001-03-01", "2001-03-20", None])
    casts = history((ATLAS + 1) * np.array([[np.nan], [1], [np.nan], [np.nan], [np.nan]]))
    casts = casts.drop_vars("time").rename(time="cast")
    casts = casts.assign_coords(time=("cast", times), lat=("cast", [0, 0, 0, 30, np.nan]))
    with pytest.warns(Notice, match="80%.*35 where the place is unknown"):
        later, _, earlier, far, nowhere = fill_salinity(casts).salinity.values
    np.testing.assert_allclose([later, earlier], [ATLAS + 1, ATLAS], atol=1e-3)
    np.testing.assert_allclose(far, climatology(lat=30, lon=-140, depth=DEPTH).salinity)
    assert (nowhere == 35).all()


def test_a_constant_stands_in_for_missing_values_only():
    data = history(np.where(DEPTH < 100, 7.5, np.nan)[None])
    assert set(fill_salinity(data, constant=8).salinity.values[0]) == {7.5, 8}
    with pytest.raises(InputError, match="salinity 350"):
        fill_salinity(data, constant=350)


@pytest.mark.parametrize(("wet", "nominal"), [([1, 1], True), ([1, np.nan], False)])
def test_the_nominal_black_sea_does_not_pass_for_levitus(wet, nominal):
    coords = {
        "time": pd.to_datetime(["2020-01"]),
        "depth": [0.0],
        "lat": [43.0],
        "lon": [5.0, 34.0],
    }
    data = xr.DataArray([[[wet]]], coords, list(coords)).to_dataset(name="temperature")
    with pytest.warns(Notice, match="Levitus"):
        comment = fill_salinity(data * 10.0).salinity.comment
    assert ("Black Sea a nominal profile" in comment) == nominal
