import numpy as np
import pytest

from sonocline import read_casts

LAUNCH = """// MK21 EXPORT DATA FILE  (EDF)
Date of Launch:  03/04/2024
Time of Launch:  06:30:00
Latitude      :  0 30.00000S
Longitude     :  0 15.00000W
Terminal Depth   :  760 m
"""
OLD = "Depth (m) - Temperature (°C) - Sound Velocity (m/s)\n"
NEW = """Field1 : Time (sec)
Field2 : Depth (ft)
Field3 : Temperature (°F)
// Data
"""


def drop(temperatures):
    return LAUNCH + OLD + "".join(f"{z}\t{t}\t1510\n" for z, t in enumerate(temperatures))


def test_the_older_layout_without_its_warm_start(casts_of):
    cast = casts_of(drop([19, 16, 15, 15, 15, 14.5]).encode("latin-1"), "a.EDF").squeeze()
    assert (cast.time, cast.lat, cast.lon) == (np.datetime64("2024-03-04T06:30"), -0.5, -0.25)
    assert cast.temperature.to_series().to_dict() == {4: 15, 5: 14.5}


def test_the_newer_layout_in_feet_and_fahrenheit(casts_of):
    cast = casts_of(LAUNCH + NEW + "4.5\t100\t59\n9.0\t200\t50\n", "a.edf").squeeze()
    np.testing.assert_allclose([cast.depth, cast.temperature], [[30.48, 60.96], [15, 10]])


@pytest.mark.parametrize(
    ("rest", "deepest"),
    [([15.2, 16, 25, 35.5, 35.5, -2.5, 15], 19), ([11] * 20, 39), ([35.5, *[15] * 19], 39)],
)
def test_a_broken_wire_ends_the_drop_and_a_thermocline_or_spike_does_not(casts_of, rest, deepest):
    assert casts_of(drop([15] * 20 + rest), "a.edf").depth[-1] == deepest


def test_a_given_salinity_replaces_the_assumed_one(saved):
    path = saved(drop([15] * 6), "a.edf")
    assert read_casts(path).sound_speed[0, 0] == 1510
    assert read_casts(path, salinity=35).sound_speed[0, 0] == pytest.approx(1506.7, abs=0.1)


def test_a_launch_date_that_can_only_be_day_first(casts_of):
    text = "Date of Launch: 25/08/2016\nDepth (m) - Temperature (C)\n5 20\n10 19\n"
    assert casts_of(text, "drop.edf").time == np.datetime64("2016-08-25")
