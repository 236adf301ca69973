"""Sippican's export data files, .edf, from XBT, XSV and XCTD probes."""

import re
from pathlib import Path

import numpy as np

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.observations.casts import Casts
from sonocline.io.observations.report import Report
from sonocline.io.observations.tables.columns import recognise
from sonocline.io.observations.tables.dates import parse_date
from sonocline.io.observations.text import number_rows, parse_angle, read_lines

QUANTITIES = ("depth", "temperature", "salinity", "sound_speed")
SETTLED_DEPTH = 3.7  # m; above it the probe is still losing the temperature of the deck
RECORDER_RANGE = (-2.2, 35.4)  # °C; a broken wire drives the reading to one end
BREAK_JUMP = 4.5  # °C per metre; steeper than any thermocline


def read_edf(path: Path, report: Report) -> Casts:
    """The drop, from where the probe has settled to where its wire broke."""
    lines = read_lines(path)
    facts = {
        key.strip(" /").lower(): value.strip()
        for key, colon, value in (line.partition(":") for line in lines)
        if colon
    }
    samples = _columns(path, lines, facts, report)
    depth = samples["depth"]
    sound = depth >= min(SETTLED_DEPTH, depth.max(initial=0))
    report.drop((~sound).sum(), "row", "before the probe settled")
    if "temperature" in samples:
        rows = np.flatnonzero(sound)
        broken = rows[_wire_break(depth[rows], samples["temperature"][rows]) :]
        report.drop(broken.size, "row", "after the wire broke")
        sound[broken] = False
    if {"temperature", "sound_speed"} <= set(samples) and "salinity" not in samples:
        report.note("the XBT's sound speed rests on the salinity that its operator assumed")
    launch = f"{facts.get('date of launch', '')} {facts.get('time of launch', '')}"
    time = parse_date(launch, order="mdy")  # the recorder's own order
    return Casts.single(
        {name: values[sound] for name, values in samples.items()},
        name=path.stem,
        time=parse_date(launch, order="dmy") if np.isnat(time) else time,
        lat=parse_angle(facts.get("latitude", "")),
        lon=parse_angle(facts.get("longitude", "")),
    )


def _columns(
    path: Path, lines: list[str], facts: dict[str, str], report: Report
) -> dict[str, Floats]:
    """Newer files name each column on a line `FieldN:`, older ones all on the line above them."""
    names = [value for key, value in facts.items() if re.fullmatch(r"field ?\d+", key)]
    titles = [
        i for i, line in enumerate(lines) if re.search(r"(?i)depth *\(\w+\)|^// *data$", line)
    ]
    if titles and not names:
        names = re.split(r"(?<=\))[\s,-]+", lines[titles[-1]].strip(" /"))
    columns = {
        column.role: (at, column)
        for at, name in reversed(list(enumerate(names)))
        if (column := recognise(name)) and column.role in QUANTITIES
    }
    width = 1 + max((at for at, _ in columns.values()), default=0)
    table = number_rows(lines[max(titles, default=0) :], width)
    samples = {
        role: report.standard(table[:, at], role, column.units, where=f"{path}: {column.name}")
        for role, (at, column) in columns.items()
    }
    if "depth" not in samples or not len(table):
        raise InputError(f"{path} has no rows under a 'Depth (m)' heading: export it again as EDF")
    return samples


def _wire_break(depth: Floats, temperature: Floats) -> int:
    """The row from which a third of the readings or more are wild; else the number of rows."""
    low, high = RECORDER_RANGE
    steps = np.diff(temperature, prepend=temperature[:1])
    jumps = np.abs(steps) > BREAK_JUMP * np.diff(depth, prepend=0)
    wild = (temperature < low) | (temperature > high) | jumps
    wild_share = np.cumsum(wild[::-1])[::-1] / np.arange(wild.size, 0, -1)
    row = int(np.flatnonzero(wild & (wild_share >= 1 / 3)).min(initial=wild.size))
    while 1 < row < wild.size and steps[row - 1] > 0.05:  # a stretching wire first reads warm
        row -= 1
    return row
