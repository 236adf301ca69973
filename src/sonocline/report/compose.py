"""From a result to its report, and to that report's figures."""

from importlib import import_module

import xarray as xr
from matplotlib.figure import Figure

from sonocline.errors import InputError
from sonocline.report import style
from sonocline.report.content import Report, is_simulated

# For each kind of result: its module in `kinds`, and the variables and axes that it cannot lack.
KINDS = {
    "forecast": ("forecast", "time depth"),
    "backtest": ("backtest", "rmse count rmse_overall skill_overall coverage_overall depth"),
    "profile": ("profile", "sound_speed bottom depth"),
    "comparison": ("profile", "sound_speed sound_speed_truth bottom depth"),
    "thermocline": ("thermocline", "present observed top bottom core_depth strength thickness"),
}
TITLE_INCHES = 0.3


def compose(result: xr.Dataset | xr.DataArray) -> Report:
    """The report of a result. Of a lazy one, only what is shown is kept in memory."""
    kind = str(result.attrs.get("kind"))
    if kind not in KINDS or not isinstance(result, xr.Dataset):
        raise InputError(
            f"a report is of a whole {', '.join(list(KINDS)[:-1])} or thermocline, and this is "
            "none of them: give one, or write this as .nc or .csv"
        )
    module, needs = KINDS[kind]
    if lost := [name for name in needs.split() if name not in result.variables]:
        raise InputError(f"the {kind} has lost its {lost[0]}: report it with all its variables")
    if module in ("backtest", "profile") and "depth" not in result.dims:
        raise InputError(f"the {kind} has been cut to one depth: report it with all of them")
    report: Report = import_module(f"sonocline.report.kinds.{module}").report(result)
    if is_simulated(result):  # arithmetic drops the attribute from the arrays that are drawn
        for plate in report.plates.values():
            style.footnote(plate.figure, "SIMULATED DATA")
    return report


def figures(result: xr.Dataset) -> dict[str, Figure]:
    """The figures of a result's report, by name, to show, change or save.

    Args:
        result: A forecast, backtest, profile, comparison or thermocline. Figures that the page
            steps through show the month that it opens with; `result.sel(time=...)` picks another.
    """
    return stills(compose(result))


def stills(report: Report) -> dict[str, Figure]:
    """Each plate at the report's opening step, under its title."""
    for plate in report.plates.values():
        title = plate.title
        if plate.draw and plate.dated:
            plate.draw(report.opening)
            title += f", {report.steps[report.opening]}" if report.steps else ""
        look = {"size": style.TEXT, "weight": "bold", "color": style.INK, "wrap": True}
        plate.figure.suptitle(style.plain(title), x=0.02, ha="left", **look)
        plate.figure.set_figheight(plate.figure.get_figheight() + TITLE_INCHES)
    return {name: plate.figure for name, plate in report.plates.items()}
