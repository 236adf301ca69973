import numpy as np
import pytest
import shapely
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from sonocline import InputError, lateral_boundary, thermocline
from sonocline.stratification.outline import outline

EARTH = 4 * np.pi * 6371.0**2


def test_area_and_volume_of_a_band_round_the_globe(smooth_sea):
    sea = smooth_sea(np.arange(0, 300, 5), np.arange(-85, 90, 10), np.arange(5, 360, 10))
    sea = (sea * 0 + 15 - 6 * np.tanh((sea.depth - 120) / 30)).where(abs(sea.lat) < 30, 4)
    edge = lateral_boundary(sea.chunk(lat=5), depths=[20, 120]).compute()
    assert edge.area == pytest.approx(EARTH / 2)
    assert edge.volume == pytest.approx(EARTH / 2 * 0.060 * np.arccosh(2), rel=0.01)
    np.testing.assert_allclose(edge.area_at_depth, [0, EARTH / 2])
    assert edge.inside.dims == ("depth", "lat", "lon")
    np.testing.assert_array_equal(lateral_boundary(thermocline(sea)).depth, sea.depth)


def test_every_layer_adds_volume_but_not_area(smooth_sea):
    sea = smooth_sea(np.arange(0, 500, 5), [0, 1], [0, 1])
    sea = sea - 2 * np.tanh((sea.depth - 400) / 10)
    main, every = lateral_boundary(sea), lateral_boundary(sea, all_layers=True)
    assert every.area == main.area
    assert every.volume > main.volume
    assert [x.inside.sel(depth=400).all() for x in (main, every)] == [False, True]


def test_a_missing_month_has_no_area(smooth_sea):
    sea = smooth_sea(np.arange(0, 300, 10), [0, 1], [0, 1])
    area = lateral_boundary(xr.concat([sea * 0, sea * np.nan], "time")).area
    np.testing.assert_array_equal(area, [0, np.nan])


def test_a_profile_has_no_boundary():
    with pytest.raises(InputError, match="needs a grid"):
        lateral_boundary(xr.DataArray([3.0, 2, 1], {"depth": [0, 10, 20]}))


@given(
    seed=st.integers(0, 999),
    west=st.sampled_from([-175, -20, 0, 5, 123, 170, 175, 180, 340]),
    cells=st.sampled_from([2, 7, 36]),
)
def test_outlines_are_valid_and_hold_just_the_chosen_cells(seed, west, cells):
    lat, lon = np.arange(45.0, 90, 10), west + 10.0 * np.arange(cells)
    inside = np.random.default_rng(seed).random((len(lat), cells)) < 0.6
    polygons = outline(inside, lat=lat, lon=lon)
    region = shapely.MultiPolygon([(rings[0], rings[1:]) for rings in polygons])
    assert region.is_valid
    assert shapely.box(-180, -90, 180, 90).covers(region) or not inside.any()
    assert all(part.exterior.is_ccw for part in region.geoms)
    assert not any(hole.is_ccw for part in region.geoms for hole in part.interiors)
    x, y = np.meshgrid((lon + 180) % 360 - 180, lat)
    np.testing.assert_array_equal(shapely.intersects_xy(region, x, y), inside)


def test_a_global_grid_has_no_edge_where_its_array_ends():
    inside = np.zeros((2, 36), bool)
    inside[:, [0, -1]] = True
    ((ring,),) = outline(inside, lat=np.array([0, 10]), lon=np.arange(5, 360, 10))
    assert ring == [[-10, -5], [10, -5], [10, 15], [-10, 15], [-10, -5]]


def test_a_hole_that_touches_the_date_line_leaves_a_valid_polygon():
    inside = np.ones((3, 4), bool)
    inside[1, 1] = False
    polygons = outline(inside, lat=np.arange(3), lon=np.arange(178.5, 182))
    assert shapely.MultiPolygon([(rings[0], rings[1:]) for rings in polygons]).is_valid


def test_a_meridian_given_twice_counts_once(smooth_sea):
    sea = smooth_sea(np.arange(0, 300, 10), [-45, 45], np.arange(-180, 181, 30))
    edge = lateral_boundary(sea)
    assert edge.area == pytest.approx(EARTH)
    ((ring,),) = outline(edge.present.values, lat=sea.lat.values, lon=sea.lon.values)
    assert shapely.Polygon(ring).equals(shapely.box(-180, -90, 180, 90))
