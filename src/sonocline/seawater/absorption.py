"""The absorption of sound by seawater."""

import numpy as np
import xarray as xr
from numpy.polynomial.polynomial import polyval

from sonocline.conventions import Floats
from sonocline.seawater.pointwise import Values, pointwise


def absorption(
    *, frequency: Values, temperature: Values, salinity: Values, depth: Values, ph: Values = 8.0
) -> Values:
    """Absorption in dB/km by Francois and Garrison (1982), for 200 Hz to 1 MHz.

    It is the sum of two relaxations, of boric acid and of magnesium sulphate, each of the form
    A f₀ f² / (f₀² + f²), and of the viscosity of water, A f².

    Args:
        frequency: Hz.
        temperature: In situ, °C.
        salinity: Practical salinity.
        depth: Metres, positive down.
        ph: The water's pH, which matters below 10 kHz.

    >>> round(absorption(frequency=50_000, temperature=27, salinity=35, depth=10, ph=8.1), 2)
    10.71
    """
    loss = pointwise(
        _francois_garrison,
        {"long_name": "absorption of sound", "units": "dB km-1"},
        temperature=temperature,
        salinity=salinity,
        depth=depth,
        frequency=frequency,
        ph=ph,
    )
    return loss.rename("absorption") if isinstance(loss, xr.DataArray) else loss


def _francois_garrison(
    temperature: Floats, salinity: Floats, depth: Floats, frequency: Floats, ph: Floats
) -> Floats:
    khz, kelvin = frequency / 1000, temperature + 273
    speed = 1412 + 3.21 * temperature + 1.19 * salinity + 0.0167 * depth

    def relaxation(f0: Floats) -> Floats:
        return f0 * khz**2 / np.maximum(f0**2 + khz**2, 1e-30)  # both are 0 for 0 Hz in a lake

    boric_khz = 2.8 * np.sqrt(salinity / 35) * 10 ** (4 - 1245 / kelvin)
    boric = 8.86 / speed * 10 ** (0.78 * ph - 5)
    sulphate_khz = 8.17 * 10 ** (8 - 1990 / kelvin) / (1 + 0.0018 * (salinity - 35))
    sulphate = 21.44 * salinity / speed * (1 + 0.025 * temperature)
    water = np.where(
        temperature <= 20,
        polyval(temperature, (4.937e-4, -2.59e-5, 9.11e-7, -1.50e-8)),
        polyval(temperature, (3.964e-4, -1.146e-5, 1.45e-7, -6.5e-10)),
    )
    return (
        boric * relaxation(boric_khz)
        + sulphate * polyval(depth, (1, -1.37e-4, 6.2e-9)) * relaxation(sulphate_khz)
        + water * polyval(depth, (1, -3.83e-5, 4.9e-10)) * khz**2
    )
