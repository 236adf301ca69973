"""Time `auto` against statsforecast's AutoETS on one record, and alone on larger histories.

    python benchmarks/auto_speed.py [RECORD.nc]

The record defaults to $SONOCLINE_DATA/records/flemish_cap.nc. Times are of the processor, summed
over threads, so that both sides are charged for one core.
"""

import os
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from peers import without_gaps
from statsforecast.models import AutoETS

import sonocline

SAMPLED_CELLS = 12


def seconds(work: Callable[[], object], repeats: int) -> float:
    """The least processor time that `work` takes."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return min(times)


def auto_per_cell(history: xr.DataArray) -> float:
    """Seconds a wet cell for the fit, the intervals and a forecast of 12 months."""
    wet = int(history.notnull().any("time").sum())
    return seconds(lambda: sonocline.fit(history).predict(history), repeats=3) / wet


def ets_per_cell(history: xr.DataArray) -> float:
    """The same for AutoETS, on a sample of the cells."""
    cells = history.values.reshape(len(history), -1).T
    sample = np.random.default_rng(0).choice(cells[np.isfinite(cells).any(1)], SAMPLED_CELLS)

    def forecast(series: np.ndarray) -> object:
        return AutoETS(season_length=12).fit(without_gaps(series)).predict(12, level=[90])

    forecast(sample[0])  # warm up
    return seconds(lambda: [forecast(series) for series in sample], repeats=1) / len(sample)


def random_walks(months: int, columns: int) -> xr.DataArray:
    """A simulated history on BOA-Argo's 58 levels."""
    steps = np.random.default_rng(0).standard_normal((months, 58, columns), np.float32)
    dates = pd.date_range("1850-01", periods=months, freq="MS")
    return xr.DataArray(steps.cumsum(0), {"time": dates}, ("time", "depth", "station"))


def main() -> None:
    """Print the figures."""
    warnings.simplefilter("ignore", sonocline.Notice)
    default = Path(os.environ.get("SONOCLINE_DATA", ".")) / "records" / "flemish_cap.nc"
    record = Path(sys.argv[1]) if sys.argv[1:] else default
    speed = sonocline.read(record).sound_speed
    ours, theirs = auto_per_cell(speed), ets_per_cell(speed)
    print(f"{record.stem}: auto {1e3 * ours:.3f} ms a cell, AutoETS {1e3 * theirs:.0f} ms")
    print(f"auto is {theirs / ours:,.0f} times as fast")
    for months, columns in [(234, 1), (234, 200), (234, 2000), (2340, 20)]:
        cost = 1e3 * auto_per_cell(random_walks(months, columns))
        print(f"simulated, {months} months × 58 levels × {columns} columns: {cost:.3f} ms a cell")


if __name__ == "__main__":
    main()
