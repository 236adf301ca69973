"""Time a point forecast by the command, against importing the libraries that it needs.

Usage: python benchmarks/startup.py RECORD.nc
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

REPEATS = 7


def seconds(command: list[str]) -> float:
    """The wall time of one run."""
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


def main(record: str) -> None:
    """Run the commands in turn, and print their median times."""
    sonocline = str(Path(sys.executable).with_name("sonocline"))
    with TemporaryDirectory() as folder:
        commands = {
            "imports": [sys.executable, "-c", "import xarray, gsw, netCDF4, scipy.linalg"],
            "forecast": [sonocline, "forecast", record, "-o", f"{folder}/forecast.nc"],
            "--help": [sonocline, "--help"],
        }
        runs = [[seconds(command) for command in commands.values()] for _ in range(REPEATS)]
    medians = [statistics.median(times) for times in zip(*runs, strict=True)]
    for name, median in zip(commands, medians, strict=True):
        print(f"{name:10}{median:6.2f} s  {median / medians[0]:5.2f} times the imports")


if __name__ == "__main__":
    main(sys.argv[1])
