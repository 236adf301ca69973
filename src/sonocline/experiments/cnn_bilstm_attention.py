"""Paper 2: CNN-BiLSTM-Attention on one test month, with a full backtest beside it."""

import calendar
from collections.abc import Iterator

import numpy as np
import xarray as xr
from scipy.ndimage import binary_erosion

from sonocline.experiments import papers
from sonocline.experiments.comparisons import error_of, profiles_and_errors, with_observed
from sonocline.experiments.contests import Contest, until_last_profile
from sonocline.experiments.exhibits import Exhibit
from sonocline.experiments.places import column_at, levels_like, months, space, where
from sonocline.experiments.scores import OURS, RELATIVE, described, scores, typical, with_spread
from sonocline.experiments.setup import Setup, Study
from sonocline.report import style
from sonocline.report.colours import colour_map
from sonocline.report.lines import profiles, series
from sonocline.report.maps import maps
from sonocline.verify.backtest import first_test_month

SETTINGS = {"window": 24, "validation": "random"}
DEPTHS = (0, 140, 500, 1000)
THEIRS = ["rmse", "relative_bias", "relative_accuracy"]
BACKTEST_LEADS = 12


def study(setup: Setup) -> Study:
    """Plan two fits of each model: on all months but the last, and on the early years."""

    def contests(data: xr.Dataset, names: list[str], leads: int) -> tuple[Contest, Contest]:
        history = until_last_profile(data.sound_speed)
        entrants = {name: [setup.model(name, SETTINGS)] for name in names}
        start = first_test_month(history.to_dataset(), None)
        last_month = Contest(setup, history, len(history) - 1, entrants)
        return last_month, Contest(setup, history, start, entrants, leads)

    area = setup.sites.region
    point = contests(setup.sites.point, setup.models, BACKTEST_LEADS)
    region = None if area is None else contests(area, setup.models[:1], 1)

    def exhibits() -> Iterator[Exhibit]:
        yield from _data(
            {"point": point[0].history} | ({"region": region[0].history} if region else {})
        )
        yield from _point(*point)
        if region:
            yield from _region(*region)
            yield from _positions(region[0])

    return Study([job for contest in (*point, *(region or ())) for job in contest.jobs], exhibits())


def _data(histories: dict[str, xr.DataArray]) -> Iterator[Exhibit]:
    found = np.array(
        [[h.max(), h.min(), h.astype(float).mean()] for h in histories.values()], float
    )
    columns = {
        name: described(xr.DataArray(values, {"site": list(histories)}), name, "m s-1", 2)
        for name, values in zip(papers.DATA_2, found.T, strict=True)
    }
    caption = f"Table 1. Sound speed, {months(histories['point'])}"
    yield Exhibit("table1_data.csv", xr.Dataset(columns), caption, papers.DATA_2)

    panels = {}
    for site, history in histories.items():
        means = history.groupby("time.month").mean(["time", *space(history)], keep_attrs=True)
        panels[site.capitalize()] = means.assign_coords(
            month=[calendar.month_abbr[m] for m in means.month.values]
        )
    wheel = {
        name: {"color": colour_map("phase")(i / 12)}
        for i, name in enumerate(calendar.month_abbr[1:])
    }
    figure = profiles(panels, title="Monthly mean profiles", styles=wheel)
    yield Exhibit("fig08_monthly_means.png", figure)


def _point(month: Contest, backtest: Contest) -> Iterator[Exhibit]:
    caption = f"Table 3. Models at the point, {months(month.truth)} alone"
    table = with_spread(month.scores()[RELATIVE])
    yield Exhibit("table3_models.csv", table, caption, papers.MODELS_2, month.finding())
    title = f"{months(month.truth)} at {where(month.truth)}, by model"
    figure = profiles_and_errors(month.shown[:, 0], month.truth[0], title=title)
    yield Exhibit("fig11_profiles_by_model.png", figure)
    yield from month.attention("attention_point.png")

    yield _backtest(backtest, "point")
    by_lead = backtest.scores_by_lead()[OURS]
    yield Exhibit("backtest_by_lead.csv", with_spread(by_lead))
    title = f"Backtest at the point, {months(backtest.truth)}"
    yield Exhibit("backtest_by_lead.png", series(typical(by_lead.rmse), "lead", title=title))


def _backtest(contest: Contest, site: str) -> Exhibit:
    caption = f"Backtest of the {site}, one month ahead, {months(contest.truth)}"
    table = with_spread(contest.scores()[RELATIVE])
    return Exhibit(f"backtest_{site}.csv", table, caption, finding=contest.finding())


def _region(month: Contest, backtest: Contest) -> Iterator[Exhibit]:
    when, model = months(month.truth), next(iter(month.entrants))
    theirs = model == papers.CNN_BILSTM_ATTENTION.model

    layers = month.scores(by=["depth"])[RELATIVE]
    caption = f"Table 4. The region's layers, {when}"
    published = papers.LAYERS_2 if theirs else None
    yield Exhibit(
        "table4_layers.csv", _ranges(layers, ["depth"]), caption, published, month.finding()
    )
    yield Exhibit("fig12_layers.csv", with_spread(layers))
    figure = profiles(typical(layers[THEIRS]), title=f"The region by layer, {when}")
    yield Exhibit("fig12_layers.png", figure)

    errors = error_of(month.shown[0, 0], month.truth[0])[levels_like(month.truth, DEPTHS)]
    title = f"Error of {model}, {when}"
    yield Exhibit(
        "fig13_error_maps.png", maps(style.split(errors, "depth"), title=title, columns=2)
    )

    columns = month.scores(by=space(month.truth))[RELATIVE]
    caption = f"Table 5. The region's profiles, {when}"
    published = papers.PROFILES_2 if theirs else None
    yield Exhibit("table5_profiles.csv", _ranges(columns, space(month.truth)), caption, published)
    yield Exhibit("fig14_profiles.csv", with_spread(columns))
    figure = maps(typical(columns[THEIRS]).isel(model=0), title=f"{model} by profile, {when}")
    yield Exhibit("fig14_profiles.png", figure)

    yield _backtest(backtest, "region")
    tests = {when: month, months(backtest.truth): backtest}
    parts = xr.concat([_edge_and_interior(contest) for contest in tests.values()], "test")
    table = with_spread(parts.assign_coords(test=list(tests)))
    yield Exhibit("edge_and_interior.csv", table, "RMSE at the region's edge and in its interior")


def _ranges(found: xr.Dataset, over: list[str]) -> xr.Dataset:
    ends = [reduce(over, keep_attrs=True) for reduce in (found.max, found.min, found.mean)]
    ranges = xr.concat(ends, "statistic").assign_coords(statistic=papers.LAYERS_2.index.tolist())
    return with_spread(ranges).transpose("model", "statistic")


def _edge_and_interior(region: Contest) -> xr.Dataset:
    """A column is at the edge if the box ends or land begins beside it."""
    wet = region.history.notnull().any(["time", "depth"]).squeeze()
    inner = wet.copy(data=binary_erosion(wet.values))
    found = xr.Dataset()
    for name, part in {"edge": ~inner, "interior": inner}.items():
        truth, over = region.truth.where(part), list(map(str, region.truth.dims))
        rmse = scores(region.forecast, truth, training=region.history, over=over).rmse
        found[f"rmse_{name}"] = rmse.assign_attrs(long_name=name)
    return found


def _positions(month: Contest) -> Iterator[Exhibit]:
    """Table 6's profiles. Other data give those at the same shares of their own extent."""
    (south, north), (west, east) = papers.CNN_BILSTM_ATTENTION.region.values()
    both = xr.Dataset({"truth": month.truth[0], "forecast": month.forecast.isel(time=0)})
    picked = [
        column_at(
            both, north=(p["lat"] - south) / (north - south), east=(p["lon"] - west) / (east - west)
        )
        for p in papers.POSITIONS_2
    ]
    labels = [f"{number}: {where(column)}" for number, column in enumerate(picked)]
    four = xr.concat(
        [column.drop_vars(["station", "lat", "lon"], errors="ignore") for column in picked],
        "position",
    )
    four = four.assign_coords(position=labels)
    found = scores(four.forecast, four.truth, training=month.history, over=["depth"])[RELATIVE]
    when = months(month.truth)
    yield Exhibit("table6_positions.csv", with_spread(found), f"Table 6. Four profiles, {when}")

    shown = four.forecast.isel(seed=0, fold=0, drop=True)
    panels = style.split(with_observed(shown, four.truth).rename("sound_speed"), "position")
    yield Exhibit("fig15_positions.png", profiles(panels, title=f"Four profiles, {when}"))
    panels = style.split(error_of(shown, four.truth), "position")
    figure = profiles(panels, title=f"Errors of the four profiles, {when}", shared=True)
    yield Exhibit("fig16_position_errors.png", figure)
