import numpy as np
import pandas as pd
import pytest

from sonocline.io.observations.reader import read_observed_casts, read_observed_history


@pytest.fixture
def saved(tmp_path):
    """Write text or a frame to a file, and return its path."""

    def save(content, name="casts.csv"):
        path = tmp_path / name
        if isinstance(content, pd.DataFrame):
            content.to_csv(path, index=False)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def casts_of(saved):
    return lambda content, name="casts.csv", **options: read_observed_casts(
        [saved(content, name)], **options
    )


@pytest.fixture
def history_of(saved):
    return lambda content, **options: read_observed_history([saved(content)], **options)


@pytest.fixture
def station():
    """Make a table of simulated monthly casts with a seasonal thermocline."""

    def make(months=72, depths=(0, 10, 25, 50, 100, 150, 200, 400, 800), lat=31.7, lon=-64.2):
        times = pd.date_range("2001-01-01", periods=months, freq="MS") + pd.Timedelta(days=14)
        time, depth = np.repeat(times, len(depths)), np.tile(np.array(depths, float), months)
        season = 3 * np.sin(2 * np.pi * (time.month.to_numpy() - 5) / 12) * np.exp(-depth / 40)
        noise = np.random.default_rng(0).normal(0, 0.1, depth.size)
        return pd.DataFrame(
            {
                "time": time,
                "lat": lat,
                "lon": lon,
                "depth": depth,
                "temperature": (5 + 18 * np.exp(-depth / 300) + season + noise).round(3),
                "salinity": (35 + np.exp(-depth / 500)).round(3),
            }
        )

    return make
