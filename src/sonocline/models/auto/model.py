"""`auto`: the steps of the forecast, in order. docs/auto.md gives the reasons for each."""

import numpy as np
import xarray as xr
from numpy.lib.stride_tricks import sliding_window_view

from sonocline.conventions import Floats, Integers, Mask
from sonocline.models.auto import corrections
from sonocline.models.auto.averages import fill_gaps, running_averages
from sonocline.models.auto.corrections import CORRECTED_LEADS, LEAD_SHAPES
from sonocline.models.auto.cycle import fit_cycle
from sonocline.models.auto.filters import bank, fit_filters
from sonocline.models.auto.modes import fit_modes
from sonocline.models.base import RollingModel
from sonocline.models.seasonal import calendar_months, target_months

# A level observed less often than this has no trustworthy scale, and informs no other level.
FEWEST_OBSERVATIONS = 18
LEVELS_POOLED = 6.0
MODES_POOLED = 1.0
# An anomaly informs other levels only up to this many times its scale: beyond lie false values.
LARGEST_SHARED = 6

# Arrays here run (station, depth, time): every matrix product then stays within one column, whose
# result is the same to the last bit in any batch. The state is saved with the axes reversed.
_STATE = {
    "cycle": ("depth", "month"),
    "scale": ("depth",),
    "known": ("depth",),
    "to_modes": ("mode", "depth"),
    "from_modes": ("depth", "mode"),
    "level_filter": ("depth", "lead", "average"),
    "rest_filter": ("depth", "lead", "average"),
    "mode_filter": ("mode", "lead", "average"),
    "local": ("depth", "shape", "local_predictor"),
    "modal": ("depth", "shape", "modal_predictor"),
}
State = dict[str, np.ndarray]


class Auto(RollingModel):
    """A shrunk seasonal cycle, plus an anomaly forecast by a Bayesian average of linear filters.

    The anomaly is forecast twice, level by level and as vertical modes plus a rest. The mean of
    the two is corrected for the season and for the other levels.
    """

    columnwise = True

    def fit(self, history: xr.DataArray, leads: int, seed: int) -> xr.Dataset:
        """Fit each column on its own."""
        state = _fit(history.values.T.copy(), calendar_months(history), leads)
        dims = {name: ("station", *inner)[::-1] for name, inner in _STATE.items()}
        return xr.Dataset({name: (dims[name], values.T) for name, values in state.items()})

    def hindcast(
        self, state: xr.Dataset, history: xr.DataArray, origins: Integers, leads: int
    ) -> Floats:
        """Run the filters through the history, and forecast from each origin."""
        fitted = {name: state.variables[name].values.T.copy() for name in _STATE}
        months = calendar_months(history)
        anomaly, gaps = _standardised(
            history.values.T.copy() - fitted["cycle"][..., months], fitted["scale"]
        )
        anomaly = fill_gaps(anomaly, gaps, fitted["level_filter"][:, :, 0])
        averages = running_averages(anomaly).take(origins - 1, -1)
        forecast = _filtered(
            fitted, averages, np.eye(fitted["level_filter"].shape[2], dtype=np.float32)[:leads]
        )
        local, modal = _predictors(fitted, averages, months[origins - 1])
        correction = fitted["local"] @ local + fitted["modal"] @ modal[:, None]
        forecast[:, :, :CORRECTED_LEADS] += LEAD_SHAPES[:leads] @ correction
        forecast *= fitted["scale"][..., None, None]
        return fitted["cycle"].T.copy()[target_months(history, origins, leads)] + forecast.T


def _fit(values: Floats, months: Integers, leads: int) -> State:
    leads = max(leads, CORRECTED_LEADS)
    observed = ~np.isnan(values)
    cycle, scale = fit_cycle(values, months)
    known = (observed.sum(-1) >= FEWEST_OBSERVATIONS) & (scale > 0)
    anomaly, gaps = _standardised(values - cycle[..., months], scale)

    # Filling the gaps needs a filter, and choosing one needs filled gaps: start from the prior.
    prior = np.broadcast_to(bank(1).mean(0), (*scale.shape, bank(1).shape[-1]))
    anomaly = fill_gaps(anomaly, gaps, prior)
    averages = running_averages(anomaly)
    level_filter = fit_filters(anomaly, averages, observed & known[..., None], leads, LEVELS_POOLED)
    if gaps.any():
        anomaly = fill_gaps(anomaly, gaps, level_filter[:, :, 0])
        averages = running_averages(anomaly)

    to_modes, from_modes = fit_modes(anomaly, scale * known)
    amplitudes, mode_averages = to_modes @ anomaly, to_modes[:, None] @ averages
    rest, rest_averages = (
        anomaly - from_modes @ amplitudes,
        averages - from_modes[:, None] @ mode_averages,
    )
    sampled = np.broadcast_to(
        2 * observed.sum(1, keepdims=True) > known.sum(1)[:, None, None], amplitudes.shape
    )
    state = {
        "cycle": cycle,
        "scale": scale,
        "known": known.astype(np.int8),
        "to_modes": to_modes,
        "from_modes": from_modes,
        "level_filter": level_filter,
        "rest_filter": fit_filters(
            rest, rest_averages, observed & known[..., None], leads, LEVELS_POOLED
        ),
        "mode_filter": fit_filters(amplitudes, mode_averages, sampled, leads, MODES_POOLED),
    }
    origins = max(len(months) - CORRECTED_LEADS, 0)
    averages = averages[..., :origins]
    outcomes = sliding_window_view(anomaly, origins, -1)[:, :, 1:]
    shapes = np.eye(leads, CORRECTED_LEADS, dtype=np.float32) @ LEAD_SHAPES
    errors = LEAD_SHAPES.T @ outcomes - _filtered(state, averages, shapes.T)
    local, modal = _predictors(state, averages, months[:origins])
    state["local"] = corrections.fit_local(local, errors, known)
    state["modal"] = corrections.fit_modal(modal, errors)
    return state


def _standardised(anomaly: Floats, scale: Floats) -> tuple[Floats, Mask]:
    """The anomaly in units of its scale and zero where it is missing, and the gaps at wet cells."""
    missing = np.isnan(anomaly)
    anomaly /= np.where(scale > 0, scale, np.inf)[..., None]
    anomaly[missing] = 0
    return anomaly, missing & (scale > 0)[..., None]


def _filtered(state: State, averages: Floats, mix: Floats) -> Floats:
    """The mean of both forecasts, on `(station, depth, row, origin)`; `mix` is on `(row, lead)`."""
    level, rest, mode = (mix / 2 @ state[f"{part}_filter"] for part in ("level", "rest", "mode"))
    mode_averages = state["to_modes"][:, None] @ averages.clip(-LARGEST_SHARED, LARGEST_SHARED)
    rest_averages = averages - state["from_modes"][:, None] @ mode_averages
    forecast = level @ averages.swapaxes(1, 2) + rest @ rest_averages.swapaxes(1, 2)
    modes = mode @ mode_averages.swapaxes(1, 2)
    return forecast + (state["from_modes"] @ modes.reshape(*modes.shape[:2], -1)).reshape(
        forecast.shape
    )


def _predictors(state: State, averages: Floats, months: Integers) -> tuple[Floats, Floats]:
    averages = averages.clip(-LARGEST_SHARED, LARGEST_SHARED)
    return (
        corrections.local_predictors(averages, state["known"] > 0, months),
        corrections.modal_predictors(state["to_modes"][:, None] @ averages, months),
    )
