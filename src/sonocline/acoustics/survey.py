"""What a wrong profile costs a multibeam survey: depth error by beam, and the usable swath."""

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from sonocline.acoustics.column import DRAWS, bottom_of, interpolate, one_column
from sonocline.acoustics.extension import to_full_depth
from sonocline.acoustics.rays import position, travel_time
from sonocline.conventions import Floats
from sonocline.errors import InputError

# IHO S-44, edition 6: a sounding may be off by √(a² + (b × depth)²) metres, 95% of the time.
ORDERS = {
    "Exclusive": (0.15, 0.0075),
    "Special": (0.25, 0.0075),
    "1a/1b": (0.5, 0.013),
    "2": (1.0, 0.023),
}
CONFIDENCE = 0.95
ANGLES = np.arange(0.0, 76.0)


def depth_error(
    profile: xr.DataArray | xr.Dataset,
    *,
    bottom: float | None = None,
    truth: xr.DataArray | xr.Dataset | None = None,
    angles: ArrayLike = ANGLES,
    draft: float = 0.0,
) -> xr.Dataset:
    """The depth error of a sounder that is given `profile`, over a flat sea floor.

    Each beam is timed to the floor through the true water, and then placed by that time through
    `profile`. It has the same Snell constant in both, as with a flat array or a surface probe.

    Args:
        profile: What the sounder is given.
        bottom: The depth of the floor in metres. By default the profile's, or else ETOPO's.
        truth: The true profile. By default each of `profile`'s draws in turn.
        angles: Beam angles in degrees from the vertical.
        draft: The depth of the transducer in metres.

    Returns:
        On `angle`: `across_track`, and `depth_error`, the size in metres that 95% of the draws
        stay under, or with `truth` the error itself, positive where the sounding is too deep.
        It is NaN where the beam bends back before the floor. On `order`: S-44's `allowed_error`,
        and the `widest_angle` and `swath_width` that keep within it (NaN if not even nadir does).
    """
    column = one_column(profile)
    if truth is None and DRAWS not in column:
        raise InputError(
            "the profile has no draws of its error: make it with `profile` from data, "
            "or give the true profile as truth="
        )
    bottom = bottom_of(column, bottom)
    angle = _checked_angles(angles)
    if not 0 <= draft < bottom:
        raise InputError(f"a draft of {draft:g} m is not in the water: give 0 to {bottom:g} m")

    # The sounder's profile goes on below the floor, where a sounding that is too deep ends up.
    given = to_full_depth(column, 1.1 * bottom)
    depth, speed = _between(given, given.sound_speed.values, draft, 1.1 * bottom)
    snell = np.sin(np.radians(angle)) / speed[0]
    if truth is None:
        water, speeds = given, given[DRAWS].values
    else:
        water = to_full_depth(one_column(truth), bottom)
        speeds = water.sound_speed.values[None]
    time = travel_time(*_between(water, speeds, draft, bottom), snell)
    across, sounding = position(depth, speed, snell, time)

    error = sounding - bottom
    # A beam that is lost in a draw counts against the swath: NaN sorts above every error.
    rank = int(np.ceil(CONFIDENCE * len(error))) - 1
    error = error[0] if truth is not None else np.sort(np.abs(error), axis=0)[rank]
    across = np.sort(across, axis=0)[len(across) // 2]
    meaning = "depth error" if truth is not None else "depth error at 95% confidence"
    return _swaths(angle, error, across, bottom).assign(
        depth_error=("angle", error, {"long_name": meaning, "units": "m"})
    )


def describe_swaths(survey: xr.Dataset) -> list[str]:
    """The depth error and the S-44 swaths, as lines to print."""
    shown = survey.depth_error.sel(angle=[0, 30, 45, 60, 70])
    errors = ", ".join(
        f"{error:z.2f} m at {angle:g}°" if np.isfinite(error) else f"no echo at {angle:g}°"
        for angle, error in zip(shown.angle.values, shown.values, strict=True)
    )
    name = shown.long_name.capitalize()
    lines = [
        f"{name} in {float(survey.bottom):.0f} m of water: {errors}.",
        "Widest swath inside IHO S-44, were refraction the only error:",
    ]
    columns = (survey[name].values for name in ("allowed_error", "widest_angle", "swath_width"))
    for order, allowed, angle, width in zip(ORDERS, *columns, strict=True):
        swath = f"±{angle:g}°, {width:.0f} m wide" if np.isfinite(angle) else "none"
        if angle == survey.angle.values[-1]:
            swath += " (every beam traced)"
        lines.append(f"  Order {order} ({allowed:.2f} m): {swath}")
    return lines


def _checked_angles(angles: ArrayLike) -> Floats:
    angle = np.atleast_1d(np.asarray(angles, float))
    if angle.ndim != 1 or not angle.size or not (np.abs(angle) < 90).all():
        raise InputError("beam angles are degrees from the vertical: give a list, each under 90")
    return angle


def _between(water: xr.Dataset, speed: Floats, top: float, bottom: float) -> tuple[Floats, Floats]:
    depth = water.depth.values
    levels = np.array([top, *depth[(depth > top) & (depth < bottom)], bottom])
    return levels, interpolate(depth, speed.astype(float), levels)


def _swaths(angle: Floats, error: Floats, across: Floats, bottom: float) -> xr.Dataset:
    allowed = np.array([np.hypot(a, b * bottom) for a, b in ORDERS.values()])
    outwards = np.argsort(np.abs(angle), kind="stable")
    inside = np.logical_and.accumulate(np.abs(error[outwards]) <= allowed[:, None], axis=1).sum(1)
    widest, reach = (np.append(np.nan, np.abs(x[outwards]))[inside] for x in (angle, across))
    return xr.Dataset(
        {
            "across_track": ("angle", across, {"long_name": "distance from nadir", "units": "m"}),
            "allowed_error": ("order", allowed, {"long_name": "S-44 allowance", "units": "m"}),
            "widest_angle": ("order", widest, {"long_name": "widest beam", "units": "degree"}),
            "swath_width": ("order", 2 * reach, {"long_name": "widest swath", "units": "m"}),
            "bottom": ((), bottom, {"long_name": "depth of the sea floor", "units": "m"}),
        },
        coords={
            "angle": ("angle", angle, {"long_name": "beam angle", "units": "degree"}),
            "order": ("order", list(ORDERS), {"long_name": "IHO S-44 order"}),
        },
    )
