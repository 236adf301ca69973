"""Paper 1: STA-Conv-LSTM by window, against its rivals, and over a region."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import xarray as xr
from matplotlib.figure import Figure

from sonocline.experiments import papers
from sonocline.experiments.comparisons import error_of, profiles_and_errors
from sonocline.experiments.contests import Contest, until_last_profile
from sonocline.experiments.exhibits import Exhibit
from sonocline.experiments.places import levels_like, months, where
from sonocline.experiments.scores import COLUMNS, SCALED, described, typical, with_spread
from sonocline.experiments.setup import Setup, Study
from sonocline.io.water import VARIABLES
from sonocline.models.history import FEWEST_MONTHS
from sonocline.models.registry import model_class, setting_names
from sonocline.report import style
from sonocline.report.boxes import boxes
from sonocline.report.lines import series
from sonocline.report.maps import maps
from sonocline.report.sections import sections

WINDOWS = papers.WINDOWS_1.index.tolist()
WINDOW = 24
DEPTHS = papers.DEPTHS_1.index.tolist()
TEST_SHARE = 0.2
BOXED_MONTHS = 24


def study(setup: Setup) -> Study:
    """Plan the fits at the point first, and those over the region, which take far longer, last."""
    first, point, area = setup.models[0], setup.sites.point, setup.sites.region

    def contest(data: xr.Dataset, entrants: dict[str, tuple[str, dict[str, int]]]) -> Contest:
        history = until_last_profile(data.sound_speed)
        start = max(round(len(history) * (1 - TEST_SHARE)), FEWEST_MONTHS)
        folds = ["latest"] if setup.quick or "validation" in setup.settings else _folds(start)
        models = {
            label: [setup.model(name, {"window": WINDOW, "validation": v}, **own) for v in folds]
            for label, (name, own) in entrants.items()
        }
        return Contest(setup, history, start, models)

    rivals = contest(point, {name: (name, {}) for name in setup.models})
    windows = region = None
    if "window" in setting_names(model_class(first)):
        windows = contest(point, {f"window of {n}": (first, {"window": n}) for n in WINDOWS})
    if area is not None:
        region = contest(area, {first: (first, {})})

    def exhibits() -> Iterator[Exhibit]:
        history = point[[name for name in VARIABLES if name in point]]
        yield Exhibit("fig02_history.png", sections(history, title=f"History at {where(point)}"))
        yield from _by_model(rivals)
        yield from _by_window(windows, first) if windows else ()
        yield from _by_depth(region) if region else ()
        yield from _by_calendar_month({"point": rivals} | ({"region": region} if region else {}))

    return Study([job for c in (rivals, windows, region) if c for job in c.jobs], exhibits())


def _folds(length: int) -> list[Any]:
    """Four runs of months that validate in turn. The last makes the split 3:1:1 in time.

    The first three share what lies between it and the end of the first window.
    """
    edges = np.linspace(min(max(WINDOWS) / length, 0.5), 0.75, 4).tolist()
    return [*pairwise(edges), "latest"]


def _by_model(point: Contest) -> Iterator[Exhibit]:
    caption = f"Table 2. Models at the point, one month ahead, {months(point.truth)}"
    table = with_spread(point.scores()[SCALED])
    yield Exhibit("table2_models.csv", table, caption, papers.MODELS_1, point.finding())
    yield Exhibit("fig09_profiles_by_model.png", _last_profiles(point, "by model"))
    by_month = point.scores(by=["time"])[SCALED]
    monthly = typical(by_month.rmse)[:, -BOXED_MONTHS:]
    title = f"RMSE of each month's profile, {months(monthly)}"
    yield Exhibit("fig10_monthly_rmse.png", boxes(monthly, "model", title=title))
    yield Exhibit("fig10_monthly_rmse.csv", with_spread(by_month))
    yield from point.attention("attention_point.png")


def _by_window(sweep: Contest, model: str) -> Iterator[Exhibit]:
    table = with_spread(sweep.scores()[SCALED]).isel(model=slice(len(WINDOWS)))
    window = ("window", WINDOWS, {"long_name": "window", "units": "months"})
    table = table.rename(model="window").assign_coords(window=window)
    caption = f"Table 1. {model} at the point, by window"
    published = papers.WINDOWS_1 if model == papers.STA_CONVLSTM.model else None
    yield Exhibit("table1_windows.csv", table, caption, published)
    yield Exhibit("fig08_profiles_by_window.png", _last_profiles(sweep, "by window"))


def _by_depth(region: Contest) -> Iterator[Exhibit]:
    levels, model = levels_like(region.truth, DEPTHS), next(iter(region.entrants))
    table = with_spread(region.scores(by=["depth"])[SCALED])
    caption = f"Table 3. The region by depth, one month ahead, {months(region.truth)}"
    published = papers.DEPTHS_1 if model == papers.STA_CONVLSTM.model else None
    yield Exhibit(
        "table3_depths.csv", table.isel(depth=levels), caption, published, region.finding()
    )
    yield Exhibit("region_by_layer.csv", table)

    panels = {}
    forecasts = style.split(region.shown[0, -1, levels], "depth")
    for depth, truth in style.split(region.truth[-1, levels], "depth").items():
        # Panels of one name share a colour scale, and each depth needs its own.
        panels[f"{depth}, observed"] = truth.rename(f"sound_speed_{depth}")
        panels[f"{depth}, forecast"] = forecasts[depth].rename(f"sound_speed_{depth}")
        panels[f"{depth}, error"] = error_of(forecasts[depth], truth).rename(f"error_{depth}")
    title = f"{model} over the region, {months(region.truth[-1:])}"
    yield Exhibit("fig11_maps.png", maps(panels, title=title))
    yield from region.attention("attention_region.png")


def _by_calendar_month(contests: dict[str, Contest]) -> Iterator[Exhibit]:
    """The first model and the baselines, at the point against over the region."""
    found = []
    for contest in contests.values():
        squared = (contest.forecast - contest.truth) ** 2
        rmse = squared.groupby("time.month").mean(contest.truth.dims).reset_coords(drop=True) ** 0.5
        found.append(rmse.reindex(month=np.arange(1, 13)))
    names = list(dict.fromkeys([next(iter(contests["point"].entrants)), "climatology", "damped"]))
    rmse = xr.concat([each.sel(model=names) for each in found], "site")
    rmse = described(rmse.assign_coords(site=list(contests)), *COLUMNS["rmse"]).rename("rmse")
    rmse.month.attrs = {"long_name": "calendar month"}
    yield Exhibit("fig12_calendar_months.csv", with_spread(rmse.to_dataset()))
    panels, title = style.split(typical(rmse), "model"), "RMSE one month ahead, by calendar month"
    yield Exhibit("fig12_calendar_months.png", series(panels, "month", title=title, shared=True))


def _last_profiles(point: Contest, how: str) -> Figure:
    title = f"{months(point.truth[-1:])} at {where(point.truth)}, {how}"
    return profiles_and_errors(point.shown[:, -1], point.truth[-1], title=title)
