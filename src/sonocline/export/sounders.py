"""The text of the profile files that echo sounders and their processing software take.

Each function takes one column with a place and a time, and returns the file's lines.
"""

import re

import pandas as pd
import xarray as xr

from sonocline.acoustics.column import DEEPEST
from sonocline.acoustics.extension import to_full_depth
from sonocline.conventions import wrap_longitude
from sonocline.export.rows import is_simulated, rows

# The older Kongsberg sounders take 570 rows and the newer 1000. The smaller limit suits both.
KONGSBERG_ROWS = 570
MB_SYSTEM_ROWS = 1024


def kongsberg(column: xr.Dataset) -> list[str]:
    """An `.asvp` file, which SIS refuses unless it runs from 0 to 12000 m."""
    lat, lon, time = _stamp(column)
    full = to_full_depth(column, DEEPEST).sel(depth=slice(DEEPEST))
    body = rows(full, "{:.2f} {:.2f}", KONGSBERG_ROWS)
    source = "SONOCLINE_SIMULATED" if is_simulated(column) else "SONOCLINE"
    header = f"{time:%Y%m%d%H%M} {lat:.7f} {lon:.7f} -1 0 0 {source} M {len(body):04d}"
    return [f"( SoundVelocity  1.0 0 {header} )", *body]


def caris_header(name: str) -> list[str]:
    """The first lines of an `.svp` file, which any number of `caris` sections may follow."""
    # A name on two lines, or one that starts like a section, would be read as data.
    return ["[SVP_VERSION_2]", re.sub(r"[^\x20-\x7e]|^(?=Section)", "_", name)]


def caris(column: xr.Dataset) -> list[str]:
    """One section of an `.svp` file."""
    lat, lon, time = _stamp(column)
    header = f"Section {time:%Y-%j %H:%M:%S} {sexagesimal(lat)} {sexagesimal(lon)}"
    return [header + " SIMULATED" * is_simulated(column), *rows(column, "{:.6f} {:.6f}")]


def hypack(column: xr.Dataset) -> list[str]:
    """A `.vel` file."""
    lat, lon, time = _stamp(column)
    return [f"FTP NEW 3 {lat:.9f} {lon:.9f} {time:%H:%M %m/%d/%Y}", *rows(column, "{:.2f} {:.2f}")]


def mb_system(column: xr.Dataset) -> list[str]:
    """An MB-System profile."""
    lat, lon, time = _stamp(column)
    return [
        f"## MB-SVP {time:%Y/%m/%d %H:%M:%S.%f} {lon:.9f} {lat:.9f}",
        "# Depth in m and sound speed in m/s, from sonocline"
        + ": SIMULATED" * is_simulated(column),
        *rows(column, "{:.2f} {:.2f}", MB_SYSTEM_ROWS),
    ]


def sexagesimal(degrees: float) -> str:
    """Degrees, minutes and seconds. The sign survives where the degrees are zero.

    >>> sexagesimal(-0.5), sexagesimal(17.9999999)
    ('-00:30:00.00', '18:00:00.00')
    """
    hundredths = round(abs(degrees) * 360_000)
    minutes, seconds = divmod(hundredths, 6000)
    sign = "-" if degrees < 0 and hundredths else ""
    return f"{sign}{minutes // 60:02d}:{minutes % 60:02d}:{seconds / 100:05.2f}"


def _stamp(column: xr.Dataset) -> tuple[float, float, pd.Timestamp]:
    time = pd.Timestamp(column.time.values[()]).round("s")
    return float(column.lat), wrap_longitude(float(column.lon)), time
