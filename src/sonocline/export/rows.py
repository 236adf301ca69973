"""What all profile formats share: rows whose depths still increase after rounding."""

import numpy as np
import xarray as xr

from sonocline.acoustics.column import label
from sonocline.acoustics.thinning import thin
from sonocline.conventions import Floats, Integers
from sonocline.errors import InputError
from sonocline.models.history import provenance

# Kongsberg's software drops a row that is closer than this to the one above, in centimetres.
CLOSEST = 2


def rows(column: xr.Dataset, layout: str, most: int | None = None) -> list[str]:
    """At most `most` lines of depth and speed."""
    depth, speed = column.depth.values.astype(float), column.sound_speed.values.astype(float)
    kept = distinct(depth)
    if len(kept) < 2:
        raise InputError(
            f"{label(column)} has a single depth, and a profile needs two: "
            "extend it with `sonocline profile --cast`"
        )
    kept = kept[thin(depth[kept], speed[kept], most or len(kept))]
    return [layout.format(*row) for row in zip(depth[kept].round(2), speed[kept], strict=True)]


def distinct(depth: Floats) -> Integers:
    """The rows to keep so that no two are closer than 2 cm. Both ends are among them.

    >>> distinct(np.array([0.0, 0.004, 0.02, 0.5, 0.51]))
    array([0, 2, 4])
    """
    centimetres = np.rint(100 * depth).tolist()
    kept = [0]
    for row, value in enumerate(centimetres):
        if value - centimetres[kept[-1]] >= CLOSEST:
            kept.append(row)
    return np.array([*kept[:-1], len(depth) - 1])


def is_simulated(water: xr.Dataset) -> bool:
    """Whether the file must say that it is not of the real ocean."""
    return "simulated" in provenance(water)
