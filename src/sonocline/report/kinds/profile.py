"""The report of a profile or a section, and of one profile compared with another."""

from typing import Any

import numpy as np
import xarray as xr
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sonocline.acoustics.column import interpolate
from sonocline.report import lines, plates, sections, style
from sonocline.report.content import Plate, Report, Table, sift, summary_of

# Metres. In deeper water the upper ocean gets a figure of its own.
UPPER_OCEAN = 300.0
FEATURES = {
    "sonic_layer_depth": "sonic layer",
    "channel_axis": "channel axis",
    "critical_depth": "critical depth",
}
# The summary's sentences that finish the answer, that a table replaces, and that give further
# figures. Any other is taken to bear on trust, so that a new warning is never tucked away.
_SPEEDS, _SWATHS = r"^It is \d", r"^(Widest|Order )"
_DETAILS = r"^(The floor is|Surface duct|Sound channel|Depth excess|Absorption)"
_TRACED = "Beams are traced to a flat floor, and refraction is the only error that is counted."


def report(result: xr.Dataset) -> Report:
    """What `profile` or `compare` returned, as a report."""
    result = result.drop_dims("draw", errors="ignore").compute()
    start = result.isel(station=0, missing_dims="ignore")
    compared = "sound_speed_truth" in result
    drawn = {"section": _section(result)} if "station" in result.dims else {}
    drawn |= _profiles(start)
    if "depth_error" in result:
        drawn["depth_error"] = _swath(result, signed=compared)

    title = "Sound speed section" if "station" in result.dims else "Sound speed profile"
    title = "Two profiles compared" if compared else title
    answer, *rest = summary_of(result) or [f"{title}."]
    speeds, rest = sift(sift(rest, _SWATHS)[1], _SPEEDS)
    details, trust = sift(rest, _DETAILS)
    if "station" in result.dims:  # they are those of its start alone
        speeds, details = [], [*speeds, *details]
    trust += [_TRACED] * compared
    return Report(
        title=title,
        answer=" ".join(map(str, [answer, *speeds])),
        trust=trust or ["Nothing came with this result that says how it was made."],
        plates=drawn,
        details=[_swaths(result), *details] if "allowed_error" in result else details,
    )


def _profiles(start: xr.Dataset) -> dict[str, Plate]:
    bottom, speed = float(start.bottom), start.sound_speed
    if "sound_speed_truth" in start:
        curves = {"in the sounder": speed, "in the water": start.sound_speed_truth}
        base, title = start.sound_speed_truth, "The sounder's speed less the water's"
    else:
        base, title = start.get("sound_speed_climatology", speed), "Departure from climatology"
        curves = {"profile": speed} | ({} if base.equals(speed) else {"climatology": base})
    ends = [start[name] for name in ("sound_speed_lower", "sound_speed_upper") if name in start]
    both = plates.together(curves)
    caption = "Hatched depths lie beyond the data, and are extended." * bool(
        start.get("extended", xr.DataArray(False)).where(start.depth <= bottom, False).any()
    )
    drawn = {"profile": Plate("Surface to floor", _profile(start, both, ends, bottom), caption)}
    if bottom > 2 * UPPER_OCEAN:
        figure = _profile(start, both, ends, UPPER_OCEAN)
        drawn["upper_profile"] = Plate(f"The upper {UPPER_OCEAN:g} m", figure)
    if ends or (speed != base).any():
        off = plates.named(speed - base, "anomaly", "difference in sound speed", speed)
        figure = _profile(start, off, [end - base for end in ends], bottom, features=False)
        figure.axes[0].axvline(0, **style.REFERENCES["climatology"])
        drawn["departure"] = Plate(title, figure, plates.stretch_depth(figure))
    return drawn


def _profile(
    start: xr.Dataset,
    curves: xr.DataArray,
    ends: list[xr.DataArray],
    deepest: float,
    *,
    features: bool = True,
) -> Figure:
    """Curves down to `deepest`, with the band, the extended rows and the acoustic features."""
    rows = {"depth": slice(int(np.searchsorted(start.depth.values, deepest)) + 1)}
    band = (ends[0][rows], ends[1][rows]) if ends else None
    label = f"{100 * start.attrs.get('level', 0.9):g}% band"
    figure = lines.profiles(curves[rows], band=band, band_label=label)
    ax = figure.axes[0]
    if "extended" in start:
        _mark_extended(ax, start.extended[rows])
    for name, text in FEATURES.items():
        if features and deepest / 25 < float(start.get(name, np.nan)) < deepest:
            depth = float(start[name])
            ax.axhline(depth, color=style.COLOURS[2], lw=0.8)
            # The name goes on the side that the profile leaves free.
            speed = np.interp(depth, start.depth.values, start.sound_speed.values)
            left = speed > np.mean(ax.get_xlim())
            ax.annotate(
                f"{text}, {depth:.0f} m",
                (0.02 if left else 0.98, depth),
                (0, 2.5),
                ("axes fraction", "data"),
                "offset points",
                ha="left" if left else "right",
                size=style.SMALL,
                color="#00704f",
            )
    ax.set_ylim(deepest, 0)
    return plates.small(figure)


def _mark_extended(ax: Axes, extended: xr.DataArray) -> None:
    """Hatch each stretch of depth of which either end is extended."""
    beyond = extended.values.astype(bool)
    turns = np.flatnonzero(np.diff(beyond[1:] | beyond[:-1], prepend=False, append=False))
    look: dict[str, Any] = {
        "fill": False,
        "hatch": "////",
        "edgecolor": "#b4bcc6",
        "lw": 0,
        "zorder": 0.6,
    }
    for top, bottom in extended.depth.values[turns].reshape(-1, 2):
        ax.axhspan(top, bottom, label="extended", hatch_linewidth=0.6, **look)


def _section(result: xr.Dataset) -> Plate:
    speed, floor = result.sound_speed.transpose("station", "depth"), result.floor
    deepest = 1.03 * float(floor.max())
    depth = np.linspace(0, deepest, 300)  # between deep levels, which lie far apart
    coords = {"range": ("range", speed.range.values, {"units": "km"}), "depth": depth}
    values = interpolate(speed.depth.values, speed.values, depth)
    figure = sections.sections(xr.DataArray(values, coords, list(coords), speed.name, speed.attrs))
    ax = figure.axes[0]
    ax.fill_between(floor.floor_range, floor, deepest, fc=style.LAND, ec=style.FAINT, lw=0.4)
    ax.set(xlim=(0, float(speed.range[-1])), ylim=(deepest, 0))
    caption = "The other figures are for the start of the section."
    return Plate("Along the section", plates.small(figure), caption)


def _swath(result: xr.Dataset, *, signed: bool) -> Plate:
    error = result.depth_error.assign_attrs(long_name="depth error")
    error = xr.concat([error[:0:-1].assign_coords(angle=-error.angle[:0:-1]), error], "angle")
    error.angle.attrs = {"long_name": "beam angle from nadir", "units": "°"}
    figure = lines.series(error, "angle")
    ax, allowed = figure.axes[0], result.allowed_error
    ax.lines[0].set(lw=1.8, color=style.INK)
    for rank, (order, limit) in enumerate(allowed.to_series().items()):
        # The second is dashed, since in deep water it lies on the first.
        look: dict[str, Any] = {
            "color": style.COLOURS[rank],
            "lw": 1.1,
            "ls": "--" if rank == 1 else "-",
        }
        ax.axhline(limit, label=order, **look)
        if signed:
            ax.axhline(-limit, **look)
    top = 1.25 * float(allowed.max())
    ax.set(ylim=(-top if signed else 0, top), xticks=range(-75, 76, 25), xlim=(-76, 76))
    meaning = (
        "Positive is too deep." if signed else "The error stays under the curve 95% of the time."
    )
    caption = f"{meaning} The level lines are what each order of IHO S-44 allows."
    return Plate("Depth error across the swath", plates.small(figure), caption)


def _swaths(result: xr.Dataset) -> Table:
    columns = (
        result[name].values for name in ("order", "allowed_error", "widest_angle", "swath_width")
    )
    rows = [
        [str(order), f"{allowed:.2f} m"]
        + ([f"±{angle:g}°", f"{width:,.0f} m"] if np.isfinite(angle) else ["none", "none"])
        for order, allowed, angle, width in zip(*columns, strict=True)
    ]
    title = "Widest swath inside IHO S-44, were refraction the only error"
    return Table(rows, ["Order", "Allowed error", "Beams", "Width"], title)
