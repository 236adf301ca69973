import gsw
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from sonocline.errors import InputError
from sonocline.seawater.speed import FORMULAS, sound_speed


@pytest.mark.parametrize(
    ("formula", "temperature", "salinity", "place", "expected"),
    [
        ("mackenzie", 25, 35, {"depth": 1000}, 1550.744),
        ("chen-millero", 40 / 1.00024, 40, {"pressure": 10_000}, 1731.995),
        ("wong-zhu", 20, 35, {"pressure": 10_000}, 1687.198),
        ("medwin", 10, 35, {"depth": 1000}, 1505.990),
        ("mackenzie", 10, 35, {"depth": 1000}, 1506.264),
        ("coppens", 10, 35, {"depth": 1000}, 1506.366),
        ("leroy", 10, 35, {"depth": 1000, "lat": 45}, 1506.188),
        ("Del Grosso", 10, 35, {"pressure": 1000}, 1506.138),
        ("UNESCO", 10, 35, {"pressure": 1000}, 1506.347),
        ("TEOS-10", 10, 35, {"pressure": 1000}, 1506.136),
    ],
)
def test_check_values(formula, temperature, salinity, place, expected):
    speed = sound_speed(temperature=temperature, salinity=salinity, formula=formula, **place)
    assert speed == pytest.approx(expected, abs=1e-3)


def test_leroy_matches_its_table_and_is_the_same_in_both_hemispheres():
    water = {"temperature": 10, "salinity": 30, "depth": 1000, "formula": "leroy"}
    assert sound_speed(lat=0, **water) == pytest.approx(1499.98, abs=0.01)
    assert sound_speed(lat=-60, **water) == sound_speed(lat=60, **water)


@given(
    st.floats(-2, 35),
    st.floats(0, 42),
    st.floats(0, 8000),
    st.floats(-80, 90),
    st.floats(-180, 380),
)
def test_default_is_teos10(temperature, salinity, depth, lat, lon):
    for y, x in [(lat, lon), (57.0, 20.0)]:  # the Baltic has a rule of its own
        pressure = gsw.p_from_z(-depth, y)
        absolute = gsw.SA_from_SP(salinity, pressure, x, y)
        speed = sound_speed(temperature=temperature, salinity=salinity, depth=depth, lat=y, lon=x)
        assert speed == pytest.approx(
            gsw.sound_speed_t_exact(absolute, temperature, pressure), abs=1e-8
        )


@pytest.mark.parametrize("formula", FORMULAS)
@given(st.floats(2, 28), st.floats(32, 38), st.floats(0, 1000))
def test_formulas_agree_in_common_water(formula, temperature, salinity, depth):
    water = {"temperature": temperature, "salinity": salinity, "depth": depth}
    assert sound_speed(formula=formula, **water) == pytest.approx(sound_speed(**water), abs=0.9)


@pytest.fixture
def temperature():
    coords = {"time": range(3), "depth": [0.0, 900], "lat": [-89.0, 10, 57], "lon": [20.0, 200]}
    values = np.random.default_rng(0).uniform(0, 25, (3, 2, 3, 2)).astype("float32")
    values[1, 1] = np.nan
    return xr.DataArray(values, coords, attrs={"simulated": "true", "units": "degC"})


def test_a_grid_keeps_its_type_gaps_and_label_and_gives_its_own_place(temperature):
    speed = sound_speed(temperature=temperature, salinity=34)
    assert (speed.name, speed.dtype, speed.dims) == ("sound_speed", "float32", temperature.dims)
    assert (speed.units, speed.simulated) == ("m s-1", "true")
    assert speed.isnull().equals(temperature.isnull())
    cell = float(temperature[2, 1, 1, 1])
    alone = sound_speed(temperature=cell, salinity=34, depth=900, lat=10, lon=200)
    assert float(speed[2, 1, 1, 1]) == pytest.approx(alone, abs=1e-4)


def test_lazy_stays_lazy_and_chunks_do_not_matter(temperature):
    lazy = sound_speed(temperature=temperature.chunk(time=1, lat=2), salinity=34)
    assert lazy.chunks
    xr.testing.assert_identical(lazy.compute(), sound_speed(temperature=temperature, salinity=34))


def test_a_pressure_coordinate_outranks_the_depth_label(temperature):
    levels = temperature.assign_coords(pressure=("depth", [0, 1000.0]))
    expected = sound_speed(temperature=temperature, salinity=34, pressure=levels.pressure)
    np.testing.assert_array_equal(sound_speed(temperature=levels, salinity=34), expected)


def test_lists_masks_and_unknown_positions():
    masked = np.ma.masked_equal([10, 99999], 99999)
    speed = sound_speed(temperature=masked, salinity=[35, 35], pressure=1000, lat=np.nan)
    np.testing.assert_allclose(speed, [1506.136, np.nan], atol=1e-3)
    assert sound_speed(temperature=[], salinity=35, depth=0).shape == (0,)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"temperature": [10, 283.15]}, "not kelvin"),
        ({"depth": -100}, "positive downward"),
        ({"salinity": -999}, "salinity -999"),
        ({"lat": 169.5}, "swapped"),
        ({"depth": None}, "no depth"),
        ({"pressure": 5}, "give one"),
        ({"formula": "wilson"}, "choose from teos10, mackenzie"),
    ],
)
def test_impossible_input_is_refused(mistake, message):
    with pytest.raises(InputError, match=message):
        sound_speed(**{"temperature": 10, "salinity": 35, "depth": 5} | mistake)


def test_columns_of_a_table_and_the_place_of_any_input():
    expected = sound_speed(temperature=5, salinity=[35, 34], depth=[0, 100])
    table = pd.DataFrame({"temperature": 5, "salinity": [35, 34], "depth": [0, 100]})
    np.testing.assert_equal(sound_speed(**table), expected)
    salinity = table.set_index("depth").salinity.to_xarray()
    np.testing.assert_equal(sound_speed(temperature=5, salinity=salinity).values, expected)
