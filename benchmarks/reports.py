"""Time report pages, from a point to the globe: python benchmarks/reports.py."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import xarray as xr

import sonocline


def repeated(year: xr.DataArray, months: int) -> xr.DataArray:
    """One year over and over, lazily, so that little but the page is timed."""
    lazy = year.chunk(time=1).isel(time=np.arange(months) % 12)
    return lazy.assign_coords(time=xr.date_range("2004-01", periods=months, freq="MS"))


def main() -> None:
    """Print the seconds and the size of each page."""
    box = sonocline.simulate(months=60)
    globe = sonocline.simulate(lat=(-79.5, 79.5), lon=(0.5, 359.5), months=12)
    globe = globe.isel(depth=slice(0, 30, 3))
    speed = repeated(globe.sound_speed, 120)
    parts = {
        "": speed,
        "_lower": speed - 1,
        "_upper": speed + 1,
        "_climatology": speed.mean("time"),
    }
    stand_in = {f"sound_speed{end}": part.broadcast_like(speed) for end, part in parts.items()}
    results = {
        "forecast, a point, 12 months": sonocline.forecast(box.isel(lat=0, lon=0)),
        "forecast, 20 × 20, 12 months": sonocline.forecast(box, model="damped"),
        "forecast, 160 × 360, 120 months, lazy": xr.Dataset(stand_in, attrs={"kind": "forecast"}),
        "thermocline, 160 × 360, 234 months, lazy": sonocline.thermocline(
            repeated(globe.temperature, 234)
        ),
    }
    with TemporaryDirectory() as folder:
        page = Path(folder, "report.html")
        sonocline.write(next(iter(results.values())), page)  # imports
        for name, result in results.items():
            start = time.perf_counter()
            sonocline.write(result, page)
            print(
                f"{name:42}{time.perf_counter() - start:6.1f} s{page.stat().st_size / 1e6:6.1f} MB"
            )


if __name__ == "__main__":
    main()
