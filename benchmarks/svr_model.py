"""Time the `svr` model on a grid against scikit-learn's SVR, cell by cell.

Both fit 144 months and forecast 48. sonocline also fits a second time and hindcasts, to size its
intervals. scikit-learn runs on a sample of the cells. The data is simulated.
"""

import time

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from sklearn.svm import SVR

import sonocline
from sonocline.models.svr import Svr

LEADS, SAMPLE = 48, 300


def with_scikit_learn(series: np.ndarray, model: Svr) -> np.ndarray:
    """The forecast for one cell, whose history is whole years without gaps."""
    normal = series.reshape(-1, 12).mean(axis=0)
    anomaly = series - np.resize(normal, len(series))
    scale = np.sqrt(np.mean(anomaly**2))
    path = list(anomaly / scale)
    svr = SVR(C=model.C, epsilon=model.epsilon, gamma=0.5 / model.sigma**2)
    svr.fit(sliding_window_view(path[:-1], model.window), path[model.window :])
    for _ in range(LEADS):
        path.append(svr.predict([path[-model.window :]])[0])
    return np.resize(normal, LEADS) + scale * np.array(path[-LEADS:])


def main() -> None:
    """Print the two times, and how far apart the forecasts are."""
    ocean = sonocline.simulate(lat=(-25, -10), lon=(55, 80), start="2004-01", months=144)
    history = ocean.temperature.sel(depth=slice(0, 500)).compute()
    sonocline.fit(history[:, :2, :2, :2], "svr").predict(history[:, :2, :2, :2])  # compile

    began = time.perf_counter()
    forecast = sonocline.fit(history, "svr", leads=LEADS).predict(history).temperature.values
    ours = time.perf_counter() - began

    cells = history.values.reshape(len(history), -1).astype(float)
    wet = np.flatnonzero(np.isfinite(cells).all(axis=0))
    sample = np.random.default_rng(0).choice(wet, SAMPLE, replace=False)
    began = time.perf_counter()
    expected = np.stack([with_scikit_learn(cells[:, cell], Svr()) for cell in sample], axis=1)
    theirs = (time.perf_counter() - began) * len(wet) / SAMPLE

    apart = np.abs(forecast.reshape(LEADS, -1)[:, sample] - expected)
    print(f"{len(wet):,} cells: sonocline {ours:.1f} s, scikit-learn {theirs:.0f} s")
    print(f"ratio {theirs / ours:.0f}; apart by {apart.mean():.1g} °C, {apart.max():.1g} at most")


if __name__ == "__main__":
    main()
