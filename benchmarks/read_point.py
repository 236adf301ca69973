"""Time one point from a folder of global BOA-Argo files, beside `xarray.open_mfdataset`.

    python benchmarks/read_point.py BOA_Argo/

If the folder does not exist, the simulated ocean is written there first (6.3 GB). Each reader runs
in a process of its own, so that its peak memory is its own; imports are not timed.
"""

import argparse
import multiprocessing
import resource
import time
from pathlib import Path

import numpy as np
import xarray as xr

LAT, LON = 24.5, 169.5


def with_sonocline(folder: Path) -> np.ndarray:
    """Temperature, salinity and sound speed; the temperature is returned."""
    from sonocline import read

    return read(folder, lat=LAT, lon=LON).temperature.values


def with_xarray(folder: Path, **options: object) -> np.ndarray:
    """Temperature and salinity; the temperature is returned."""
    paths = sorted(folder.glob("BOA_Argo_????_??.nc"))
    with xr.open_mfdataset(
        paths, combine="nested", concat_dim="time", decode_times=False, **options
    ) as files:
        return files[["temp", "salt"]].sel(lat=LAT, lon=LON).load().temp.values


def with_tuned_xarray(folder: Path) -> np.ndarray:
    """As xarray's manual advises for many files, and with the point picked as each is opened."""
    return with_xarray(
        folder,
        preprocess=lambda file: file[["temp", "salt"]].sel(lat=[LAT], lon=[LON]),
        data_vars="minimal",
        coords="minimal",
        compat="override",
        join="override",
    )


def measure(reader: str, folder: Path) -> tuple[np.ndarray, float, float]:
    """The values, the seconds and the peak memory in MB."""
    import dask.array  # noqa: F401

    import sonocline.io.reader  # noqa: F401

    began = time.perf_counter()
    values = globals()[reader](folder)
    seconds = time.perf_counter() - began
    return values, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3


def main() -> None:
    """Print each reader's best time of a few, and check that they agree."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    if not args.folder.exists():
        from sonocline.atlas.simulated import write_boa

        write_boa(args.folder, lat=(-79.5, 79.5), lon=(0.5, 359.5))
    ours = None
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        for reader in ("with_sonocline", "with_xarray", "with_tuned_xarray"):
            runs = [pool.apply(measure, (reader, args.folder)) for _ in range(args.repeats)]
            values, seconds, memory = min(runs, key=lambda run: run[1])
            ours = ours or (values, seconds)
            np.testing.assert_array_equal(values, ours[0])
            print(f"{reader:18} {seconds:6.2f} s {memory:6.0f} MB {seconds / ours[1]:5.1f} × ours")


if __name__ == "__main__":
    main()
