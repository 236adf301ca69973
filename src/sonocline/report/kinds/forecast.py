"""The report of a forecast: one water column in detail, and maps of all of them."""

from math import prod

import numpy as np
import xarray as xr

from sonocline.acoustics.feature_table import FEATURES
from sonocline.acoustics.features import describe_features
from sonocline.conventions import place_label, spoken_units
from sonocline.errors import InputError
from sonocline.report import lines, moving, plates, sampling, sections, style
from sonocline.report.content import Plate, Report, month_name, summary_of

# The column in detail is the best of this many, as a lazy result cannot be asked where the sea is.
CANDIDATES = 225
# Metres. Maps are of the top level, and of the one nearest this, where the thermocline moves.
SECOND_LEVEL = 100
ACOUSTIC_MAPS = {
    "chance_of_duct": "Chance of a surface duct",
    "sonic_layer_depth": "Sonic layer depth",
    "channel_axis": "Sound channel's axis",
    "depth_excess": "Depth excess",
}
_PARTS = ("", "_lower", "_upper", "_climatology")
_UNCHECKED = (
    "No check on held-back years came with this forecast: `sonocline.forecast` and "
    "`sonocline.backtest` make one."
)


def report(result: xr.Dataset) -> Report:
    """What `forecast` or `FittedModel.predict` returned, as a report."""
    if "depth" not in result.dims:  # one level was selected; the acoustic maps never had one
        acoustics = (*FEATURES, "chance_of", "absorption")
        cut = result[[name for name in result if not str(name).startswith(acoustics)]]
        result = result.drop_vars("depth").assign(cut.expand_dims("depth").data_vars)
    result = result if "time" in result.dims else result.expand_dims("time")
    result = result.transpose("time", "depth", ...)
    names = [str(n) for n, v in result.items() if f"{n}_upper" in result and "depth" in v.dims]
    if not names:
        raise InputError("the forecast has lost its interval: report it with NAME_lower and _upper")
    layered = result[[n + part for n in names for part in _PARTS if n + part in result]]
    space = sampling.places(result[names[0]])
    acoustic = [name for name in ACOUSTIC_MAPS if name in result]
    flat = [name for name, variable in result.items() if variable.dims == ("time", *space)]
    levels = np.unique([0, np.abs(result.depth.values - SECOND_LEVEL).argmin()])
    top = sampling.for_maps(layered.isel(depth=levels).assign(result[flat].data_vars), space)
    shown = sampling.steps_for(result.sizes["time"], top[names[0]])
    columns, top = sampling.computed(
        columns=sampling.thinned(layered, space, CANDIDATES), top=top.isel(time=shown)
    )
    column = _best_column(columns, names[0])
    mapped = prod(result.sizes[dim] for dim in space) > 1 and sampling.is_located(top)

    drawn: dict[str, Plate] = {}
    for name in names:
        drawn |= _column_plates(column, name, shown)
        drawn |= _map_plates(top, name, column) if mapped else {}
        if space == ["station"] and min(columns.sizes["station"], columns.sizes["depth"]) > 1:
            figure, draw = moving.section(columns[name][shown])
            drawn[f"{name}_stations"] = Plate("Station by station", figure, "", draw)
    # One month at one place is no series, and is told in words.
    told = not mapped and top.sizes["time"] == 1 and {*FEATURES, *ACOUSTIC_MAPS} <= set(top)
    for name in () if told else acoustic:
        drawn |= _acoustic_plate(top, name, mapped)
    features = describe_features(top.isel(depth=0).squeeze()) if told else []
    summary = summary_of(result)
    return Report(
        title=f"Forecast of {' and '.join(_spoken(column[name]) for name in names)}",
        answer=_answer(column, names[0]),
        trust=summary[1:] or [_widths(column, names[0]), _UNCHECKED],
        plates=drawn,
        steps=[month_name(time) for time in top.time.values],
        details=[*summary[:1], *features],
        left_out=sampling.caveats(result[names[0]], top[names[0]]),
    )


def _best_column(columns: xr.Dataset, name: str) -> xr.Dataset:
    """The column nearest the middle among those that reach nearly deepest, without empty levels."""
    levels = columns[name].notnull().any("time").sum("depth")
    if not levels.any():
        raise InputError("the forecast holds no value to show: choose a place in the sea")
    index = np.argwhere(np.atleast_1d(levels >= 0.9 * levels.max()))
    nearest = index[np.square(index - np.array(levels.shape or 1) // 2).sum(1).argmin()]
    column = columns.isel(dict(zip(levels.dims, nearest, strict=False)))
    return column.dropna("depth", how="all", subset=[name])


def _answer(column: xr.Dataset, name: str) -> str:
    first = column.isel(time=0, depth=0)
    mean, lower, upper = (float(first[name + part]) for part in _PARTS[:3])
    units, digits = spoken_units(first[name]), 1 if upper - lower >= 0.5 else 2
    sentence = (
        f"In {month_name(first.time.values)} the {_spoken(first[name])} {_level(first)}"
        f"{_place(column)} is forecast to be {mean:.{digits}f}\N{NO-BREAK SPACE}{units}".rstrip()
        + f" ({_band(column)} {lower:.{digits}f} to {upper:.{digits}f})"
    )
    if f"{name}_climatology" not in first:
        return f"{sentence}."
    off = round(mean - float(first[f"{name}_climatology"]), digits)
    relation = f"{abs(off):g} {'above' if off > 0 else 'below'}" if off else "level with"
    return f"{sentence}, {relation} the usual for the month."


def _widths(column: xr.Dataset, name: str) -> str:
    half = (column[f"{name}_upper"] - column[name]).isel(time=0)
    return (
        f"In that month and place the {_band(column)} is at most ±{float(half.max()):.2g} "
        f"{spoken_units(column[name])}, at {float(half.idxmax()):.0f} m."
    )


def _column_plates(column: xr.Dataset, name: str, shown: np.ndarray) -> dict[str, Plate]:
    mean, lower, upper = (column[name + part] for part in _PARTS[:3])
    normal = column.get(f"{name}_climatology")
    what, where, band = _spoken(mean).capitalize(), _place(column), _band(column)
    curves = plates.together(
        {"forecast": mean} | ({} if normal is None else {"climatology": normal})
    )
    ends = (lower[shown], upper[shown])
    figure, draw = moving.profiles(curves.transpose("time", ...)[shown], ends, band)
    drawn = {f"{name}_profile": Plate(f"{what}{where}", figure, "", draw)}

    base, about = (mean, "the forecast") if normal is None else (normal, "climatology")
    anomaly = plates.named(mean - base, "anomaly", f"departure from {about}", mean)
    ends = ((lower - base)[shown], (upper - base)[shown])
    curve = plates.together({"forecast": anomaly}).transpose("time", ...)[shown]
    figure, draw = moving.profiles(curve, ends, band)
    figure.axes[0].axvline(0, **style.REFERENCES["climatology"])
    title = "Width of the interval" if normal is None else "Departure from climatology"
    drawn[f"{name}_departure"] = Plate(title, figure, plates.stretch_depth(figure), draw)
    if column.sizes["time"] < 2:
        return drawn

    top = {"depth": 0}
    figure = lines.series(curves[top], "time", band=(lower[top], upper[top]), band_label=band)
    draw_cursor = moving.cursor(figure, column.time[shown])
    title = f"{what} {_level(column[top])}"
    drawn[f"{name}_series"] = Plate(title, plates.small(figure), "", draw_cursor, dated=False)
    if column.sizes["depth"] > 1:
        figure = plates.small(sections.sections(mean if normal is None else anomaly))
        drawn[f"{name}_section"] = Plate("Depth against time", figure, plates.stretch_depth(figure))
    return drawn


def _map_plates(levels: xr.Dataset, name: str, column: xr.Dataset) -> dict[str, Plate]:
    mean, band = levels[name], _band(levels)
    fields = {"map": (_spoken(mean).capitalize(), mean.isel(depth=0))}
    if f"{name}_climatology" in levels:
        off = mean - levels[f"{name}_climatology"]
        off = plates.named(off, "anomaly", "from climatology", mean)
        for key, level in zip(
            ("departure_map", "deep_map"), off.transpose("depth", ...), strict=False
        ):
            fields[key] = ("Departure", level)
    half = plates.named(levels[f"{name}_upper"] - mean, "mae", f"{band}, ±", mean)
    fields["interval_map"] = ("Uncertainty", half.isel(depth=0))
    drawn = {}
    for key, (title, field) in fields.items():
        figure, draw = moving.chart(field)
        for colour, width in (("white", 2.6), (style.INK, 1.1)):  # legible on any colour
            figure.axes[0].plot(
                column.lon, column.lat, "o", mfc="none", mec=colour, ms=10, mew=width, zorder=4
            )
        title = f"{title} {_level(field)}"
        caption = "The ring is the place of the profiles." * (key == "map")
        drawn[f"{name}_{key}"] = Plate(title, figure, caption, draw)
    return drawn


def _acoustic_plate(top: xr.Dataset, name: str, mapped: bool) -> dict[str, Plate]:
    field, title, chance = top[name], ACOUSTIC_MAPS[name], name.startswith("chance")
    if field.isnull().all():
        return {}
    if mapped:
        field = field if chance else plates.named(field, "depth", title, field)
        figure, draw = moving.chart(field, limits=(0, 1) if chance else None)
        return {name: Plate(title, figure, "" if chance else "Grey: most draws have none.", draw)}
    point = top.isel(dict.fromkeys(sampling.places(field), 0))
    band = (point[f"{name}_lower"], point[f"{name}_upper"]) if f"{name}_lower" in top else None
    figure = lines.series(point[name], "time", band=band, band_label=_band(top))
    if chance:
        figure.axes[0].set_ylim(-0.03, 1.03)
    elif name != "depth_excess":
        figure.axes[0].yaxis.set_inverted(True)
    caption = "" if chance else "A gap is a month in which most draws have none."
    draw_cursor = moving.cursor(figure, top.time)
    return {name: Plate(title, plates.small(figure), caption, draw_cursor, dated=False)}


def _spoken(data: xr.DataArray) -> str:
    return str(data.attrs.get("long_name", data.name)).replace("_", " ")


def _band(data: xr.Dataset) -> str:
    return f"{100 * data.level:g}% interval" if "level" in data.attrs else "interval"


def _level(data: xr.Dataset | xr.DataArray) -> str:
    return f"at {depth:.0f} m" if (depth := round(float(data.depth))) else "at the surface"


def _place(column: xr.Dataset) -> str:
    station = column.station.item() if "station" in column.coords else None
    if not sampling.is_located(column):
        return "" if station is None else f" at station {station}"
    position = place_label(lat=float(column.lat), lon=float(column.lon))
    return f" at {station} ({position})" if isinstance(station, str) else f" at {position}"
