import numpy as np
import pytest
import xarray as xr


@pytest.fixture
def column():
    """Make a profile from depths and speeds, with any further coordinates."""

    def make(depth, speed, **coords):
        coords = {"depth": np.array(depth, float)} | coords
        return xr.DataArray(np.array(speed, float), coords, "depth", name="sound_speed")

    return make


@pytest.fixture
def munk(column):
    """Munk's profile to 5000 m, whose axis is at 1300 m."""
    depth = np.arange(0.0, 5001, 10)
    scaled = 2 * (depth - 1300) / 1300
    return column(depth, 1500 * (1 + 0.00737 * (scaled - 1 + np.exp(-scaled))))
