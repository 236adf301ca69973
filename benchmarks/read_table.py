"""Time the reading of a large table of casts beside `pandas.read_csv`.

python benchmarks/read_table.py [ROWS ...]
"""

import sys
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

import sonocline

BOTTLES = np.array([1, 10, 20, 40, 60, 80, 100, 120, 140, 160, 200, 250, 300, 400, 500, 600, 700])
SCHEDULES = {"bottle": np.r_[BOTTLES, 800:2001:200], "CTD": np.arange(2.0, 2001.0, 2.0)}
READERS = (pd.read_csv, sonocline.read, sonocline.read_casts)


def write_table(path: Path, rows: int, schedule: np.ndarray) -> None:
    """Thirty years of simulated casts near one station, no two on the same depths."""
    random = np.random.default_rng(0)
    casts = rows // schedule.size
    seconds = np.sort(random.integers(30 * 365 * 86400, size=casts))
    times = (pd.Timestamp("1990-01-01") + pd.to_timedelta(seconds, "s")).astype(str)
    depth = schedule + random.uniform(0, 1, (casts, schedule.size))
    season = 3 * np.sin(2 * np.pi * seconds / (365.25 * 86400))[:, None] * np.exp(-depth / 60)
    noise = random.normal(0, 0.05, depth.shape)
    about = {
        "cast": np.arange(casts),
        "time": times,
        "lat": random.normal(31.67, 0.03, casts).round(3),
        "lon": random.normal(-64.17, 0.03, casts).round(3),
    }
    samples = {
        "depth": depth.round(1),
        "temperature": (3 + 19 * np.exp(-depth / 700) + season + noise).round(3),
        "salinity": (35 + 1.6 * np.exp(-depth / 600) + noise / 10).round(3),
    }
    table = {name: np.repeat(values, schedule.size) for name, values in about.items()}
    table |= {name: values.ravel() for name, values in samples.items()}
    pd.DataFrame(table).to_csv(path, index=False)


def seconds_for(read: Callable[[Path], object], path: Path) -> float:
    """The time of one run."""
    start = time.perf_counter()
    read(path)
    return time.perf_counter() - start


def main() -> None:
    """Print one line for each size and kind of table."""
    warnings.simplefilter("ignore", sonocline.Notice)
    with TemporaryDirectory() as folder:
        path = Path(folder, "casts.csv")
        for rows in [int(float(text)) for text in sys.argv[1:]] or [10**6, 10**7]:
            for kind, schedule in SCHEDULES.items():
                write_table(path, rows, schedule)
                # The readers take turns, so that all meet the same load; the quickest run counts.
                rounds = range(7 if rows <= 10**6 else 2)
                runs = [[seconds_for(read, path) for read in READERS] for _ in rounds]
                peer, *ours = np.min(runs, axis=0)
                line = f"{rows:>10,} {kind:6} rows: read_csv {peer:.2f} s"
                for read, own in zip(READERS[1:], ours, strict=True):
                    line += f", {read.__name__} {own:.2f} s ({own / peer:.1f}×)"
                print(line, flush=True)


if __name__ == "__main__":
    main()
