"""Ridge regressions on the filters' errors, for what one series and one filter cannot know.

They learn how persistence changes with the season, how anomalies move up and down the column,
and how one mode leads another. Each is heavily shrunk, and fades with the lead.
"""

import numpy as np

from sonocline.conventions import Floats, Integers, Mask
from sonocline.models.pooling import dot_products, nearness, pooled

CORRECTED_LEADS = 12
# A correction is a sum of three decays with the lead, so that the leads share their evidence.
_DECAYS = np.exp(-np.arange(CORRECTED_LEADS)[:, None] / [0.7, 2, 4])
LEAD_SHAPES = np.linalg.qr(_DECAYS).Q.astype(np.float32)
# Each penalty is worth this many months of evidence that there is nothing to correct.
LOCAL_PENALTY = 80
MODAL_PENALTY = 100
NEIGHBOURING_LEVELS = 4.0
LEVELS_POOLED = 3.0


def local_predictors(averages: Floats, known: Mask, months: Integers) -> Floats:
    """Each level's own predictors, on `(station, depth, predictor, time)`.

    Two are its recent anomaly times waves of the calendar. Two are how much the latest
    anomaly above it, and below it, exceeds its own.
    """
    latest, near = averages[:, 0], nearness(known.shape[1], NEIGHBOURING_LEVELS)
    recent = 0.7 * (averages[:, 1] + averages[:, 2])
    contrasts = [pooled(latest, known, side(near)) - latest for side in (np.tril, np.triu)]
    return np.stack([*_by_season(recent, months), *contrasts], 2)


def modal_predictors(averages: Floats, months: Integers) -> Floats:
    """The modes' amplitudes, plain and by season, on `(station, predictor, time)`."""
    return np.concatenate([averages[:, 0], *_by_season(averages[:, 1], months)], 1)


def fit_local(predictors: Floats, errors: Floats, known: Mask) -> Floats:
    """Regress errors on `(station, depth, shape, time)`, pooling neighbouring levels."""
    near = nearness(known.shape[1], LEVELS_POOLED)
    gram = pooled(dot_products(predictors, predictors), known, near)
    return pooled(dot_products(errors, predictors), known, near) @ _inverse(gram, LOCAL_PENALTY)


def fit_modal(predictors: Floats, errors: Floats) -> Floats:
    """As `fit_local`, for predictors that the whole column shares."""
    projection = predictors.mT @ _inverse(predictors @ predictors.mT, MODAL_PENALTY)
    stations, levels, shapes, months = errors.shape
    weights = errors.reshape(stations, levels * shapes, months) @ projection
    return weights.reshape(stations, levels, shapes, -1)


def predict(local_weights: Floats, local: Floats, modal_weights: Floats, modal: Floats) -> Floats:
    """The sum of both regressions, on `(station, depth, shape, time)`."""
    correction = local_weights @ local
    shared = modal_weights.reshape(len(modal), -1, modal.shape[1]) @ modal
    return correction + shared.reshape(correction.shape)


def _inverse(gram: Floats, penalty: float) -> Floats:
    return np.linalg.inv(gram + penalty * np.eye(gram.shape[-1], dtype=np.float32))


def _by_season(series: Floats, months: Integers) -> list[Floats]:
    phase = (months * np.pi / 6).astype(np.float32)
    return [series * np.cos(phase), series * np.sin(phase)]
