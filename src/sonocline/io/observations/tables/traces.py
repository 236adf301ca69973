"""What the order of a table's rows tells: where a cast starts, and which rows are its downcast."""

from dataclasses import replace

import numpy as np

from sonocline.conventions import Floats
from sonocline.io.observations.casts import Casts
from sonocline.io.observations.downcast import descent, vertical
from sonocline.io.observations.instruments.sounders import without_padding
from sonocline.io.observations.report import Report

FEWEST_LEVELS = 3  # in each of two descents, for them to be two casts
FEWEST_SCANS = 50  # more rows than a rosette has bottles


def split_at_restarts(casts: Casts) -> Casts:
    """Part casts that only their rows tell apart: each goes steadily down over the same water."""
    cast, depth = casts.cast, vertical(casts.samples)
    if (cast[1:] < cast[:-1]).any():  # the rows are in no order
        return casts
    restarts = (depth[1:] < depth[:-1]) & (cast[1:] == cast[:-1])
    if not restarts.any():
        return casts
    first = np.flatnonzero(np.r_[True, restarts | (cast[1:] != cast[:-1])])
    size, owner = np.diff(first, append=cast.size), cast[first]
    top, bottom = depth[first], depth[first + size - 1]
    again = np.r_[False, owner[1:] == owner[:-1]]
    # A heaving ship also rises, but not back to the top; and a soak does not go deep.
    from_top = top < np.roll(top + (bottom - top) / 4, 1)
    alike = np.minimum(bottom, np.roll(bottom, 1)) > np.maximum(bottom, np.roll(bottom, 1)) / 5
    irregular = np.bincount(owner, (size < FEWEST_LEVELS) | (again & ~(from_top & alike))) > 0
    new = ~again | ~irregular[owner]
    source = owner[new]
    parts = casts.renumbered(source, np.repeat(np.cumsum(new) - 1, size))
    # Their names keep them apart when casts of one time and place are joined.
    count = 1 + np.arange(source.size) - np.searchsorted(source, source)
    later = count > 1
    parts.name[later] = np.strings.strip(
        parts.name[later].astype("T") + " " + count[later].astype("T")
    )
    return parts


def downcasts(casts: Casts, report: Report) -> Casts:
    """Keep the downcast of each instrument's trace. Bottles, which come in any order, all stay."""
    cast, depth = casts.cast, vertical(casts.samples)
    if len(casts) == 1:
        traces = [np.arange(cast.size)]
    else:
        rises = np.bincount(cast[1:][(depth[1:] < depth[:-1]) & (cast[1:] == cast[:-1])])
        suspects = np.flatnonzero(rises > FEWEST_SCANS / 5)
        if not suspects.size:
            return casts
        suspects = suspects[np.bincount(cast)[suspects] > FEWEST_SCANS]
        order = np.argsort(cast, kind="stable")
        ends = np.searchsorted(cast[order], [suspects, suspects + 1])
        traces = [order[start:end] for start, end in ends.T]
    kept = np.ones(cast.size, bool)
    for rows in traces:
        if _is_trace(depth[rows]):
            kept[rows] = False
            kept[rows[descent({k: v[rows] for k, v in casts.samples.items()}, report)]] = True
    casts = casts.with_samples(kept)
    if len(casts) == 1 and set(casts.samples) == {"depth", "sound_speed"}:
        samples = without_padding(casts.samples, report)
        return replace(casts, cast=casts.cast[: samples["depth"].size], samples=samples)
    return casts


def _is_trace(depth: Floats) -> bool:
    """Whether the rows go smoothly down, and after the deepest only back over the same water."""
    depth = depth[np.abs(depth) < 20000]
    if not depth.size:
        return False
    turns = np.count_nonzero(np.diff(np.diff(depth) > 0))
    smooth = depth.size > FEWEST_SCANS and np.median(np.abs(np.diff(depth))) < np.ptp(depth) / 20
    down = depth[: depth.argmax() + 1]
    once = (down.size >= 3 and np.ptp(down) > 0.8 * np.ptp(depth)) or down.size == depth.size
    return bool((smooth or turns <= 1) and once)
