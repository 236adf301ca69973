"""Sea-Bird's converted data files, .cnv."""

import re
from pathlib import Path

import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.observations.casts import Casts
from sonocline.io.observations.downcast import downcast, with_salinity
from sonocline.io.observations.report import Report
from sonocline.io.observations.tables.dates import parse_date
from sonocline.io.observations.text import parse_angle, read_lines
from sonocline.io.units import UNITS, measures

# By the description up to its first comma. Of two sensors, the first is read.
QUANTITIES = {
    "pressure": "pressure",
    "depth": "depth",
    "temperature": "temperature",
    "conductivity": "conductivity",
    "salinity": "salinity",
    "sound velocity": "sound_speed",
    "latitude": "lat",
    "longitude": "lon",
    "flag": "flag",
}
FIELD_WIDTH = 11

_DATE = r"(\w{3} +\d+ +\d{4} +[\d:]+|\d+ +\w{3} +\d{4} +[\d:]+)"
# Best first: `start_time` is often when the file was uploaded, by the computer's local clock.
_TIMES = (r"NMEA UTC \(Time\) *= *", r"\* *cast +\d+ +", "start_time *= *", "UpLoad Time *= *")


def read_cnv(path: Path, report: Report) -> Casts:
    """The downcast, with salinity from conductivity if the file has none."""
    lines = read_lines(path)
    end = next((i for i, line in enumerate(lines) if line.upper().startswith("*END*")), 0)
    header = "\n".join(lines[:end])
    if re.search(r"file_type *= *binary", header):
        raise InputError(f"{path} is binary: convert it to ASCII with SBE Data Processing")
    samples = _columns(path, header, lines[end + 1 :], report)
    if not {"depth", "pressure"} & set(samples):
        raise InputError(f"{path} has no Sea-Bird header that names pressure or depth: export both")
    lat, lon = (_position(header, name, samples.pop(name, None)) for name in ("lat", "lon"))
    rejected = np.isnan(samples.pop("flag", np.zeros(len(lines) - end - 1)))
    report.drop(rejected.sum(), "row", "flagged as bad")
    samples = {name: values[~rejected] for name, values in samples.items()}
    # A header that lists several casts does not say which of them this is.
    times = (set(re.findall(f"(?i){label}{_DATE}", header)) for label in _TIMES)
    time = next((parse_date(found.pop()) for found in times if len(found) == 1), None)
    samples = downcast(with_salinity(samples, report), report)
    return Casts.single(samples, name=path.stem, time=time, lat=lat, lon=lon)


def _columns(path: Path, header: str, rows: list[str], report: Report) -> dict[str, Floats]:
    descriptions = re.findall(r"(?m)^# *name \d+ *= *([^:\n]*):? *(.*)", header)
    table = np.array([_numbers(row, len(descriptions)) for row in rows])
    table = table.reshape(len(rows), len(descriptions))
    table[(table == -9.99e-29) | ~np.isfinite(table)] = np.nan  # Sea-Bird's one mark for bad values
    samples: dict[str, Floats] = {}
    for (short, description), values in zip(descriptions, table.T, strict=True):
        label = short if short.strip() == "flag" else re.split(r"[,\[]", description)[0]
        quantity = QUANTITIES.get(label.strip().lower())
        if quantity is None or quantity in samples:
            continue
        units = description.removeprefix(label)
        if quantity == "conductivity" and not measures(units, quantity):  # such as a ratio
            continue
        if quantity in UNITS:
            values = report.standard(values, quantity, units, where=f"{path}: {short}")
        samples[quantity] = values
    return samples


def _numbers(row: str, count: int) -> list[float]:
    cells = row.split()
    if len(cells) < count:  # a value that fills its field touches the one before
        cells = [row[at : at + FIELD_WIDTH] for at in range(0, count * FIELD_WIDTH, FIELD_WIDTH)]
    try:
        return [float(cell) for cell in cells[:count]]
    except ValueError:
        return [np.nan] * count


def _position(header: str, name: str, logged: Floats | None) -> float:
    """From the navigation feed, else as the operator typed it, else from the first scan."""
    typed = re.findall(rf"(?im)^\*+ *(NMEA )?{name}[a-z]* *[=:] *(.+)", header)
    angles = [parse_angle(text) for _, text in sorted(typed, key=lambda pair: not pair[0])]
    angles += [] if logged is None else logged[:1].tolist()
    return next((angle for angle in angles if not np.isnan(angle)), np.nan)
