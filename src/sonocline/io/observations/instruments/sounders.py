"""The sound speed files of echo sounders and of their processing software."""

import re
from datetime import datetime
from itertools import pairwise
from pathlib import Path

import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.observations.casts import Casts, concatenate
from sonocline.io.observations.downcast import downcast
from sonocline.io.observations.report import Report
from sonocline.io.observations.text import number_rows, parse_angle, read_lines

BELOW_ANY_SEA = 11000.0  # m; Kongsberg's sounders want a last row at 12000 m
FINE_STEP = 5.0  # m; a probe samples at least this closely


def read_asvp(path: Path, report: Report) -> Casts:
    """Kongsberg: `( SoundVelocity version id time lat lon ... )`, then depth and speed."""
    lines = read_lines(path)
    header = lines[0]
    if "soundvelocity" not in header.lower():
        raise InputError(f"{path} does not start with '( SoundVelocity': export it again as .asvp")
    time, lat, lon = _fields(header.replace("(", " "), skip=3, count=3)
    time = time.ljust(14, "0")  # the seconds are optional
    return _cast(path, lines, report, time=_time(time, "%Y%m%d%H%M%S"), lat=lat, lon=lon)


def read_svp(path: Path, report: Report) -> Casts:
    """CARIS: for each cast `Section year-day time lat lon`, then depth and speed."""
    lines = read_lines(path)
    starts = [i for i, line in enumerate(lines) if re.match(r"(?i)\s*section\s+\d", line)]
    if not starts:  # MB-System and others use the same ending for bare rows
        return read_mbsvp(path, report)
    sections = [lines[start:end] for start, end in pairwise([*starts, len(lines)])]
    casts = []
    for number, rows in enumerate(sections, 1):
        if len(rows) == 1 and len(lines) - starts[0] > len(sections):
            report.drop(1, "section", "with no rows")
            continue
        day, clock, lat, lon = _fields(rows[0], skip=1, count=4)
        time = _time(f"{day} {clock}", "%Y-%j %H:%M:%S", "%Y-%j %H:%M", "%Y-%m-%d %H:%M:%S")
        part = f" {number}" * (len(sections) > 1)
        casts.append(_cast(path, rows, report, time=time, lat=lat, lon=lon, part=part))
    return concatenate(casts)


def read_vel(path: Path, report: Report) -> Casts:
    """HYPACK: `FTP NEW 3 lat lon time date`, or only `FTP NEW`, then depth and speed."""
    lines = read_lines(path)
    header = lines[0] if lines[0].upper().lstrip().startswith("FTP") else ""
    lat, lon, clock, day = _fields(header, skip=3, count=4)
    time = _time(f"{day} {clock}", "%m/%d/%Y %H:%M", "%m/%d/%Y %H:%M:%S")
    return _cast(path, lines, report, time=time, lat=lat, lon=lon)


def read_mbsvp(path: Path, report: Report) -> Casts:
    """MB-System: perhaps `## MB-SVP date time lon lat`, remarks, then depth and speed."""
    lines = read_lines(path)
    header = next((line for line in lines if line.startswith("## MB-SVP")), "")
    day, clock, lon, lat = _fields(header, skip=2, count=4)
    time = _time(f"{day} {clock}", "%Y/%m/%d %H:%M:%S.%f", "%Y/%m/%d %H:%M:%S")
    return _cast(path, lines, report, time=time, lat=lat, lon=lon)


def _fields(header: str, *, skip: int, count: int) -> list[str]:
    return (header.split()[skip:] + [""] * count)[:count]


def _time(text: str, *layouts: str) -> datetime | None:
    for layout in layouts:
        try:
            return datetime.strptime(text, layout)
        except ValueError:
            continue
    return None


def _cast(
    path: Path,
    lines: list[str],
    report: Report,
    *,
    time: datetime | None,
    lat: str,
    lon: str,
    part: str = "",
) -> Casts:
    depth, speed = number_rows(lines, 2).T
    if not depth.size:
        raise InputError(f"{path} has no rows of depth and sound speed: export it again")
    north, east = parse_angle(lat), parse_angle(lon)
    if north == east == 0:  # what these programs write when they have no position
        north = east = np.nan
    # This library's own exports say so in their first lines.
    report.simulated |= any("SIMULATED" in line for line in lines[:3])
    samples = without_padding(downcast({"depth": depth, "sound_speed": speed}, report), report)
    return Casts.single(samples, name=path.stem + part, time=time, lat=north, lon=east)


def without_padding(samples: dict[str, Floats], report: Report) -> dict[str, Floats]:
    """Drop the rows that were added below a cast so that a sounder would accept it."""
    count = _measured_rows(samples["depth"], samples["sound_speed"])
    report.drop(samples["depth"].size - count, "row", "of padding below the cast")
    return {name: values[:count] for name, values in samples.items()}


def _measured_rows(depth: Floats, speed: Floats) -> int:
    """Padding is a tail of round depths, far apart, under closely spaced samples.

    It either repeats the last speed or runs on to below any sea. Bottle casts do neither.
    """
    in_sea = depth.size - int((depth > BELOW_ANY_SEA).sum())
    steps = np.diff(depth)
    if steps.size < 2 or (depth[-1] < depth[0]) or np.median(steps) > FINE_STEP:
        return in_sea
    added = (depth[1:] % 5 == 0) & (steps >= np.maximum(FINE_STEP, 5 * np.median(steps)))
    end = int(np.flatnonzero(~added).max(initial=0)) + 2
    held = end < depth.size and abs(speed[end] - speed[end - 1]) < 0.05
    return min(end, in_sea) if held or in_sea < depth.size else in_sea
