import numpy as np
import pytest
import xarray as xr
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sonocline.io.observations.reader import read_observed_casts, read_observed_history


def test_a_false_cast_goes_whole_and_is_named(history_of, casts_of, station):
    table = station()
    table.loc[(table.time == "2005-03-15") & (table.depth < 30), "temperature"] += 11
    history = history_of(table)
    assert history.temperature.sel(time="2005-03").isnull().all()
    assert history.dropped == "9 temperature values in a cast unlike any earlier one (2005-03-15)"
    assert casts_of(table).dropped == history.dropped


def test_a_heat_wave_an_eddy_and_a_plume_stay(history_of, station):
    table = station()
    table.loc[(table.time == "2005-08-15") & (table.depth < 60), "temperature"] += 5
    eddy = table.time == "2006-02-15"
    table.loc[eddy, "temperature"] = 5 + 18 * np.exp(-table.depth[eddy] / 450)
    table.loc[(table.time == "2006-05-15") & (table.depth == 0), "salinity"] = 22
    assert history_of(table).dropped == ""


def test_an_inflow_to_the_baltic_stays(history_of, station):
    table = station(depths=(0, 50, 100, 240), lat=57.3, lon=20)
    table["salinity"] = 7 + table.depth * np.where(table.time > "2005", 7, 5) / 240
    assert history_of(table).dropped == ""


def test_casts_of_another_sea_are_not_judged_by_this_one(casts_of, station):
    table = station()
    table.loc[table.time == "2006-03-15", ["lat", "temperature", "salinity"]] = 60, 4, 35
    assert casts_of(table).dropped == ""


@settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(seed=st.integers(0, 1000), months=st.integers(12, 60))
def test_later_casts_do_not_change_earlier_months(history_of, station, seed, months):
    table, random = station(), np.random.default_rng(seed)
    table["depth"] += random.uniform(0, 3, len(table)).round(2)
    table["temperature"] += random.normal(0, 9, len(table)) * (random.random(len(table)) < 0.05)
    early = history_of(table[: 9 * months])
    xr.testing.assert_equal(early, history_of(table).sel(time=early.time, depth=early.depth))


@pytest.mark.parametrize(
    ("name", "record"), [("bats_bottle.csv.gz", "bats"), ("cariaco_niskin.csv", "cariaco")]
)
def test_real_tables_give_the_records_made_from_them_elsewhere(real_data, name, record):
    history = read_observed_history([real_data / "raw/tables" / name])
    expected = xr.load_dataset(real_data / f"records/{record}.nc")
    error = abs(history.temperature - expected.temperature)
    assert error.count() > 0.99 * expected.temperature.sel(depth=error.depth).count()
    assert error.median() < 0.02
    assert error.max() < 1.5
    if record == "cariaco":  # seven rows have temperature and density swapped
        assert history.temperature.sel(time="2013-08", depth=slice(160)).isnull().all()


def test_only_the_false_cast_is_dropped_whole_at_bermuda(real_data):
    casts = read_observed_casts([real_data / "raw/tables/bats_bottle.csv.gz"])
    assert casts.temperature[casts.name == "10244_11"].isnull().all()
    assert "unlike any earlier one (2009-03-19)" in casts.dropped
    first = casts.isel(cast=0).dropna("depth", subset=["temperature"])
    assert (first.measured_depth[0], first.temperature[0]) == pytest.approx((2000.5, 3.817))
