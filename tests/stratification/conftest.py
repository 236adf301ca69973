import numpy as np
import pytest
import xarray as xr


@pytest.fixture
def boa_levels():
    upper = [0, 5, *range(10, 181, 10), *range(200, 461, 20)]
    return np.array([*upper, *range(500, 1301, 50), *range(1400, 1901, 100), 1975], float)


@pytest.fixture
def smooth_sea():
    """A known field, periodic in longitude, at any coordinates."""

    def field(depth, lat, lon):
        z, y, x = np.ix_(*(np.asarray(axis, float) for axis in (depth, lat, lon)))
        core = 120 + 30 * np.sin(np.radians(8 * x)) + 20 * np.cos(y / 3)
        values = 17 - 9 * np.tanh((z - core) / 40) - 0.004 * z
        coords = {"depth": z.ravel(), "lat": y.ravel(), "lon": x.ravel()}
        return xr.DataArray(values.astype(np.float32), coords, name="temperature")

    return field
