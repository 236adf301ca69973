import numpy as np
import pytest
import xarray as xr

from sonocline.seawater.absorption import absorption


def ainslie_mccolm(khz, t, s, km, ph):
    """An independent fit (1998) to the same measurements, good to about 10%."""
    f1, f2 = 0.78 * np.sqrt(s / 35) * np.exp(t / 26), 42 * np.exp(t / 17)
    boric = 0.106 * f1 / (f1**2 + khz**2) * np.exp((ph - 8) / 0.56)
    sulphate = 0.52 * (1 + t / 43) * s / 35 * f2 / (f2**2 + khz**2) * np.exp(-km / 6)
    return (boric + sulphate + 0.00049 * np.exp(-t / 27 - km / 17)) * khz**2


@pytest.mark.parametrize(("temperature", "depth"), [(4, 2000), (10, 0), (25, 50)])
def test_agrees_with_an_independent_formula(temperature, depth):
    hertz = np.geomspace(200, 1e6, 30)
    ours = absorption(frequency=hertz, temperature=temperature, salinity=35, depth=depth)
    theirs = ainslie_mccolm(hertz / 1000, temperature, 35, depth / 1000, 8)
    np.testing.assert_allclose(ours, theirs, rtol=0.11)


def test_fresh_water_has_viscosity_alone():
    hertz = xr.DataArray([1e4, 1e5], dims="frequency")
    loss = absorption(frequency=hertz, temperature=10, salinity=0, depth=0)
    assert loss.units == "dB km-1"
    assert float(loss[1] / loss[0]) == pytest.approx(100)
