import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real files, which are not part of the project."""
    folder = os.environ.get("SONOCLINE_DATA")
    if not folder:
        pytest.skip("needs real data: set SONOCLINE_DATA to the folder with records/ and raw/")
    return Path(folder)


@pytest.fixture
def command(capsys):
    """Run the command in this process, and return its exit status, output and errors."""
    from sonocline.cli import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def red_noise():
    """Make a history of a seasonal cycle plus AR(1) anomalies, correlated between depths."""

    def make(months=120, memory=0.8, depths=4, seed=0, name="sound_speed", **space):
        rng = np.random.default_rng(seed)
        shape = (months, depths, *(len(axis) for axis in space.values()))
        shocks = 0.8 * rng.normal(size=(months, 1, *shape[2:])) + 0.6 * rng.normal(size=shape)
        for month in range(1, months):
            shocks[month] = memory * shocks[month - 1] + np.sqrt(1 - memory**2) * shocks[month]
        coords = {
            "time": pd.date_range("2000-01", periods=months, freq="MS"),
            "depth": 50.0 * np.arange(depths),
            **{dim: list(axis) for dim, axis in space.items()},
        }
        anomaly = xr.DataArray(shocks, coords, list(coords))
        history = anomaly + 1500 + 5 * np.cos(anomaly.time.dt.month * np.pi / 6)
        return history.rename(name).assign_attrs(units="m s-1", simulated="true")

    return make


@pytest.fixture
def small_tiles(monkeypatch):
    """Send even tiny lazy data through the scratch folder and several tiles."""
    monkeypatch.setattr("sonocline.models.tiles.IN_MEMORY_BYTES", 0)
    monkeypatch.setattr("sonocline.models.tiles.TILE_BYTES", 8000)
