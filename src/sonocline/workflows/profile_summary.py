"""A profile in a few lines of text."""

import numpy as np
import pandas as pd
import xarray as xr

from sonocline.atlas.climatology import covered, nominal_caveat
from sonocline.conventions import place_label
from sonocline.verify.summary import SIMULATED

# A cast that stands alone, and weighs less than this, is called stale.
STALE = 0.5


def summarise(plan: xr.Dataset, assessment: list[str]) -> str:
    """What the profile is and where each part of it came from, and then the `assessment`."""
    start = plan.isel(station=0, missing_dims="ignore")
    place = place_label(lat=float(start.lat), lon=float(start.lon))
    where = f"at {place}"
    if "station" in plan.dims:
        end = place_label(lat=float(plan.lat[-1]), lon=float(plan.lon[-1]))
        where = f"along {float(plan.range[-1]):.0f} km from {place} to {end}"
    lines = [
        f"Sound speed {where} on {pd.Timestamp(plan.time.values[()]):%Y-%m-%d}: {_basis(plan)}.",
        *_cast(plan),
        *_seabed(plan),
        _speeds(start),
        *_extension(start),
        _band(start),
        *assessment,
    ]
    if plan.attrs.get("data_distance_km", 0) >= 10:
        lines.insert(1, f"The data are from up to {plan.data_distance_km:.0f} km away.")
    return "\n".join([*lines, SIMULATED] if "simulated" in plan.attrs else lines)


def _basis(plan: xr.Dataset) -> str:
    if plan.basis == "atlas":
        return f"the bundled atlas (Levitus climatology{_caveat(plan)}), not a forecast"
    if plan.basis == "cast":
        return "the cast, extended"
    last = f"the last observed month is {plan.last_observed}"
    if plan.basis == "record" and plan.other_month != "record":
        return f"the record, interpolated towards the adjoining month's {plan.other_month}; {last}"
    if plan.basis == "record":
        return f"the record itself, not a forecast; {last}"
    if plan.basis == "forecast":
        return f"forecast by {plan.model} at lead {plan.lead}; {last}"
    if plan.lead <= 0:
        return f"the record's climatology, as it has no data for that month; {last}"
    return (
        f"the record's climatology with a wider band, as lead {plan.lead} is beyond the "
        f"{plan.validated_leads} months that were validated; {last}"
    )


def _caveat(plan: xr.Dataset) -> str:
    foreign = not covered(lat=plan.lat, lon=plan.lon).all()
    nominal = nominal_caveat(lat=plan.lat.values, lon=plan.lon.values)
    return nominal or ", which has no water here but that of the nearest sea" * foreign


def _cast(plan: xr.Dataset) -> list[str]:
    if "cast" not in plan.attrs:
        return []
    cast = (
        f"{plan.cast}, measured to {plan.cast_depth:.2f} m, is {plan.cast_age_days:.1f} days and "
        f"{plan.cast_distance_km:.0f} km away"
    )
    if plan.basis != "cast":
        return [f"Updated from a cast: {cast}, and weighs {plan.cast_weight:.0%}."]
    stale = ": it is kept as it is, but may no longer hold" * (plan.cast_weight < STALE)
    return [f"The cast, {cast}{stale}."]


def _seabed(plan: xr.Dataset) -> list[str]:
    if "floor" not in plan:
        lines = [f"The floor is at {float(plan.bottom):.0f} m ({plan.bottom_source})."]
        deepest = plan.attrs.get("data_depth", 0)
        if plan.bottom_source == "ETOPO" and deepest > 1.05 * plan.bottom:
            lines.append(f"The data go on to {deepest:.0f} m: give --bottom if the water does too.")
        return lines
    floor = plan.floor.values
    return [
        f"The seabed is assumed to be ETOPO's: {floor[0]:.0f} m deep at the start, {floor[-1]:.0f} "
        f"at the end, and {floor.min():.0f} to {floor.max():.0f} on the way. What follows is for "
        "the start."
    ]


def _speeds(start: xr.Dataset) -> str:
    speed, bottom = start.sound_speed.values, float(start.bottom)
    depth = start.depth.values
    floor = np.interp(bottom, depth, speed)
    return f"It is {speed[0]:.1f} m/s at the surface and {floor:.1f} at the floor."


def _extension(start: xr.Dataset) -> list[str]:
    wet = start.depth.values <= float(start.bottom)
    depth, extended = start.depth.values[wet], start.extended.values[wet]
    if not extended.any():
        return []
    known, lines = depth[~extended], []
    if not len(known):
        return ["All of it lies above the data, and is extended through the atlas."]
    if extended[0]:
        lines.append(f"Above {known[0]:.4g} m it is extended to the surface.")
    if extended[-1]:
        how = f"by blending into the atlas{_caveat(start)}"
        held = start.attrs.get("held_below", np.inf)
        if held <= known[-1]:
            how = "by holding the last temperature and salinity, as the atlas is other water"
        elif held < depth[-1]:
            how += f", and held under {held:.0f} m, the sill of a closed basin in ETOPO"
        lines.append(f"Below {known[-1]:.4g} m it is extended {how}.")
    return [" ".join(lines)] if lines else []


def _band(start: xr.Dataset) -> str:
    if "sound_speed_upper" not in start:
        return "Its error is not known, so there is no band and no S-44 figure: those need data."
    half = (start.sound_speed_upper - start.sound_speed).values
    half = half[start.depth.values <= float(start.bottom)]
    which = "one cast (wider than a monthly mean's)" if start.band == "cast" else "the monthly mean"
    return (
        f"The {100 * start.level:g}% band is for {which}: ±{half[0]:.1f} m/s at the surface, and "
        f"at most ±{half.max():.1f}, at {start.depth.values[half.argmax()]:.0f} m."
    )
