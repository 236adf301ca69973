"""One thermocline from many possible ones: a mean profile is smoother than any of them."""

import numpy as np

from sonocline.conventions import Floats
from sonocline.stratification.columns import search_block
from sonocline.stratification.gradient import BOTTOM, CHANGE, CORE, COUNT, GRADIENT, TOP
from sonocline.stratification.thermocline import Definition

# A layer is forecast where its probability is at least this.
LIKELY = 0.5


def consensus(found: Floats, rule: Definition, level: float = 0.9) -> dict[str, Floats]:
    """The probability of a layer, and its median figures among the members that have one.

    `found` holds `FIELDS` on (field, member, ...). Members that could not be judged do not count.
    """
    judged, layered = (np.isfinite(found[field]).sum(axis=0) for field in (COUNT, CORE))
    inverted = (found[GRADIENT] * rule.cline.usual_sign < 0).sum(axis=0)
    lower, core, upper = _quantiles(found[CORE], (1 - level) / 2, 0.5, (1 + level) / 2)
    figures = {
        "probability": layered / np.where(judged > 0, judged, np.nan),
        "inverted": inverted / np.where(layered > 0, layered, np.nan),
        "top": _quantiles(found[TOP], 0.5)[0],
        "bottom": _quantiles(found[BOTTOM], 0.5)[0],
        "core_depth": core,
        "core_depth_lower": lower,
        "core_depth_upper": upper,
        "strength": _quantiles(np.abs(found[GRADIENT]), 0.5)[0],
        "change": _quantiles(np.abs(found[CHANGE]), 0.5)[0],
    }
    return {name: values.astype(np.float32) for name, values in figures.items()}


def search_batch(values: Floats, depth: Floats, rule: Definition) -> Floats:
    """The main layers of values on (..., depth, station), as `FIELDS` on (field, ..., station)."""
    return search_block(np.moveaxis(values, -2, 0), depth, rule.search)


def _quantiles(values: Floats, *shares: float) -> list[Floats]:
    """As `np.nanquantile` along the first axis, which would loop over the columns in Python."""
    ordered, last = np.sort(values, axis=0), np.isfinite(values).sum(axis=0, keepdims=True) - 1
    results = []
    for share in shares:
        place = share * np.maximum(last, 0)
        below, above = (
            np.take_along_axis(ordered, f(place).astype(int), 0) for f in (np.floor, np.ceil)
        )
        results.append((below + place % 1 * (above - below))[0])
    return results
