import pytest

from sonocline.errors import InputError
from sonocline.io.units import to_standard


@pytest.mark.parametrize(
    ("value", "quantity", "units", "expected"),
    [
        (10, "temperature", "degree celcius (ITS-90)", 10),
        (273.15, "temperature", "degK", 0),
        (212, "temperature", "ITS-90, deg F", 100),
        (0.035, "salinity", "kg kg-1", 35),
        (35, "salinity", "1e-3", 35),
        (35, "salinity", "Practical Salinity Scale 78", 35),
        (1, "depth", "fathoms", 1.8288),
        (10, "pressure", "kPa", 1),
        (1500, "sound_speed", "m s-1", 1500),
        (42914, "conductivity", "µS/cm", 42.914),
        (42914, "conductivity", "MicroSiemens per Centimeter", 42.914),
    ],
)
def test_conversions(value, quantity, units, expected):
    assert to_standard(value, quantity, units, where="x")[0] == pytest.approx(expected)


def test_unknown_units_name_the_option():
    with pytest.raises(InputError, match=r"a\.nc: z has the unknown units 'ells'.*--units depth="):
        to_standard(1, "depth", "ells", where="a.nc: z")
