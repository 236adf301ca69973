"""Basins that are closed by a sill, and too small for the atlas to know their water."""

import numpy as np

from sonocline.atlas.floor import sea_floor
from sonocline.conventions import wrap_longitude

# The floor is searched this far about a place, in degrees. The atlas resolves a wider basin.
WINDOW = np.linspace(-3, 3, 73)
# In metres: a hollow that goes less far under its rim may be the chart's own roughness, and
# under a deeper rim the water hardly changes, closed in or not.
SMALLEST_HOLLOW = 200.0
DEEPEST_SILL = 2000.0


def sill_depth(*, lat: float, lon: float) -> float:
    """The depth of the deepest way from a place to the open sea; infinite outside a closed basin.

    >>> 150 < sill_depth(lat=10.5, lon=-64.67) < 300, sill_depth(lat=50, lon=-145)
    (True, inf)
    """
    if np.isnan(lat + lon):
        return np.inf
    chart = sea_floor(lat=(lat + WINDOW).clip(-90, 90), lon=wrap_longitude(lon) + WINDOW)
    floor, centre = np.nan_to_num(chart.values), (len(WINDOW) // 2,) * 2
    enough = min(floor[centre] - SMALLEST_HOLLOW, DEEPEST_SILL)
    # Flood inwards from the rim: each cell learns the deepest water that can get to it.
    reached = np.pad(0 * floor, 1, constant_values=np.inf)
    inner, before = reached[1:-1, 1:-1], np.full_like(floor, -1)
    while not np.array_equal(inner, before):
        if inner[centre] >= enough:
            return np.inf
        before = inner.copy()
        rows = np.maximum.reduce([reached[:-2], reached[1:-1], reached[2:]])
        inner[:] = np.minimum(floor, np.maximum.reduce([rows[:, :-2], rows[:, 1:-1], rows[:, 2:]]))
    return float(inner[centre])
