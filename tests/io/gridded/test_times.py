import numpy as np
import pytest

from sonocline import InputError, read


@pytest.fixture
def months(sea, saved):
    def read_months(values, name="sea.nc", bounds=None, **attrs):
        data = sea.cf(len(values)).isel(lat=4, lon=18).assign_coords(time=("time", values, attrs))
        if bounds:
            data["edges"] = (("time", "side"), bounds)
            data.time.attrs["bounds"] = "edges"
        return list(read(saved(data, name)).time.dt.strftime("%Y-%m").values)

    return read_months


@pytest.mark.parametrize(
    ("values", "units", "calendar"),
    [
        ([15, 59.5], "days since 2004-01-01", "360_day"),  # 30 February
        ([365 * 104 + 30, 365 * 104 + 31], "days since 1900-01-01", "noleap"),
        ([48.5, 49.5], "months since 2000-01-01", "standard"),
        ([0, 1], "months since 2004-01-15", "360_day"),
        (np.float32([4, 4 + 1 / 12]), "years since 2000-1-1", "standard"),
        ([731961, 731992], "days since 0000-01-01", "standard"),
        ([0, 31 * 86400 * 10**9], "nanoseconds since 2004-01-01", "proleptic_gregorian"),
        ([0, 744], "hours since 2004-01-01T00:00:00Z", "Gregorian"),
    ],
)
def test_calendars(months, values, units, calendar):
    assert months(values, units=units, calendar=calendar) == ["2004-01", "2004-02"]


def test_a_mean_stamped_at_its_end_belongs_to_the_month_before(months):
    found = months([31, 60], bounds=[[0, 31], [31, 60]], units="days since 2004-01-01")
    assert found == ["2004-01", "2004-02"]


def test_a_file_without_time_is_dated_by_its_name_or_is_a_climatology(sea, saved):
    undated = sea.cf().isel(time=0, drop=True)
    assert read(saved(undated, "ocean_2011_07.nc")).time == np.datetime64("2011-07-01")
    assert read(saved(undated, "ocean.nc")).climatology == "annual"


@pytest.mark.parametrize(
    ("values", "units", "message"),
    [
        ([1, 2], "", "unknown time units"),
        ([1, 2], "fortnights since 2004-01-01", "unknown time units"),
        ([1, 1e18], "days since 2004-01-01", "unknown time units"),
        ([1, 1e6], "days since 2004-01-01", "year 4741"),
        ([1, np.nan], "days since 2004-01-01", "missing values"),
    ],
)
def test_times_that_cannot_be_right(months, values, units, message):
    with pytest.raises(InputError, match=message):
        months(values, units=units)
