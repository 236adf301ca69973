"""The part of an instrument's trace in which it sinks through undisturbed water."""

import gsw
import numpy as np

from sonocline.conventions import Floats, Integers, Mask
from sonocline.io.observations.report import Report

SOAK_DEPTH = 5.0  # m; the descent proper starts no deeper than this
SOAK_SCANS = 20  # the shortest wait that counts as a soak, if it is also 5% of the way down
AIR_DEPTH = 2.0  # m; the most that an unzeroed pressure sensor reads on deck


def with_salinity(samples: dict[str, Floats], report: Report) -> dict[str, Floats]:
    """Put salinity, by PSS-78, in the place of conductivity in mS/cm."""
    samples = dict(samples)
    conductivity = samples.pop("conductivity", None)
    if conductivity is not None and "temperature" in samples and "salinity" not in samples:
        report.note("salinity from conductivity")
        with np.errstate(all="ignore"):
            samples["salinity"] = gsw.SP_from_C(
                conductivity, samples["temperature"], samples.get("pressure", vertical(samples))
            )
    return samples


def vertical(samples: dict[str, Floats]) -> Floats:
    """Depth, or pressure, which in dbar is within 2% of it."""
    return samples["depth"] if "depth" in samples else samples["pressure"]


def downcast(samples: dict[str, Floats], report: Report) -> dict[str, Floats]:
    """Keep the last descent of samples that are in the order in which they were taken."""
    rows = descent(samples, report)
    return {name: values[rows] for name, values in samples.items()}


def descent(samples: dict[str, Floats], report: Report) -> Integers:
    """The rows that `downcast` keeps."""
    depth = vertical(samples)
    wet = np.flatnonzero((depth >= 0) & np.isfinite(depth) & ~_in_air(samples))
    kept = wet[_sinking(depth[wet])] if wet.size else wet
    report.drop(depth.size - kept.size, "row", "in air, in the soak or not on the way down")
    return kept


def _in_air(samples: dict[str, Floats]) -> Mask:
    """A dry conductivity cell reads next to nothing."""
    depth = vertical(samples)
    salinity = samples.get("salinity", np.full(depth.size, np.nan))
    submerged = salinity[(depth > AIR_DEPTH / 4) & (depth < 2 * AIR_DEPTH) & (salinity >= 0)]
    return (depth < AIR_DEPTH) & (salinity < (0.1 * np.median(submerged) if submerged.size else 0))


def _sinking(depth: Floats) -> Integers:
    """The rows that each reach a new depth, from the end of the soak to the deepest.

    >>> _sinking(np.array([1.0, 2, 1.5, 3, 4, 2, 0])).tolist()
    [0, 1, 3, 4]
    """
    down = depth[: depth.argmax() + 1]
    if np.ptp(down) < np.ptp(depth) / 2:  # listed from the bottom up, or there is only an upcast
        return np.arange(depth.size)
    # A soak shows as a long wait between two rows that are both above all that follow.
    final = np.flatnonzero(down <= np.minimum.accumulate(down[::-1])[::-1])
    final = final[down[final] < min(SOAK_DEPTH, down[-1] / 2)]
    waits = np.diff(final, prepend=0)
    soaked = waits.max(initial=0) > max(SOAK_SCANS, 0.05 * down.size)
    start = final[waits.argmax()] if soaked else 0
    return start + np.flatnonzero(np.diff(np.maximum.accumulate(down[start:]), prepend=-1) > 0)
