import numpy as np
import pandas as pd
import pytest
import xarray as xr

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Seed PyTorch, and keep checkpoints out of the real cache."""
    torch.manual_seed(0)
    monkeypatch.setenv("SONOCLINE_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="session")
def ocean():
    """Makes a seasonal cycle plus red noise, on a profile, a section or a region."""

    def make(shape=(6,), months=60, seed=0):
        anomaly = np.random.default_rng(seed).normal(size=(months, *shape))
        for month in range(1, months):
            anomaly[month] += 0.6 * anomaly[month - 1]
        cycle = 3 * np.cos(np.arange(months) * np.pi / 6).reshape(-1, *[1] * len(shape))
        dims = ("depth", *[(), ("station",), ("lat", "lon")][len(shape) - 1])
        coords = {"time": pd.date_range("2004-01", periods=months, freq="MS")}
        coords |= {dim: np.arange(float(size)) for dim, size in zip(dims, shape, strict=True)}
        values = (1500 + cycle + anomaly).astype(np.float32)
        return xr.DataArray(values, coords, ("time", *dims), name="sound_speed")

    return make
