"""Time the ray tracer against Sound Speed Manager's, or `profile` against `forecast`.

    python benchmarks/rays.py
    python benchmarks/rays.py DATA LAT LON DATE

Sound Speed Manager needs a Python of its own, named by $SONOCLINE_SSM_PYTHON. It is timed on two
draws, and that time is scaled to 1000.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import xarray as xr

import sonocline

BEAMS, REPEATS = 256, 5
PEER = """
import json, sys, time, numpy as np
from hyo2.ssm2.lib.profile.ray_tracing.ray_tracing import RayTracing as tracer
depth, mean, draws, angles = map(np.array, json.load(sys.stdin))
began = time.perf_counter()
for snell in np.sin(np.radians(angles)) / mean[0]:
    for speed in draws:
        tracer.get_svp_layer_parameters(np.arcsin(snell * speed[0]), depth, speed)
print((time.perf_counter() - began) / len(draws))
"""


def ensemble(draws: int) -> xr.Dataset:
    """The atlas to 4000 m, with smooth random errors."""
    mean = sonocline.profile(lat=24.5, lon=169.5, date="2024-03", bottom=4000).sound_speed
    mean = mean.interp(depth=4000 * np.linspace(0, 1, 70) ** 2)  # as many levels as from BOA-Argo
    size = xr.DataArray(np.random.default_rng(0).normal(0, 2, draws), dims="draw")
    drawn = mean + size * np.exp(-mean.depth / 700)
    return xr.Dataset({"sound_speed": mean, "sound_speed_draws": drawn.transpose("draw", ...)})


def median_seconds(*jobs: Callable[[], object]) -> list[float]:
    """The median time of each job, taken in turns."""

    def seconds(job: Callable[[], object]) -> float:
        began = time.perf_counter()
        job()
        return time.perf_counter() - began

    runs = [[seconds(job) for job in jobs] for _ in range(REPEATS)]
    return [statistics.median(times) for times in zip(*runs, strict=True)]


def time_rays() -> None:
    """The whole of `depth_error`, against the peer's travel times alone."""
    angles, plans = np.linspace(-70, 70, BEAMS), [ensemble(1000), ensemble(10_000)]
    times = median_seconds(
        *(lambda p=plan: sonocline.depth_error(p, bottom=4000, angles=angles) for plan in plans)
    )
    for plan, seconds in zip(plans, times, strict=True):
        draws, levels = plan.sound_speed_draws.shape
        print(f"{draws} draws × {BEAMS} beams × {levels} levels: {seconds:.2f} s")
    if python := os.environ.get("SONOCLINE_SSM_PYTHON"):
        plan = plans[0].isel(draw=slice(2))
        arrays = (plan.depth, plan.sound_speed, plan.sound_speed_draws, abs(angles))
        given = json.dumps([np.asarray(array, float).tolist() for array in arrays])
        each = float(subprocess.check_output([python, "-c", PEER], input=given, text=True))
        print(
            f"Sound Speed Manager: {1000 * each:.0f} s, {1000 * each / times[0]:.0f} times as long"
        )


def time_commands(data: str, lat: str, lon: str, date: str) -> None:
    """Both commands at one point, from start to exit."""
    program, place = Path(sys.executable).with_name("sonocline"), ["--lat", lat, "--lon", lon]
    with TemporaryDirectory() as folder:
        commands = {
            "forecast": ["forecast", data, *place, "-o", f"{folder}/forecast.nc"],
            "profile": ["profile", data, *place, "--date", date, "-o", f"{folder}/plan.asvp"],
        }
        times = median_seconds(
            *(
                lambda c=command: subprocess.run([program, *c], check=True, capture_output=True)
                for command in commands.values()
            )
        )
    for name, seconds in zip(commands, times, strict=True):
        print(f"{name}: {seconds:.2f} s, {seconds / times[0]:.2f} times forecast")


if __name__ == "__main__":
    if sys.argv[1:]:
        time_commands(*sys.argv[1:])
    else:
        time_rays()
