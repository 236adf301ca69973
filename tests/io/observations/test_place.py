import numpy as np
import pandas as pd
import pytest

from sonocline.errors import InputError


@pytest.fixture
def two_stations(station):
    far = station(months=12, lat=33.0)
    return pd.concat([station(months=12), far.assign(temperature=far.temperature - 2)])


def test_spread_casts_are_not_pooled_unasked(history_of, two_stations):
    with pytest.raises(InputError, match=r"--lat 3\d\.\d+ --lon -64.20.*--radius"):
        history_of(two_stations)


def test_the_radius_picks_or_pools(history_of, two_stations, station):
    alone = history_of(station(months=12)).temperature
    assert (history_of(two_stations, lat=31.7, lon=295.8).temperature == alone).all()
    pooled = history_of(two_stations, lat=32, lon=-64, radius=200).temperature
    assert abs(pooled.values - alone.values + 1).max() < 1e-5


def test_arrays_give_stations_and_ranges_a_box(history_of, casts_of, two_stations):
    both = history_of(two_stations, lat=np.array([31.7, 33]), lon=-64.2)
    assert abs(both.temperature.diff("station") + 2).max() < 1e-5
    assert set(casts_of(two_stations, lat=(32, 34), lon=(170, -60)).lat.values) == {33}


def test_strays_are_left_out_of_a_station(history_of, station):
    table = station(months=12)
    table.loc[table.time == "2001-06-15", "lat"] = 35
    history = history_of(table)
    assert history.temperature.sel(time="2001-06").isnull().all()
    assert history.dropped == "1 cast not within 50 km of the station, 31.7°N 64.2°W"


def test_a_station_on_the_date_line_is_one_place(history_of, station):
    table = station(months=12, lon=179.95)
    table.loc[table.time.dt.month > 6, "lon"] = -179.95
    assert abs(history_of(table).lon) == pytest.approx(180)


def test_a_table_with_no_position_takes_the_given_one(history_of, station):
    table = station(months=3).drop(columns=["lat", "lon"])
    assert history_of(table, lat=-0.5, lon=10).lat == -0.5
    with pytest.raises(InputError, match="no position"):
        history_of(table)


def test_an_empty_circle_names_the_nearest_cast(history_of, station):
    with pytest.raises(InputError, match="the nearest is 189 km away"):
        history_of(station(months=3), lat=30, lon=-64.2)


def test_a_slow_drift_is_no_station(history_of, station):
    table = station(months=36)
    table["lat"] = 30 + 1.2 * (table.time - table.time.min()) / np.ptp(table.time)
    with pytest.raises(InputError, match="too far apart"):
        history_of(table)


def test_casts_that_lack_a_position_count_once_the_place_is_named(history_of, station):
    table = station(months=12)
    table.loc[table.time < "2001-07", ["lat", "lon"]] = np.nan
    assert history_of(table).dropped == "6 casts with no position"
    assert history_of(table, lat=31.7, lon=-64.2).sizes["time"] == 12
