import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sonocline.errors import InputError
from sonocline.io.observations.monthly import Profiles


def test_fixed_depths_are_kept_and_missing_months_are_gaps(history_of, station):
    table = station(months=5)
    history = history_of(table[table.time != "2001-03-15"])
    expected = table.temperature.to_numpy(copy=True).reshape(5, 9)
    expected[2] = np.nan
    assert history.depth.values.tolist() == table.depth[:9].tolist()
    assert history.time.dt.day.values.tolist() == [1] * 5
    np.testing.assert_allclose(history.temperature, expected, rtol=1e-6)


def test_a_month_is_the_median_of_its_casts(history_of, station):
    one = station(months=1)
    casts = [
        one.assign(time=f"2001-01-{day}", temperature=one.temperature + change)
        for day, change in ((10, 0), (11, 3), (12, 0.5))
    ]
    np.testing.assert_allclose(history_of(pd.concat(casts)).temperature[0], one.temperature + 0.5)


@pytest.mark.parametrize(("deepest", "spacing"), [(300, 10), (30, 2)])
def test_scattered_depths_go_to_standard_levels(history_of, station, deepest, spacing):
    table = station(months=24, depths=np.linspace(1, deepest, 15))
    table["depth"] += np.random.default_rng(0).uniform(0, 1, len(table))
    history = history_of(table.assign(temperature=25 - table.depth / 20, salinity=35))
    assert history.depth[-1] == deepest
    assert history.depth[3] - history.depth[2] == spacing
    assert abs(history.temperature - (25 - history.depth / 20))[:, 1:-1].max() < 1e-5


def test_levels_that_few_casts_reach_are_left_out(history_of, station):
    table = station(months=24)
    assert history_of(table[(table.depth < 800) | (table.time < "2001-03")]).depth[-1] == 400


def test_bottles_fired_hours_apart_still_make_a_profile(history_of, station):
    table = station(months=24, depths=np.arange(3, 100, 12))
    table["depth"] += np.random.default_rng(0).uniform(0, 1, len(table))
    table["time"] += pd.to_timedelta(table.depth / 12, "h").dt.round("s")
    assert history_of(table).temperature.notnull().all()


def test_a_mistyped_year_does_not_become_the_last_month(history_of, station):
    table = station(months=5)
    history = history_of(
        table.assign(time=table.time.astype(str).replace("2001-02-15", "2101-02-15"))
    )
    assert history.sizes["time"] == 5
    assert history.dropped == "1 cast with no possible date"


def test_a_history_needs_dates(history_of, station):
    with pytest.raises(InputError, match="no dates"):
        history_of(station(months=1).drop(columns="time"))


@given(st.lists(st.sets(st.integers(0, 50), min_size=2), min_size=1, max_size=5))
def test_casts_end_to_end_interpolate_as_each_alone(depths):
    depths = [np.array(sorted(depth), float) for depth in depths]
    cast = np.repeat(np.arange(len(depths)), [depth.size for depth in depths])
    depth, levels = np.concatenate(depths), np.arange(0, 60, 2.5)
    values = np.sin(depth) + cast
    result = Profiles(cast, depth, values).at(np.arange(len(depths)), levels)
    for number, own in enumerate(depths):
        inside = (levels >= own[0]) & (levels <= own[-1])
        expected = np.interp(levels[inside], own, values[cast == number])
        np.testing.assert_allclose(result[number, inside], expected, atol=1e-9)
        assert np.isnan(result[number, levels > own[-1] + 2]).all()
