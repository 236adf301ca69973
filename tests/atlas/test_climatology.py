from pathlib import Path

import gsw
import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from scipy.interpolate import PchipInterpolator

from sonocline.atlas import archive
from sonocline.atlas.climatology import climatology, covered, freezing_point
from sonocline.errors import InputError

LEVITUS = Path("/usr/share/ferret-vis/data/levitus_climatology.cdf")


def test_the_atlas_is_small():
    assert archive.PATH.stat().st_size < 5e6


@pytest.mark.skipif(not LEVITUS.exists(), reason="needs Debian's ferret-datasets")
def test_every_value_of_the_source_is_kept():
    source = xr.load_dataset(LEVITUS)
    water = climatology(lat=source.YAXLEVITR.values, lon=source.XAXLEVITR.values)
    assert np.nanmax(abs(water.salinity.values - source.SALT.values)) < 0.006
    liquid = np.maximum(source.TEMP.values, freezing_point(water.salinity, water.depth).values)
    assert np.nanmax(abs(water.temperature.values - liquid)) < 0.006


@given(st.floats(-90, 90), st.floats(-360, 360), st.floats(1, 13))
def test_any_place_has_possible_water_at_any_depth(lat, lon, month):
    water = climatology(lat=lat, lon=lon, depth=np.linspace(0, 12_000, 61), month=month)
    assert ((water.temperature > -3) & (water.temperature < 36)).all()
    assert ((water.salinity > 0) & (water.salinity < 43)).all()


def test_depths_are_joined_as_scipy_joins_them():
    levels = climatology(lat=31.7, lon=-64.2, month=8).temperature
    depth = np.arange(10, 4000, 7.0)
    ours = climatology(lat=31.7, lon=-64.2, month=8, depth=depth).temperature
    np.testing.assert_allclose(ours, PchipInterpolator(levels.depth, levels)(depth), atol=1e-4)


def test_months_average_to_the_year_and_join_it_without_a_step():
    place = {"lat": 35, "lon": 160, "depth": np.arange(0, 1500.0)}
    anomaly = (climatology(month=range(1, 13), **place) - climatology(**place)).temperature
    assert anomaly.sel(month=8, depth=0) > 4
    assert abs(anomaly.mean("month")).max() < 0.06
    assert abs(anomaly.sel(depth=slice(300, None)).diff("depth")).max() < 0.02
    assert abs(anomaly.sel(depth=slice(1200, None))).max() == 0


def test_a_false_month_of_the_source_is_gone():
    winter = climatology(lat=-41.5, lon=-29.5, depth=0, month=[7, 8, 9]).temperature
    assert np.ptp(winter.values) < 2  # the source has 12.9, 20.6 and 11.8 °C


def test_the_year_and_the_globe_have_no_seam():
    months = climatology(lat=45, lon=-30, month=[12, 1, 12.5, 0.5]).temperature.values
    np.testing.assert_allclose(months[2:], [months[:2].mean(0)] * 2, atol=1e-5)
    for west, east in [(179.999, -179.999), (359.999, 0.001)]:
        sides = climatology(lat=-40, lon=[west, east], month=2).temperature
        assert abs(sides.diff("lon")).max() < 0.01


@pytest.mark.parametrize(
    ("sea", "lat", "lon", "depth", "temperature", "salinity"),
    [
        ("Baltic", 57.3, 20, 240, (3, 7), (8, 13)),
        ("Black", 43, 34, 2000, (8.5, 9.5), (22, 23)),
        ("Alboran", 36, -4, 1500, (12.5, 13.5), (38, 39)),
        ("Ionian", 36.5, 21, 5000, (13.5, 14.5), (38, 39)),
        ("Red", 21, 38, 2500, (21, 23), (40, 41)),
        ("Japan", 41, 135, 3500, (0, 0.5), (34, 34.2)),
        ("off a shelf's edge", 39.7, -71, 1800, (3, 4.5), (34.8, 35.1)),
        ("Mariana Trench", 11.35, 142.2, 10_900, (2.3, 2.7), (34.6, 34.8)),
    ],
)
def test_each_basin_has_its_own_deep_water(sea, lat, lon, depth, temperature, salinity):
    water = climatology(lat=lat, lon=lon, depth=depth)
    assert temperature[0] < water.temperature < temperature[1]
    assert salinity[0] < water.salinity < salinity[1]


def test_casts_each_have_their_place_month_and_depths():
    lat, month = xr.DataArray([10.0, 50, np.nan], dims="cast"), xr.DataArray([1, 7, 3], dims="cast")
    depth = xr.DataArray([[0, 55.0], [5, 700], [0, 1]], dims=("cast", "row"))
    water = climatology(lat=lat, lon=-145, month=month, depth=depth).temperature
    assert water[1, 1] == climatology(lat=50, lon=-145, month=7, depth=700).temperature
    assert water[2].isnull().all()


def test_coverage():
    assert covered(lat=57, lon=20)
    assert not covered(lat=[38, 43], lon=51).any()


def test_freezing_point():
    salinity, depth = np.meshgrid([5, 20, 35], [0, 1000])
    exact = gsw.t_freezing(gsw.SR_from_SP(salinity), depth * 1.01, 0)
    np.testing.assert_allclose(freezing_point(salinity, depth), exact, atol=0.1)


def test_swapped_coordinates_are_refused():
    with pytest.raises(InputError, match="swapped"):
        climatology(lat=-145, lon=50)


def test_a_nominal_profile_is_named_as_one():
    assert "Caspian a nominal profile" in climatology(lat=38, lon=51).source
    assert "nominal" not in climatology(lat=39, lon=25).source
