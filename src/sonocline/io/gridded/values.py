"""Read a field's values on the chosen cells, and nothing else of the file."""

from itertools import product as every
from typing import Any

import numpy as np

from sonocline.conventions import Floats, Integers
from sonocline.errors import InputError
from sonocline.io.gridded.axes import fill_values
from sonocline.io.gridded.cells import Cells
from sonocline.io.gridded.containers import Array
from sonocline.io.gridded.fields import Field
from sonocline.io.gridded.regridding import regridded

# Generous, so as to keep brines and supercooled water. Fill values lie far outside.
POSSIBLE = {"temperature": (-5, 45), "salinity": (0, 70), "sound_speed": (1300, 1800)}
_ANOMALY = (-30, 30)
_AXES = ("time", "depth", "row", "column")
_NEARBY = 2**10  # cells: stations within a rectangle this large are read in one call


def read_values(array: Array, field: Field, steps: Integers, cells: Cells) -> Floats:
    """`field` at `steps`, in the data model's units, shaped (step, *cells.shape)."""
    if field.grid is not cells.grid and field.grid.layout == "grid":
        values = _from_other_grid(array, field, steps, cells)
    elif cells.layout == "grid":
        values = _box(array, field, (steps, cells.levels, cells.rows, cells.columns))
    else:
        values = np.empty((steps.size, cells.levels.size, cells.rows.size), np.float32)
        near = np.ptp(cells.rows) * np.ptp(cells.columns) <= _NEARBY + 20 * cells.rows.size
        for group in [np.s_[:]] if near else [cells.rows == row for row in np.unique(cells.rows)]:
            rows, row = np.unique(cells.rows[group], return_inverse=True)
            columns, column = np.unique(cells.columns[group], return_inverse=True)
            box = _box(array, field, (steps, cells.levels, rows, columns))
            values[..., group] = box[..., row, column]
    return values.reshape(steps.size, *cells.shape)


def _box(array: Array, field: Field, wanted: tuple[Integers, ...]) -> Floats:
    """Every combination of the wanted steps, levels, rows and columns."""
    present = [axis for axis in field.axes if axis]
    order = [present.index(axis) for axis in _AXES if axis in present]
    absent = tuple(n for n, axis in enumerate(_AXES) if axis not in present)

    def read(runs: tuple[slice, ...]) -> Any:
        key = tuple(runs[_AXES.index(axis)] if axis else slice(1) for axis in field.axes)
        stored = np.asarray(array.read(key))
        stored = stored.squeeze(tuple(n for n, axis in enumerate(field.axes) if not axis))
        return np.expand_dims(stored.transpose(order), absent)

    runs, picks = zip(*map(_runs, wanted), strict=True)
    parts = [read(combination) for combination in every(*runs)]
    for axis in reversed(range(len(runs))):
        if len(runs[axis]) == 2:
            parts = [
                np.concatenate(pair, axis) for pair in zip(parts[::2], parts[1::2], strict=True)
            ]
    (stored,) = parts
    for axis, pick in enumerate(picks):
        if pick is not None:
            stored = stored.take(pick, axis)
    return _decoded(stored, array, field)


def _runs(indices: Integers) -> tuple[list[slice], Integers | None]:
    """One or two slices that cover `indices`, and where to find each in what they give.

    Slices are what files read quickly. The second is for a box across the file's own seam.
    """
    first, last = int(indices[0]), int(indices[-1])
    if indices.size == 1 or (np.diff(indices) == 1).all():
        return [slice(first, last + 1)], None
    ordered = np.sort(indices)
    gaps = np.diff(ordered)
    pieces = np.split(ordered, [gaps.argmax() + 1] if gaps.max() > 8 else [])
    covered = np.concatenate([np.arange(piece[0], piece[-1] + 1) for piece in pieces])
    return [slice(int(p[0]), int(p[-1]) + 1) for p in pieces], np.searchsorted(covered, indices)


def _decoded(stored: Any, array: Array, field: Field) -> Floats:
    """Mask, unpack and convert. Valid ranges are ignored: EN4's would hide all its data."""
    if stored.dtype.kind not in "iuf":
        raise InputError(f"{field.path}: {field.name!r} holds no numbers")
    low, high = _ANOMALY if field.is_anomaly else POSSIBLE[field.quantity]
    with np.errstate(over="ignore", invalid="ignore"):
        plain = (field.scale, field.offset) == (1, 0)
        values = stored if plain else stored * np.float64(field.scale) + field.offset
        values = np.array(values, np.float32, order="C")
        for fill in (*fill_values(array, stored.dtype), *field.product.fills):
            if -900 < fill * field.scale + field.offset < 900:  # the others are impossible anyway
                marker = stored.dtype.type(fill) if stored.dtype.kind == "f" else fill
                values[stored == marker] = np.nan
    _check_units(values.reshape(-1)[:: values.size // 5003 + 1], low, high, field)
    np.copyto(values, np.nan, where=(values < low) | (values > high))
    return values


def _check_units(sample: Floats, low: float, high: float, field: Field) -> None:
    """Refuse values that are mostly impossible, unless they are one undeclared fill value."""
    if field.quantity == "salinity" and not (field.is_anomaly or field.vouched):
        low = 0.05  # a sea in kg/kg would pass for fresh water
    sample = sample[(abs(sample) < 9000) & (sample != 0) & (abs(abs(sample) - 999.5) > 1)]
    odd = sample[(sample < low) | (sample > high)]
    if 2 * odd.size > sample.size and odd.min() < np.median(odd) < odd.max():
        raise InputError(
            f"{field.path}: {field.name!r} read as {field.units!r} gives a {field.quantity} of "
            f"about {np.median(odd):.4g}: give its true units, as in --units {field.quantity}=..."
        )


def _from_other_grid(array: Array, field: Field, steps: Integers, cells: Cells) -> Floats:
    if cells.layout == "stations" and cells.rows.size > 1:
        each = (cells.part(slice(n, n + 1)) for n in range(cells.rows.size))
        return np.concatenate([_from_other_grid(array, field, steps, one) for one in each], -1)
    return regridded(lambda *wanted: _box(array, field, (steps, *wanted)), field.grid, cells)
