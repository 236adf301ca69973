"""Time every command and public function on a small and a large simulated input.

Usage: python benchmarks/timings.py

Small is one column of 234 months. Large is 30 × 30 columns, or a file of 2,000 casts. Each job is
run once on the small input first, so that nothing is timed while it compiles.
"""

import contextlib
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import sonocline as so
from sonocline.atlas.simulated import write_boa

BOX = {"lat": (-39.5, -10.5), "lon": (60.5, 89.5)}
POINT = {"lat": -25.5, "lon": 75.5}
AT = "--lat -25.5 --lon 75.5"
DATE = "2023-10-15"
PROFILE = f"profile sea {AT} --date {DATE}"
COMMANDS = {
    "demo": ("demo", None),
    "inspect": (f"inspect sea {AT}", "inspect sea"),
    "forecast": (f"forecast sea {AT} -o a.nc", "forecast sea -o a.nc"),
    "forecast -o .html": (f"forecast sea {AT} -o a.html", "forecast sea -o a.html"),
    "forecast --acoustics": (
        f"forecast sea {AT} --acoustics -o a.nc",
        "forecast sea --acoustics -o a.nc",
    ),
    "backtest": (f"backtest sea {AT}", "backtest sea"),
    "thermocline": (f"thermocline sea {AT} -o a.nc", "thermocline sea -o a.nc"),
    "thermocline --months 12": (
        f"thermocline sea {AT} --months 12 -o a.nc",
        "thermocline sea --months 12 -o a.nc",
    ),
    "profile": (f"{PROFILE} -o a.asvp", f"{PROFILE} --to -15,88 -o a.env"),
    "compare": ("compare a.asvp a.asvp --bottom 3000", None),
}


def seconds(job: Callable[[], object]) -> float:
    """The wall time of one call."""
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def command_seconds(line: str | None) -> float:
    """The wall time of one command, start-up included."""
    command = [sys.executable, "-m", "sonocline", *(line or "").split()]
    return (
        seconds(lambda: subprocess.run(command, check=True, capture_output=True))
        if line
        else np.nan
    )


def function_seconds(place: dict, casts: int, to: tuple[float, float] | None) -> dict[str, float]:
    """The time of each public function on the data at `place`."""
    depth = np.tile(np.arange(0, 500, 5), casts)
    day = pd.Timestamp("2010-01-01") + pd.to_timedelta(np.arange(casts).repeat(100), "D")
    table = {"date": day, "depth": depth, "temperature": 25 - depth / 30, "salinity": 35.0}
    pd.DataFrame(table | POINT).round(3).to_csv("casts.csv", index=False)
    ocean = so.read("sea", **place)
    speed, month = ocean.sound_speed, ocean.temperature.isel(time=-1)
    model, forecast = so.fit(speed), so.forecast(ocean)
    drawn = model.predict(speed, draws=50)
    plan = so.profile(ocean, **POINT, date=DATE)
    water = {"temperature": ocean.temperature, "salinity": ocean.salinity, "depth": ocean.depth}
    spacing = {"degrees": 0.1, "metres": 5} if to else {"metres": 5}
    jobs = {
        "simulate": lambda: so.simulate(**place),
        "read": lambda: so.read("sea", **place),
        "read_casts": lambda: so.read_casts("casts.csv"),
        "inspect": lambda: so.inspect("sea", **place),
        "sound_speed": lambda: so.sound_speed(**water),
        "absorption": lambda: so.absorption(frequency=12_000, **water),
        "fit": lambda: so.fit(speed),
        "predict": lambda: model.predict(speed),
        "predict(draws=50)": lambda: model.predict(speed, draws=50),
        "save": lambda: model.save("a.model"),
        "load": lambda: so.load("a.model"),
        "forecast": lambda: so.forecast(ocean),
        "backtest": lambda: so.backtest(speed),
        "write": lambda: so.write(forecast, "a.nc"),
        "write to .csv": lambda: so.write(forecast, "a.csv"),
        "figures": lambda: so.figures(forecast),
        "thermocline": lambda: so.thermocline(ocean),
        "thermocline_forecast": lambda: so.thermocline_forecast(ocean, months=12),
        "mixed_layer_depth": lambda: so.mixed_layer_depth(ocean),
        "refine": lambda: so.refine(month, **spacing).compute(),
        "profile": lambda: so.profile(ocean, **POINT, date=DATE, to=to),
        "acoustic_features": lambda: so.acoustic_features(drawn),
    }
    if to:
        jobs["lateral_boundary"] = lambda: so.lateral_boundary(ocean)
    else:
        jobs["depth_error"] = lambda: so.depth_error(plan, bottom=3000)
        jobs["compare"] = lambda: so.compare(plan, plan, bottom=3000)
    return {name: seconds(job) for name, job in jobs.items()}


def main() -> None:
    """Print a Markdown table."""
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_boa(Path("sea"), **BOX, seed=7)
        function_seconds(POINT, 10, None)
        columns = [function_seconds(POINT, 10, None), function_seconds(BOX, 2000, (-15, 88))]
        rows = {f"sonocline {k}": [*map(command_seconds, lines)] for k, lines in COMMANDS.items()}
    for name in columns[0] | columns[1]:
        rows[name] = [column.get(name, np.nan) for column in columns]
    print("| Command or function | Small, s | Large, s |\n|---|---|---|")
    for name, times in rows.items():
        print(
            f"| `{name}` |",
            *("– |" if np.isnan(t) else f"{t:.3f} |" if t < 0.1 else f"{t:.2f} |" for t in times),
        )


if __name__ == "__main__":
    main()
