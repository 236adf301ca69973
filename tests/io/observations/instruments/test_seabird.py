import numpy as np
import pytest

from sonocline.errors import InputError
from sonocline.io.observations.reader import read_observed_casts

CNV = """* Sea-Bird SBE 9 Data File:
* System UpLoad Time = Mar 15 2024 01:30:00
* NMEA Latitude = 00 30.00 S
* NMEA Longitude = 000 15.00 W
* NMEA UTC (Time) = Mar 15 2024  06:30:00
** Latitude: 1 00.0 N
# name 0 = prDM: Pressure, Digiquartz [db]
# name 1 = potemp090C: Potential Temperature [ITS-90, deg C]
# name 2 = t068C: Temperature [IPTS-68, deg C]
# name 3 = t168C: Temperature, 2 [IPTS-68, deg C]
# name 4 = c0S/m: Conductivity [S/m]
# name 5 = flag:  0.000e+00
*END*
      0.000    14.0000    15.0000    16.0000   4.291400  0.000e+00
      1.000    14.0000    15.5000    16.0000   4.291400 -9.990e-29
      2.000-1234567.89    14.0000    16.0000 -9.990e-29  0.000e+00
      1.000    14.0000    13.0000    16.0000   4.291400  0.000e+00
"""


def test_the_primary_sensors_on_the_way_down(casts_of):
    cast = casts_of(CNV, "a.cnv").squeeze()
    assert (cast.time, cast.lat, cast.lon) == (np.datetime64("2024-03-15T06:30"), -0.5, -0.25)
    assert cast.pressure.values.tolist() == [0, 2]
    np.testing.assert_allclose(cast.temperature, np.array([15, 14]) / 1.00024)
    # PSS-78 defines 35 as 4.2914 S/m at 15 °C on the old scale.
    np.testing.assert_allclose(cast.salinity, [35, np.nan], atol=1e-4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(CNV.replace("*END*", "# file_type = binary\n*END*"), "binary"), ("1 2\n", "no Sea-Bird")],
)
def test_refusals(casts_of, text, cause):
    with pytest.raises(InputError, match=cause):
        casts_of(text, "a.cnv")


@pytest.mark.parametrize(
    ("name", "column", "time", "salinity"),
    [
        ("PIRA001.cnv", "t090C", "2011-08-24T07:55:20", 36.2),
        ("SBE19Plus_CTP_2013_066_200153.cnv", "tv290C", "2013-03-07T20:01:53", 11.5),
    ],
)
def test_real_files_against_python_ctd(real_data, name, column, time, salinity):
    path = real_data / "raw/casts" / name
    cast = read_observed_casts([path]).squeeze()
    assert cast.time == np.datetime64(time)
    assert abs(cast.salinity - salinity).max() < 0.5
    theirs = pytest.importorskip("ctd").from_cnv(path)[column]
    assert set(cast.temperature.values) <= set(theirs.to_numpy(np.float32))


def test_fahrenheit_on_the_old_scale(casts_of):
    names = (
        "# name 0 = depFM: Depth [fresh water, m]\n# name 1 = t068F: Temperature [IPTS-68, deg F]"
    )
    casts = casts_of(f"{names}\n*END*\n1 50\n2 41\n", "lake.cnv")
    np.testing.assert_allclose(casts.temperature[0], [10, 5], atol=0.003)
