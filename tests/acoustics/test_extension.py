import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import sonocline
from sonocline.acoustics.column import one_column
from sonocline.acoustics.extension import fill, temperature_for, to_full_depth
from sonocline.atlas.climatology import climatology

PLACE = {"lat": 30.0, "lon": -40.0}


def atlas_speed(depth, warmer=0.0):
    water = climatology(depth=depth, **PLACE)
    return sonocline.sound_speed(
        temperature=water.temperature + warmer, salinity=water.salinity, **PLACE
    ).values


def test_a_departure_fades_into_the_atlas_without_a_step():
    depth = np.arange(0.0, 4001)
    atlas = atlas_speed(depth)
    speed = np.where((depth >= 30) & (depth <= 300), atlas_speed(depth, warmer=2), np.nan)[None]
    site = {name: np.array([value]) for name, value in (PLACE | {"month": np.nan}).items()}
    filled = fill(depth, speed, np.nan * speed, **site)
    departure = filled.speed[0] - atlas
    assert np.isinf(filled.held_below)
    assert departure[300] > 5
    assert np.abs(np.diff(departure)).max() < 0.03
    assert abs(departure[-1]) < 0.01


def test_water_under_a_sill_is_held(column):
    depth, water = np.arange(0.0, 801, 50), {"temperature": 20.0, "salinity": 36.0, **PLACE}
    basin = column(depth, sonocline.sound_speed(depth=depth, **water), **PLACE)
    full = to_full_depth(one_column(basin), 3000)
    held = sonocline.sound_speed(depth=3000, **water)
    assert full.sound_speed[-1] == pytest.approx(held, abs=0.3)


@pytest.mark.parametrize("cut", [100, 200])
def test_a_cast_that_ends_above_a_charted_sill_is_held_from_there(real_data, cut):
    truth = sonocline.read(real_data / "records/cariaco.nc").sound_speed
    truth = truth.isel(time=truth[:, -1].notnull().values)[-1].dropna("depth")
    plan = sonocline.profile(cast=truth.sel(depth=slice(cut)), bottom=1300)
    assert abs(plan.sound_speed.interp(depth=truth.depth) - truth).max() < 8
    assert plan.held_below == 200


def test_an_eddy_and_a_warm_surface_are_not_held(column):
    for depth in (np.arange(0.0, 601, 50), np.array([0.0, 8])):
        eddy = column(depth, atlas_speed(depth, warmer=5), **PLACE)
        full = to_full_depth(one_column(eddy), 4000)
        assert full.sound_speed[-1] == pytest.approx(atlas_speed([4000.0])[0], abs=0.1)


def test_cariaco_cut_at_400_m_stays_within_5_m_s_in_every_month(real_data):
    record = sonocline.read(real_data / "records/cariaco.nc")
    record = record.isel(time=record.sound_speed.sel(depth=400).notnull().values)
    depth, truth, month = (
        record.depth.values,
        record.sound_speed.values,
        record.time.dt.month.values,
    )
    site = {name: np.full(len(month), float(record[name])) for name in ("lat", "lon")}
    cut = np.where(depth <= 400, truth, np.nan)
    filled = fill(depth, cut, record.salinity.values, month=month, **site)
    assert np.nanmax(np.abs(filled.speed - truth)) < 5


@given(st.floats(-2, 35), st.floats(0, 41), st.floats(0, 8000))
def test_temperature_is_recovered_from_speed(temperature, salinity, depth):
    at = {"salinity": np.array(salinity), "depth": np.array(depth)}
    speed = sonocline.sound_speed(temperature=np.array(temperature), **at)
    assert temperature_for(speed, **at) == pytest.approx(temperature, abs=0.01)
