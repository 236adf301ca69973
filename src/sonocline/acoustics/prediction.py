"""Profiles and their errors from a monthly record, with or without a fresh cast."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.acoustics.column import interpolate, label, salinity_of, true_depths
from sonocline.acoustics.extension import Filled, fill, levels_for, month_of_year
from sonocline.acoustics.outlook import Outlook
from sonocline.acoustics.profiles import Profiles
from sonocline.acoustics.stencil import stencil
from sonocline.acoustics.thinning import thin
from sonocline.acoustics.track import Track
from sonocline.acoustics.uncertainty import (
    extension_errors,
    sample,
    scatter_modes,
    with_past_layers,
    with_slab,
)
from sonocline.acoustics.update import Sighting, lasting, update
from sonocline.conventions import Floats, distance_km, place_label
from sonocline.errors import InputError
from sonocline.io.computing import compute, is_lazy
from sonocline.models.draws import BROAD_SEASON, NARROW_SEASON
from sonocline.models.fitted import FittedModel
from sonocline.models.history import as_history, provenance
from sonocline.models.seasonal import calendar_months, monthly_means

# Where months are made of a few casts, forecast errors already hold most of one cast's scatter.
# This is the share of it that they lack.
SCATTER_WITHIN_CRUISE = 0.45
MOST_CAST_ROWS = 300
# With fewer past months to take mixed layers from, the chance of a duct would be too sure.
FEWEST_PRECEDENTS = 5


class Predictor:
    """The columns of `record` that lie about `track`, which are all that is read or fitted.

    Args:
        record: A monthly history with `sound_speed`.
        track: Where profiles are wanted.
        fitter: Returns the fitted model for a history.
        reach: How many km a column that is not on a grid may be from a station.
        draws: How many draws of the error to make.
        seed: Fixes the draws.
        for_cast: Whether a cast will update the profiles, which needs the surest covariance.
    """

    def __init__(
        self,
        record: xr.Dataset,
        track: Track,
        fitter: Callable[[xr.DataArray], FittedModel],
        *,
        reach: float,
        draws: int,
        seed: int,
        for_cast: bool,
    ) -> None:
        history = as_history(record[[n for n in ("sound_speed", "salinity") if n in record]])
        self.stencil = stencil(history, lat=track.lat, lon=track.lon, reach=reach)
        history = history.isel(self.stencil.columns)
        if history.sizes.get("column") == 1:  # a point, as for a model that was fitted on it
            history = history.squeeze("column")
        self._history = compute(history, "Reading") if is_lazy(history) else history
        window = BROAD_SEASON if for_cast else NARROW_SEASON
        self.outlook = Outlook(self._history.sound_speed, fitter, draws, seed, window)
        self._track, self._seed = track, seed
        self._known = true_depths(self._history).depth.values.astype(float)
        self._depth = levels_for(self._known, max(track.deepest, self._known[-1]))

    def profiles(
        self, time: pd.Timestamp, *, cast: xr.Dataset | None = None, one_cast: bool = True
    ) -> Profiles:
        """The profiles at `time`, with the errors of one cast or else of the month's mean."""
        random = np.random.default_rng(self._seed)
        smooth, errors, scatter = self._smooth(time, random)
        modes = [scatter * scatter_modes(smooth.depth, speed) for speed in smooth.speed]
        if cast is None:
            fast = np.stack([sample(station, len(errors), random) for station in modes], axis=1)
            return replace(smooth, errors=errors + one_cast * fast)

        cast = cast.isel(depth=thin(cast.depth.values, cast.sound_speed.values, MOST_CAST_ROWS))
        depth = np.union1d(smooth.depth, cast.depth.values.clip(max=smooth.depth[-1]))
        prior, errors = smooth.at(depth), interpolate(smooth.depth, errors, depth)
        then = pd.Timestamp(cast.time.values[()])
        km = distance_km(
            lat=self._track.lat, lon=self._track.lon, to_lat=float(cast.lat), to_lon=float(cast.lon)
        )
        expected = prior if then == time else self._smooth(then, random)[0].at(depth)
        sighting = _sighting(cast, depth, smooth.depth, expected.speed[km.argmin()])
        for station, far in enumerate(km):
            fine = interpolate(smooth.depth, modes[station], depth)
            lasts = lasting(days=abs(time - then) / pd.Timedelta(days=1), km=far)
            change, errors[:, station] = update(
                depth,
                errors[:, station],
                fine,
                sighting,
                lasts=lasts,
                one_cast=one_cast,
                random=random,
            )
            prior.speed[station] += change
            prior.undrawn[station] *= 1 - lasts[0] ** 2
            prior.extended[station, sighting.rows[0] : sighting.rows[-1] + 1] &= lasts[0] < 0.5
        return replace(prior, errors=errors)

    def data_depth(self) -> float:
        """How deep the record goes in any month, in the columns about the first station."""
        seen = self._history.sound_speed.max("time").values.reshape(len(self._known), -1)
        return float(self._known[np.isfinite(self.stencil.blend(seen)[0])][-1])

    def _smooth(
        self, time: pd.Timestamp, random: np.random.Generator
    ) -> tuple[Profiles, Floats, float]:
        """The full-depth monthly profiles, their errors, and the share of scatter they lack."""
        estimate, track, blend = self.outlook.at(time), self._track, self.stencil.blend
        speed = blend(estimate.mean)
        if (dry := np.isnan(speed).all(-1)).any():
            place = place_label(lat=track.lat[dry][0], lon=track.lon[dry][0])
            raise InputError(
                f"{label(self._history)} has only land or gaps at {place}: keep to its water"
            )
        # The climatology goes through the extension in the same pass, as further columns.
        speed = interpolate(
            self._known, np.r_[speed, blend(self.outlook.normal(time))], self._depth
        )
        filled, own = self._filled(speed, time), slice(len(track.lat))
        errors = filled.carry(self._known, blend(estimate.errors).astype(float), own)
        join = self._depth.searchsorted(filled.join[own])
        errors += extension_errors(self._depth, join, filled.share[own], len(errors), random)
        errors -= filled.speed[own]
        mean, normal = np.split(filled.speed.astype(float), 2)
        variance = (errors**2).mean(0)
        self._shape_mixed_layers(mean, errors, time)
        undrawn = np.maximum(variance - (errors**2).mean(0), 0)
        extended, held_below = np.isnan(speed[own]), filled.held_below[0]
        profiles = Profiles(
            self._depth, mean, filled.salinity[own], normal, extended, undrawn, held_below
        )
        casts = provenance(self._history).get("sampling") == "casts"
        lacking = SCATTER_WITHIN_CRUISE if casts and self.outlook.basis(time) != "record" else 1.0
        return profiles, errors, lacking

    def _shape_mixed_layers(self, mean: Floats, errors: Floats, time: pd.Timestamp) -> None:
        """Change `errors` in place. A draw takes the same past month at every station."""
        for station, column in enumerate(mean):
            errors[:, station] = with_slab(self._depth, column, errors[:, station])
        past, shares = self.outlook.precedents(time)
        if self.outlook.basis(time) == "record" or len(past) < FEWEST_PRECEDENTS:
            return
        past = interpolate(self._known, self.stencil.blend(past), self._depth)
        chosen = np.random.default_rng([self._seed, 2]).choice(len(past), len(errors), p=shares)
        for station, column in enumerate(mean):
            errors[:, station] = with_past_layers(
                self._depth, column, errors[:, station], past[:, station], chosen
            )

    def _filled(self, speed: Floats, time: pd.Timestamp) -> Filled:
        """Salinity is that of the season: its own departures are worth a tenth of a m/s."""
        salinity = salinity_of(self._history).broadcast_like(self._history.sound_speed)
        usual = monthly_means(salinity.values, calendar_months(salinity))[time.month - 1]
        usual = self.stencil.blend(usual.reshape(len(self._known), -1))
        usual = np.tile(interpolate(self._known, usual, self._depth), (2, 1))
        lat, lon, sill = np.tile([self._track.lat, self._track.lon, self._track.sill], 2)
        month = np.full(len(lat), month_of_year(time.to_datetime64()))
        return fill(self._depth, speed, usual, lat=lat, lon=lon, month=month, sill=sill)


def _sighting(cast: xr.Dataset, depth: Floats, coarse: Floats, expected: Floats) -> Sighting:
    measured = np.unique(cast.depth.values.clip(max=depth[-1]))
    rows = depth.searchsorted(measured)
    key = np.unique(np.abs(measured - coarse[:, None]).argmin(1))
    speed = np.interp(measured, cast.depth.values, cast.sound_speed.values)
    return Sighting(rows, key, speed - expected[rows])
