"""Choose SVR's parameters for an axis, and rate each interpolator, by leaving data out."""

import itertools
from collections.abc import Mapping

import numpy as np

from sonocline.conventions import Floats
from sonocline.stratification.axes import Axis
from sonocline.stratification.interpolators import Interpolator, SupportVectors
from sonocline.stratification.stretches import Stretch, stretches

# C and ε are multiples of the spread of the sampled lines; σ is in steps of the coarse grid.
# The first of each is used where lines are too short to leave anything out.
CANDIDATES = {
    "C": (1000.0, 100.0, 10000.0),
    "epsilon": (0.001, 0.01),
    "sigma": (1.5, 1.0, 2.0, 3.0, 4.0, 6.0),
}
FOLDS = 4
MISFIT_WEIGHT = 3
FEWEST_POINTS, MOST_POINTS = 4, 60
PICKS, LINES_A_PICK = 8, 8


def trial_stretches(lines: Floats, axis: Axis) -> list[Stretch]:
    """A few stretches of `lines`, each as likely to be picked as it has points."""
    found = [s for s in stretches(lines, axis) if len(s.points) >= FEWEST_POINTS]
    if not found:
        return []
    total = np.cumsum([len(s.lines) * len(s.points) for s in found])
    picks = np.searchsorted(total, (np.arange(PICKS) + 0.5) / PICKS * total[-1])
    trials = []
    for pick, times in zip(*np.unique(picks, return_counts=True), strict=True):
        members, points, positions = found[pick]
        spread = np.linspace(0, len(members) - 1, min(len(members), times * LINES_A_PICK))
        members = members[spread.round().astype(int)]
        trials.append(Stretch(members, points[:MOST_POINTS], positions[:MOST_POINTS]))
    return trials


def left_out_error(interpolate: Interpolator, lines: Floats, trials: list[Stretch]) -> float:
    """The RMSE at inner points, every fourth being left out in turn. NaN without trials."""
    misses = [_misses(interpolate, t.positions, _values(lines, t)).ravel() for t in trials]
    return float(np.sqrt(np.mean(np.concatenate(misses) ** 2))) if trials else np.nan


def tuned(lines: Floats, trials: list[Stretch], given: Mapping[str, float]) -> SupportVectors:
    """The candidate with the least left-out error, among those that have the `given` values.

    A candidate that smooths can win that contest and yet miss the data themselves, which is not
    what refinement is for. So its misfit when nothing is left out counts too, and heavily.
    """
    variances = [_values(lines, trial).var(axis=1) for trial in trials]
    spread = float(np.sqrt(np.concatenate(variances or [[0]]).mean())) or 1.0
    scale = {"C": spread, "epsilon": spread, "sigma": 1.0}
    options = {
        name: [given[name]] if name in given else [scale[name] * value for value in values]
        for name, values in CANDIDATES.items()
    }
    pairs = np.array(list(itertools.product(options["C"], options["epsilon"])))
    errors = np.zeros((len(options["sigma"]), len(pairs)))
    for trial, (row, sigma) in itertools.product(trials, enumerate(options["sigma"])):
        C, epsilon = pairs.repeat(len(trial.lines), axis=0).T
        values = np.tile(_values(lines, trial), (len(pairs), 1))
        svr, positions = SupportVectors(C, epsilon, sigma), trial.positions
        misfit = MISFIT_WEIGHT * (svr(positions, values, positions, 0) - values)
        misses = np.hstack([_misses(svr, positions, values), misfit])
        errors[row] += (misses**2).reshape(len(pairs), -1).sum(axis=1)
    row, best = divmod(int(errors.argmin()), len(pairs))
    return SupportVectors(float(pairs[best, 0]), float(pairs[best, 1]), options["sigma"][row])


def _values(lines: Floats, trial: Stretch) -> Floats:
    return lines[np.ix_(trial.lines, trial.points)].astype(np.float64)


def _misses(interpolate: Interpolator, positions: Floats, values: Floats) -> Floats:
    index, misses = np.arange(len(positions)), np.empty_like(values)
    for first in range(1, min(FOLDS + 1, len(index) - 1)):
        out = index[first:-1:FOLDS]
        kept = np.delete(index, out)
        found = interpolate(positions[kept], values[:, kept], positions[out], 0)
        misses[:, out] = found - values[:, out]
    return misses[:, 1:-1]
