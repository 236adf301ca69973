"""The depths that casts share in an array: all of their own, or the levels of a history."""

import numpy as np
import pandas as pd

from sonocline.conventions import Floats, Integers

# BOA-Argo's spacing, carried on to the deepest trench.
STANDARD_LEVELS = np.r_[
    0, 5, 10:181:10, 200:461:20, 500:1301:50, 1400:2001:100, 2200:11001:200
].astype(float)
SHALLOW_LEVELS = np.arange(0.0, 60.0, 2.0)
MOST_OWN_LEVELS = 100

CELL_BUDGET = 4_000_000  # or 8 for each sample, if that is more
# Steps of 0.5 m down to 50 m, and of 1% below.
_COARSEST_EDGES = np.r_[0.25:50:0.5, 50.25 * 1.01 ** np.arange(545)]


def shared_axis(cast: Integers, depth: Floats) -> tuple[Floats, Integers]:
    """One axis for samples in order of cast and depth, and the index on it of each.

    It holds every depth that was sampled, unless the array would then be mostly empty and over
    budget. In that case close depths share a level, which is the median of them. A level spans at
    most 0.5 m or 1%, and less where samples are dense or where it would hold two of one cast.

    >>> shared_axis(np.array([0, 0, 1, 1]), np.array([0.0, 10.0, 0.0, 12.5]))
    (array([ 0. , 10. , 12.5]), array([0, 1, 0, 2]))
    """
    index, distinct = pd.factorize(depth, sort=True)
    allowed = max(CELL_BUDGET, 8 * depth.size) // (cast[-1] + 1)
    if distinct.size <= allowed:
        return distinct, index
    coarse = np.searchsorted(_COARSEST_EDGES, distinct)
    share = max(allowed - np.unique(coarse).size, 0) // 2
    counts = np.bincount(index)
    rank = np.cumsum(counts) - counts
    starts_level = np.diff(coarse + rank * share // depth.size, prepend=-1) > 0
    level = np.cumsum(starts_level, dtype=np.int32)[index]
    clashes = 1 + np.flatnonzero((level[1:] == level[:-1]) & (cast[1:] == cast[:-1]))
    widest_first = clashes[np.argsort(depth[clashes - 1] - depth[clashes], kind="stable")]
    starts_level[pd.unique(index[widest_first])[:share]] = True
    first = rank[starts_level]
    middle = (first + np.r_[first[1:], depth.size] - 1) // 2
    medians = distinct[np.searchsorted(rank, middle, "right") - 1]
    return medians, (np.cumsum(starts_level) - 1)[index]


def own_levels(depth: Floats, month: Integers) -> Floats | None:
    """The fixed depths of a mooring or a bottle schedule, if nine samples in ten are on them."""
    # Every depth that matters shows in an even draw of the samples, and the rest cost time.
    drawn = np.random.default_rng(0).integers(depth.size, size=20_000)
    common, counts = np.unique(
        depth[drawn] if depth.size > drawn.size else depth, return_counts=True
    )
    top = np.argsort(-counts, kind="stable")[:MOST_OWN_LEVELS]
    if counts[top].sum() < 0.9 * counts.sum():
        return None
    common = np.sort(common[top])
    level = np.searchsorted(common, depth).clip(max=common.size - 1)
    on_level = common[level] == depth
    seen = np.zeros((np.ptp(month) + 1, common.size), bool)
    seen[month[on_level] - month.min(), level[on_level]] = True
    regular = seen.sum(axis=0) >= 0.4 * seen.any(axis=1).sum()
    return common[regular] if (on_level & regular[level]).mean() >= 0.85 else None


def standard_levels(deepest: float) -> Floats:
    """The standard levels that a record to this depth can reach; closer ones in shallow water."""
    levels = SHALLOW_LEVELS if deepest < SHALLOW_LEVELS[-1] else STANDARD_LEVELS
    return levels[levels <= 1.05 * deepest]
