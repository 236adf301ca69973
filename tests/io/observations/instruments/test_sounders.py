import numpy as np
import pytest

from sonocline.errors import InputError
from sonocline.io.observations.reader import read_observed_casts

ROWS = "0.5 1500.25\n10 1501\n20 1499\n"
HEADERS = {
    "a.asvp": "( SoundVelocity 1.0 0 202403150630 -0.5000000 -0.2500000 -1 0 0 PROBE P 0003 )",
    "a.svp": "[SVP_VERSION_2]\na.svp\nSection 2024-075 06:30:00 -00:30:00.00 -00:15:00.00 x",
    "a.VEL": "FTP NEW 3 -0.500000000 -0.250000000 06:30 03/15/2024",
    "a.mbsvp": "## MB-SVP 2024/03/15 06:30:00.000000 -0.250000000 -0.500000000\n# 3 rows",
}


@pytest.mark.parametrize("name", HEADERS)
def test_time_place_and_values(casts_of, name):
    cast = casts_of(f"{HEADERS[name]}\n{ROWS}15 1490\n".replace("\n", "\r\n"), name).squeeze()
    assert (cast.time, cast.lat, cast.lon) == (np.datetime64("2024-03-15T06:30"), -0.5, -0.25)
    assert cast.sound_speed.to_series().to_dict() == {0.5: 1500.25, 10: 1501, 20: 1499}


@pytest.mark.parametrize("name", HEADERS)
def test_a_header_alone_is_refused(casts_of, name):
    with pytest.raises(InputError, match="no rows"):
        casts_of(HEADERS[name], name)


def test_each_caris_section_is_a_cast(casts_of):
    second = "Section 2024-074 00:00 00:00:00 000:00:00"
    casts = casts_of(f"{HEADERS['a.svp']}\n{ROWS}{second}\n{ROWS}", "two.svp")
    assert casts.time.dt.day.values.tolist() == [14, 15]
    np.testing.assert_array_equal(casts.lat, [np.nan, -0.5])


@pytest.mark.parametrize(
    ("tail", "deepest"),
    [
        ("12000 1675.8", 9.3),
        ("50 1509\n200 1509\n500 1490", 9.3),
        ("20 1505\n50 1500\n1000 1485\n12000 1675.8", 9.3),
        ("20 1505\n50 1500", 50),
    ],
)
def test_padding_is_not_measurement(casts_of, tail, deepest):
    rows = "".join(f"{metre}.3 {1500 + metre}\n" for metre in range(10))
    assert casts_of(f"{HEADERS['a.asvp']}\n{rows}{tail}", "a.asvp").depth[-1] == deepest


@pytest.mark.parametrize(
    ("name", "time", "lat", "lon", "deepest", "speed"),
    [
        ("20120321_224205.asvp", "2012-03-21T22:42", 22.5, -156.5, 5500, 1550.87),
        ("_ssp1_051017.asvp", "2017-05-10T14:20", 34.6687, -76.68, 8.39, 1524.91),
        ("2020_036_182635.svp", "2020-02-05T18:26", 37.8509, -122.4649, 23.031, 1491.519),
        ("20190819_SV_1549_D.vel", "2019-08-19T15:47", 37.9989, -122.4163, 54.2, 1510.04),
        ("11E101663_20120821_122817.csv", "2012-08-21T12:28:17", 43.039, -70.647, 22.357, 1491.746),
        ("T7_00007.EDF", "2011-03-22T13:27:58", 42.749, 5.7247, 922.3, 1519.87),
        ("sta0860.cnv", "2008-08-28T12:33:46", -25.4642, 44.2557, 89.396, 1528.65),
    ],
)
def test_real_casts(real_data, name, time, lat, lon, deepest, speed):
    last = read_observed_casts([real_data / "raw/casts" / name]).isel(cast=0, depth=-1)
    assert last.time == np.datetime64(time)
    found = [last[key].item() for key in ("lat", "lon", "depth", "sound_speed")]
    assert found == pytest.approx([lat, lon, deepest, speed], abs=5e-3)


def test_an_empty_section_does_not_cost_the_others(casts_of):
    section = "Section 2020-036 18:26:35 43:04:00 -70:42:00\n"
    casts = casts_of(f"[SVP_VERSION_2]\na.svp\n{section}{section}0 1500\n5 1499\n", "a.svp")
    assert (casts.sizes["cast"], casts.dropped) == (1, "1 section with no rows")
