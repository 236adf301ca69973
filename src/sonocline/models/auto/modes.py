"""The few vertical patterns in which a water column moves as one."""

import numpy as np

from sonocline.conventions import Floats

MODES = 3
# Levels count by this power of their variability: at 1 the thermocline alone would set the modes.
EMPHASIS = 0.35
_ITERATIONS = 4


def fit_modes(anomaly: Floats, scale: Floats) -> tuple[Floats, Floats]:
    """The matrices that take a standardised column to its leading EOFs' amplitudes, and back.

    Args:
        anomaly: On `(station, depth, time)`, in units of `scale`.
        scale: On `(station, depth)`. Levels where it is zero are left out.
    """
    weight = scale[..., None] ** EMPHASIS
    weight /= np.linalg.norm(weight, axis=1, keepdims=True) + 1e-30
    weighted = weight * anomaly
    # Subspace iteration from cosines costs a tenth of a full decomposition, and unlike one it
    # does not jump where two modes hold equal variance.
    levels = anomaly.shape[1]
    phase = np.outer(np.arange(levels) + 0.5, np.arange(min(MODES, levels))) * np.pi / levels
    modes = np.cos(phase).astype(np.float32)
    for _ in range(_ITERATIONS):
        modes = np.linalg.qr(weighted @ (weighted.mT @ modes)).Q
    return (modes * weight).mT.copy(), modes / np.where(weight > 0, weight, np.inf)
