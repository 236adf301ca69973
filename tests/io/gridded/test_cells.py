import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sonocline import InputError, Notice, read
from sonocline.io.gridded.cells import select
from sonocline.io.gridded.grid import Grid

STARTS = st.sampled_from([0.5, -179.5, 20.5])


def globe(start):
    lat, lon = np.arange(-79.5, 80), start + np.arange(360.0)
    return Grid("grid", np.zeros(1), None, lat[:, None], lon[None])


@given(STARTS, st.integers(-180, 359), st.integers(1, 359), st.booleans())
def test_a_box_runs_east_without_a_jump_in_any_convention(start, west, width, wrapped):
    east = (west + width + 180) % 360 - 180 if wrapped else west + width
    grid = globe(start)
    cells = select(grid, lat=None, lon=(float(west), float(east)), radius=50)
    np.testing.assert_array_equal(cells.lon, west + 0.5 + np.arange(width))
    np.testing.assert_array_equal(grid.lon[0, cells.columns] % 360, cells.lon % 360)


@given(STARTS, st.floats(-80, 80), st.floats(-180, 360))
def test_a_point_gets_the_cell_that_holds_it(start, lat, lon):
    cells = select(globe(start), lat=lat, lon=lon, radius=50)
    assert abs(cells.lat[0] - lat) <= 0.501
    assert abs(cells.lon[0] - lon) <= 0.501


@given(STARTS, st.integers(-180, 360))
def test_an_edge_goes_to_the_same_cell_in_any_convention(start, lon):
    cells = select(globe(start), lat=24.0, lon=float(lon), radius=50)
    assert (cells.lat[0], cells.lon[0]) == (24.5, lon + 0.5)


@pytest.mark.parametrize(
    ("place", "sizes"),
    [
        ({"lat": 2.5, "lon": -175}, {}),
        ({"lat": (10, -10), "lon": (340, 20)}, {"lat": 4, "lon": 4}),
        ({"lat": slice(-10, 10), "lon": (-180, 180)}, {"lat": 4, "lon": 36}),
        ({"lat": 2.5, "lon": (170, 200)}, {"lat": 1, "lon": 3}),
        ({"lat": [-10, 10], "lon": [0, 20]}, {"lat": 4, "lon": 2}),
        ({"lat": (-10, 10)}, {"lat": 4, "lon": 36}),
        ({"lat": [12.5, -22.5, 12.5], "lon": [355, 5, 45]}, {"station": 3}),
        ({"lat": 2.5, "lon": np.array([5.0, 185.0])}, {"station": 2}),
    ],
)
def test_points_boxes_and_stations(sea, boa, place, sizes):
    data = read(boa, **place)
    assert list(data.sound_speed.sizes.items()) == [("time", 3), ("depth", 3), *sizes.items()]
    sea.check(data)


def test_axes_in_any_order_and_direction(sea, saved):
    backward = slice(None, None, -1)
    data = sea.cf().isel(lat=backward, depth=backward, time=[1, 2, 0], lon=backward)
    data = data.assign_coords(depth=-data.depth).transpose("lon", "time", "lat", "depth")
    data = read(saved(data))
    sea.check(data)
    assert all(index.is_monotonic_increasing for index in data.indexes.values())


@pytest.mark.parametrize("lon", [[165, 175, -175, -165], [-175, -165, 165, 175]])
def test_a_region_across_the_date_line_is_joined(sea, saved, lon):
    path = saved(sea.cf(lon=np.array(lon, float)))
    data = read(path)
    assert list(data.lon) == [165, 175, 185, 195]
    sea.check(data)
    with pytest.raises(InputError, match="off the grid"):
        read(path, lat=2.5, lon=100)


def test_a_repeated_meridian_is_read_once(sea, saved):
    assert list(read(saved(sea.cf(lon=np.arange(0.0, 361, 90)))).lon) == [0, 90, 180, 270]


def test_stations_in_a_file_are_picked_by_box_or_radius(sea, boa, saved):
    stations = read(boa, lat=[2.5, 2.5, 7.5], lon=[175, 185, 195])
    path = saved(stations.assign_coords(station=["a", "b", "c"]), format="NETCDF3_CLASSIC")
    assert list(read(path, lon=(-180, -160)).station) == ["b", "c"]
    sea.check(read(path, lat=2.6, lon=-175.1))
    with pytest.raises(InputError, match="wider radius"):
        read(path, lat=3.5, lon=175)
    assert read(path, lat=3.5, lon=175, radius=150).lat == 2.5


def test_a_file_with_no_position_takes_the_one_given(sea, saved):
    path = saved(sea.cf().sel(lat=2.5, lon=185, drop=True))
    sea.check(read(path, lat=2.5, lon=185))
    with pytest.raises(InputError, match="no latitude and longitude"):
        read(path)


@pytest.mark.parametrize(
    ("place", "message"),
    [
        ({"lat": 25.1, "lon": 185}, "25.1°N 175°W is off the grid, which is 22.5°S"),
        ({"lat": (40, 50)}, "lat 40:50 is off the grid"),
        ({"lat": (3, 4)}, "holds no cell's centre"),
        ({"lat": 169.5, "lon": 24.5}, "swapped"),
        ({"lat": "north", "lon": 0}, "give a number"),
        ({"lat": [1, 2], "lon": [1, 2, 3]}, "as many lat as lon"),
        ({"lat": 17.5, "lon": 15}, r"on land.*nearest wet cell is 12.5°N 15°E, 556 km"),
        ({"lat": 22.5, "lon": 5}, r"--lat 22.5 --lon -5\)"),
        ({"lat": [2.5, 17.5], "lon": 15}, "17.5°N 15°E is on land"),
        ({"lat": (15, 25), "lon": (0, 30)}, "box round .* is on land"),
    ],
)
def test_places_that_cannot_be_read(boa, place, message):
    with pytest.raises(InputError, match=message):
        read(boa, **place)


def test_a_backward_range_on_a_region_is_refused(sea, saved):
    with pytest.raises(InputError, match="west first"):
        read(saved(sea.cf(lon=np.arange(160.0, 170))), lon=(168, 162))


@pytest.mark.parametrize(
    ("lat", "lon", "box"),
    [
        (1, -1, ([-2.5, 2.5], [-5, 5])),
        (2.5, 185, ([2.5], [185])),
        (24, 100, ([22.5], [95, 105])),
        ([1, 3], [179, -172], ([-2.5, 2.5, 7.5], [175, 185, 195])),
    ],
)
def test_the_cells_around_a_point_or_a_track(sea, boa, lat, lon, box):
    data = read(boa, lat=lat, lon=lon, around=True)
    assert (list(data.lat), list(data.lon)) == box
    sea.check(data)


def test_the_stations_around_a_point(boa, saved):
    path = saved(read(boa, lat=2.5, lon=[175, 185, 195]))
    assert list(read(path, lat=2.5, lon=179, radius=700, around=True).lon) == [175, 185]


def test_a_list_of_two_on_its_own_is_a_range(boa):
    with pytest.warns(Notice, match="edges of a box"):
        assert list(read(boa, lat=[0, 13]).lat) == [2.5, 7.5, 12.5]
