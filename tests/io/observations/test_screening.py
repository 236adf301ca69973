import numpy as np
import pandas as pd
import pytest


def cast(temperature, salinity, depth=(0, 20, 50, 100, 200)):
    return pd.DataFrame({"depth": depth, "temperature": temperature, "salinity": salinity})


@pytest.mark.parametrize(
    ("temperature", "salinity"),
    [
        pytest.param([25, 14, 7, 8, 8.7], [17.8, 18, 18.5, 20.3, 21.5], id="Black Sea"),
        pytest.param([19, 9, 1.5, 9, 9], [6.5, 7, 7.5, 12, 13], id="Baltic"),
        pytest.param([-1.8, -1.9, -1.9, -2.1, 1], [33, 34, 34.2, 34.4, 34.8], id="polar"),
        pytest.param([35, 33, 27, 23, 22], [39, 40, 40.5, 40.6, 40.6], id="Red Sea"),
        pytest.param([29, 28, 27, 24, 15], [2, 35, 36, 37.2, 35.6], id="river plume"),
    ],
)
def test_real_extremes_stay(casts_of, temperature, salinity):
    casts = casts_of(cast(temperature, salinity))
    assert casts.dropped == ""
    np.testing.assert_allclose(casts.temperature[0], temperature, rtol=1e-6)


@pytest.mark.parametrize(
    ("name", "row", "value", "why"),
    [
        ("temperature", 2, -999, "out of range"),
        ("temperature", 4, 38, "out of range"),
        ("salinity", 1, 99.9, "out of range"),
        ("temperature", 2, 30, "in a spike"),
        ("temperature", 0, 0, "in a spike"),
        ("salinity", 2, 0, "in a spike"),
        ("salinity", 4, 20, "in a spike"),
    ],
)
def test_one_false_value_goes_alone(casts_of, name, row, value, why):
    table = cast([20.0, 19, 18, 16, 12], 35.0)
    table.loc[row, name] = value
    casts = casts_of(table)
    assert casts.dropped == f"1 {name} value {why}"
    assert casts[name][0, row].isnull()
    assert casts.temperature.count() + casts.salinity.count() == 9


def test_bad_salinity_does_not_take_the_temperature_with_it(history_of, station):
    table = station(months=2)
    table.loc[:8, "salinity"] = np.linspace(36, 28, 9)
    history = history_of(table)
    assert history.temperature.notnull().all()
    assert history.salinity[0].isnull().all()


def test_density_in_the_temperature_column_is_caught_with_no_history(history_of, station):
    table = station(months=2, depths=(0, 25, 50, 100, 150))
    table.loc[5:, "temperature"] = [24.5, 24.9, 25.3, 25.8, 26.2]
    history = history_of(table)
    assert history.sizes["time"] == 1
    assert "5 temperature values in a cast that gets lighter" in history.dropped


def test_a_spike_in_sound_speed_goes(casts_of):
    casts = casts_of("1 1500\n2 1501\n3 1560\n4 1501\n5 1500\n", "cast.txt")
    assert casts.depth.values.tolist() == [1, 2, 4, 5]


def test_zeros_for_missing_salinity_go_but_a_lake_stays(casts_of, station):
    table = station(months=3)
    table.loc[table.time.dt.month == 2, "salinity"] = 0
    assert casts_of(table).dropped == "9 salinity values out of range"
    assert casts_of(table.assign(salinity=0)).dropped == ""
