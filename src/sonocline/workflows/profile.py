"""`profile`: the sound speed at a place and date, to full depth, and what its error costs."""

from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.acoustics.column import DRAWS, as_water, check_position, label, parse_date
from sonocline.acoustics.features import SONAR_FREQUENCIES, acoustic_features, describe_features
from sonocline.acoustics.prediction import Predictor
from sonocline.acoustics.profiles import from_atlas, from_cast
from sonocline.acoustics.stencil import REACH
from sonocline.acoustics.survey import depth_error, describe_swaths
from sonocline.acoustics.track import Track, section, spot
from sonocline.atlas.climatology import SOURCE, covered
from sonocline.atlas.floor import distance_to_land, sea_floor
from sonocline.conventions import month_label, month_start, place_label
from sonocline.errors import InputError, choose
from sonocline.io.reader import read
from sonocline.limits import require_memory
from sonocline.models.base import Model
from sonocline.models.checks import require_level, require_whole
from sonocline.models.fitted import FittedModel
from sonocline.models.history import provenance
from sonocline.workflows.casts import cast_distance, cast_for, separation
from sonocline.workflows.forecast import fitted_model
from sonocline.workflows.profile_summary import summarise

# The draws that the band, the features and the depth error rest on; a section takes half as many.
# A cast's update estimates a covariance from them, and takes twice as many.
ENSEMBLE = 1000
MOST_DRAWS = 10_000
# The atlas alone is refused in water shallower than this (m) or nearer than this to land (km).
SHELF, COAST = 200.0, 100.0
# A cast this near, in km, has shown how deep the water is at least.
SAME_SPOT = 2.0


def profile(
    data: Any = None,
    *,
    lat: float | None = None,
    lon: float | None = None,
    date: object = None,
    cast: Any = None,
    bottom: float | None = None,
    to: tuple[float, float] | None = None,
    atlas: bool = False,
    band: str = "cast",
    level: float = 0.9,
    draws: int = 1000,
    frequency: float | None = None,
    draft: float = 0.0,
    model: str | PathLike[str] | Model | FittedModel = "auto",
    settings: dict[str, Any] | None = None,
    seed: int = 0,
    **reading: Any,
) -> xr.Dataset:
    """The sound speed from the surface to the floor, for a place and a date.

    Args:
        data: A monthly history, or what `read` takes. Without it the profile is the cast's or
            the atlas', and has no band.
        lat: Degrees north. By default the cast's, or that of a record of one place.
        lon: Degrees east, likewise.
        date: Year first, in UTC. By default the cast's.
        cast: A fresh cast, as a file or an array; or a number, the speed at the surface.
        bottom: The depth of the floor in metres. By default ETOPO's.
        to: The `(lat, lon)` of the far end of a section.
        atlas: Use the atlas alone even on a shelf or near land, where it is often far off.
        band: "cast" for the band of one cast, or "mean" for that of the month's mean.
        level: The share of outcomes that the band holds.
        draws: How many possible profiles to keep in the result.
        frequency: Hz, for absorption. By default the usual sonar bands.
        draft: The depth of the sounder's transducer in metres.
        model: As for `forecast`. One that is already fitted must treat each column on its own.
        settings: The model's own settings.
        seed: Fixes the draws.
        **reading: Options of `read`.

    Returns:
        On `depth`: `sound_speed` with `_lower`, `_upper`, `_draws` and `_climatology`;
        `temperature`, `salinity` and `extended`. Beside them `bottom`, and all that
        `acoustic_features` and `depth_error` return. A section has `station` after `depth`, a
        `range` in km and a `floor`; its features are on `station`, its depth error at its start.
    """
    require_level(level)
    require_whole(draws, "the number of draws", 0, MOST_DRAWS)
    require_whole(seed, "the seed", 0, 2**31 - 1)
    one_cast = choose({"cast": True, "mean": False}, band, "band")
    if atlas and data is not None:
        raise InputError("both data and --atlas were given: leave one out")
    time = None if date is None else parse_date(date)
    if cast is not None:
        cast = cast_for(cast, lat=lat, lon=lon, time=time, reading=reading if data is None else {})
        lat, lon, time = _defaults(cast, lat, lon, time)
    if data is not None and (lat is None or lon is None):
        data = _record(data, reading)
        lat, lon, _ = _defaults(data, lat, lon, time)
    if lat is None or lon is None or time is None:
        missing = "--date" if time is None else "--lat and --lon"
        raise InputError(f"the profile needs {missing}, or a cast that has its own")
    if cast is not None:
        cast, time = _stamped(cast, lat, lon, time)
    track = _track(lat, lon, bottom, to, cast)

    if data is not None:
        data = _record(data, reading | {"lat": track.lat, "lon": track.lon, "around": True})
        ensemble = max(draws, ENSEMBLE * (1 if cast is None else 2) // (1 if to is None else 2))
        # Each station may draw on four columns, each of them up to twelve months ahead.
        size = 4 * 12 * 4 * ensemble * len(track.lat) * data.sizes["depth"]
        require_memory(size, what="the profile", mend="ask for fewer draws")
        fitter = partial(fitted_model, model=model, seed=seed, **(settings or {}))
        reach = max(REACH, reading.get("radius", 0))
        predictor = Predictor(
            data, track, fitter, reach=reach, draws=ensemble, seed=seed, for_cast=cast is not None
        )
        profiles = predictor.profiles(time, cast=cast, one_cast=one_cast)
        attrs = (
            provenance(data) | _standing(predictor, time) | {"band": band.lower(), "level": level}
        )
    elif cast is not None:
        profiles, attrs = from_cast(track, time, cast), provenance(cast) | {"basis": "cast"}
    else:
        if not atlas:
            _require_open_ocean(track)
        profiles, attrs = from_atlas(track, time), {"basis": "atlas", "source": SOURCE}

    if np.isfinite(profiles.held_below):
        attrs["held_below"] = profiles.held_below
    attrs["bottom_source"] = track.source
    if cast is not None:
        attrs |= separation(cast, lat=lat, lon=lon, time=time)
    plan = profiles.dataset(track, time, level).assign_attrs(
        attrs, kind="profile", table="sound_speed"
    )
    if "simulated" in attrs:  # so that it survives `plan.sound_speed`
        plan.sound_speed.attrs["simulated"] = attrs["simulated"]
    return _assessed(plan, frequency, draft, draws)


def _assessed(plan: xr.Dataset, frequency: float | None, draft: float, draws: int) -> xr.Dataset:
    """Add the features, the depth error and the summary, and keep only `draws` draws."""
    columns = plan.drop_dims("floor_range", errors="ignore")
    hertz = SONAR_FREQUENCIES if frequency is None else frequency
    features = acoustic_features(columns, frequency=hertz)
    start, its_features = (x.isel(station=0, missing_dims="ignore") for x in (columns, features))
    lines, found = describe_features(its_features), [features]
    if DRAWS in plan:
        survey = depth_error(start, draft=draft)
        lines, found = describe_swaths(survey) + lines, [features, survey.drop_vars("bottom")]
        plan = plan.isel(draw=slice(draws)) if draws else plan.drop_dims("draw")
    for part in found:
        plan = plan.assign(part.reset_coords(drop=True).data_vars)
    return plan.assign_attrs(summary=summarise(plan, lines))


def _record(data: Any, reading: dict[str, Any]) -> xr.Dataset:
    record = as_water(
        data if isinstance(data, xr.Dataset | xr.DataArray) else read(data, **reading)
    )
    # Either would pass for observed months, and get too narrow a band.
    made = (
        record.attrs.get("kind") == "forecast" or record.attrs.get("title") == "sonocline forecast"
    )
    if made or "climatology" in record.attrs:
        raise InputError(
            f"{label(record)} is a forecast or a climatology, not a record: give the observed "
            "months, with --model FILE to use a saved model on them"
        )
    return record


def _defaults(
    water: xr.Dataset, lat: float | None, lon: float | None, time: pd.Timestamp | None
) -> tuple[Any, Any, Any]:
    """Each of these if it was given, else `water`'s own if it has just one."""

    def own(name: str) -> Any:
        single = name in water.coords and water[name].size == 1 and water[name].notnull().all()
        return water[name].values.flat[0] if single else None

    if time is None and own("time") is not None:
        time = pd.Timestamp(own("time"))
    return own("lat") if lat is None else lat, own("lon") if lon is None else lon, time


def _stamped(
    cast: xr.Dataset, lat: float, lon: float, time: pd.Timestamp
) -> tuple[xr.Dataset, pd.Timestamp]:
    """The cast, taken here and now unless it says otherwise; and the profile's time."""
    its_lat, its_lon, its_time = _defaults(cast, None, None, None)
    if its_time is not None and its_time.normalize() == time:  # a bare date means that whole day
        time = its_time
    if its_lat is None or its_lon is None:
        cast = cast.assign_coords(lat=lat, lon=lon)
    return cast.assign_coords(time=its_time or time), time


def _track(lat: float, lon: float, bottom: float | None, to: Any, cast: xr.Dataset | None) -> Track:
    check_position(lat=lat, lon=lon)
    if to is None:
        here = cast is not None and cast_distance(cast, lat=lat, lon=lon) < SAME_SPOT
        sounded = float(cast.depth[-1]) if cast is not None and here else 0
        return spot(lat=lat, lon=lon, bottom=bottom, sounded=sounded)
    if bottom is not None:
        raise InputError("a section takes its floor from ETOPO: leave out --bottom, or --to")
    return section(lat=lat, lon=lon, to=to)


def _require_open_ocean(track: Track) -> None:
    lat, lon = (xr.DataArray(values, dims="station") for values in (track.lat, track.lon))
    reasons = {
        "is in a sea that the atlas leaves out": ~covered(lat=lat, lon=lon),
        "is on a shelf": sea_floor(lat=lat, lon=lon) < SHELF,
        f"is within {COAST:g} km of land": distance_to_land(lat=lat, lon=lon) < COAST,
    }
    for reason, refused in reasons.items():
        if refused.any():
            place = place_label(lat=track.lat[refused][0], lon=track.lon[refused][0])
            raise InputError(
                f"{place} {reason}, where the atlas can be over 10 m/s off: "
                "give data, or a cast with --cast, or insist with --atlas"
            )


def _standing(predictor: Predictor, time: pd.Timestamp) -> dict[str, Any]:
    """How the date stands to the record."""
    outlook = predictor.outlook
    attrs = {
        "basis": outlook.basis(time),
        "other_month": outlook.other_basis(time),
        "last_observed": month_label(month_start(outlook.last_observed)),
        "lead": outlook.lead(time),
        "data_distance_km": round(predictor.stencil.farthest, 1),
        "data_depth": predictor.data_depth(),
    }
    if outlook.lead(time) > 0:
        model = outlook.model
        attrs |= {"model": model.dataset.attrs["model"], "validated_leads": model.validated_leads}
    return attrs
