"""Time the whole simulated ocean, against plain gsw turning the same values into sound speed.

Usage: python benchmarks/globe.py FOLDER [--cluster]

FOLDER is filled with 234 months in BOA-Argo's layout (6.3 GB) if it does not exist. With
--cluster, the forecast is made again on two worker processes, one of which is killed on the way.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import gsw
import numpy as np
import psutil
import xarray as xr
from distributed import LocalCluster

from sonocline.atlas.simulated import write_boa

GSW_FILES = 12
TENTH = (310.5, 345.5)


def gsw_seconds(folder: Path) -> float:
    """The time of gsw alone, without reading, scaled up from a sample of the files."""
    files, seconds = sorted(folder.glob("*.nc")), 0.0
    for path in files[:GSW_FILES]:
        month = xr.load_dataset(path, decode_times=False)
        pressure, lat = month.pres.values[:, None, None], month.lat.values[:, None]
        began = time.perf_counter()
        absolute = gsw.SA_from_SP(month.salt.values, pressure, month.lon.values, lat)
        gsw.sound_speed_t_exact(absolute, month.temp.values, pressure)
        seconds += time.perf_counter() - began
    return seconds * len(files) / GSW_FILES


def run(label: str, reference: float, *arguments: object, victim: int | None = None) -> None:
    """Run a command, and print its time and peak memory. Kill `victim` part of the way."""
    command = [sys.executable, "-m", "sonocline", *map(str, arguments)]
    began, peak = time.perf_counter(), 0
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, process.memory_info().rss)
        if victim and time.perf_counter() - began > reference:
            psutil.Process(victim).kill()
            victim = None
        time.sleep(0.05)
    seconds = time.perf_counter() - began
    if process.returncode or victim:
        sys.exit(f"{label} failed, or ended before its worker was killed")
    print(f"{label:28}{seconds:7.1f} s {seconds / reference:6.2f} × gsw {peak / 1e9:6.2f} GB")


def main(folder: Path, cluster: bool) -> None:
    """Print one line for each run."""
    if not folder.exists():
        write_boa(folder, lat=(-79.5, 79.5), lon=(0.5, 359.5))
    reference = gsw_seconds(folder)
    print(f"{'plain gsw':28}{reference:7.1f} s")
    with TemporaryDirectory(dir=folder.parent) as work:
        world, again = Path(work, "world.zarr"), Path(work, "again.zarr")
        run("forecast", reference, "forecast", folder, "-o", world)
        wet = xr.open_zarr(world).sound_speed[0].notnull().load()
        cells, fewer = int(wet.sum()), int(wet.sel(lon=slice(*TENTH)).sum())
        print(f"  {cells:,} wet cells, of which the tenth has {fewer:,}")
        run(
            "forecast, a tenth",
            reference,
            "forecast",
            folder,
            "--lon",
            "{}:{}".format(*TENTH),
            "-o",
            again,
        )
        run("thermocline maps", reference, "thermocline", folder, "-o", again)
        if cluster:
            with LocalCluster(n_workers=2, threads_per_worker=1, dashboard_address=None) as workers:
                options = ["--scheduler", workers.scheduler_address, "-o", again]
                victim = workers.workers[0].pid
                run(
                    "forecast, a worker killed",
                    reference,
                    "forecast",
                    folder,
                    *options,
                    victim=victim,
                )
            ours, theirs = (xr.open_zarr(store).to_dataarray().values for store in (world, again))
            print("  the same numbers:", np.array_equal(ours, theirs, equal_nan=True))


if __name__ == "__main__":
    main(Path(sys.argv[1]), "--cluster" in sys.argv)
