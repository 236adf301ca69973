"""Paper 3: forecast the thermocline by SVR, check a year of it, and refine each February."""

from collections.abc import Iterator
from functools import partial

import xarray as xr

from sonocline.conventions import month_label, month_number, month_start, parse_month
from sonocline.errors import InputError
from sonocline.experiments import papers
from sonocline.experiments.exhibits import Exhibit
from sonocline.experiments.februaries import februaries
from sonocline.experiments.jobs import Job
from sonocline.experiments.outlooks import LEADS, outlook, refinement
from sonocline.experiments.places import months, space, where
from sonocline.experiments.scores import described, typical, with_spread
from sonocline.experiments.setup import Setup, Study
from sonocline.models.baselines import BASELINES
from sonocline.models.history import FEWEST_MONTHS
from sonocline.report.lines import series
from sonocline.stratification.boundary import is_map, with_extent
from sonocline.stratification.ensemble import LIKELY
from sonocline.stratification.thermocline import Definition, definition

PAPER = papers.SVR_THERMOCLINE
SCORE = ("top", "strength", "thickness")
DEGREES, QUICK_DEGREES = 0.01, 0.1


def study(setup: Setup) -> Study:
    """Plan one forecast for each model, and the refinement of the first one's Februaries."""
    history = (setup.sites.point if setup.sites.region is None else setup.sites.region).temperature
    start = _checked_year(history)
    training, later = history[:start], history[start : start + LEADS]
    threshold = setup.settings.get("threshold", PAPER.threshold)
    rule = definition(training, threshold=threshold, score=SCORE)
    outlooks = {
        name: [
            outlook(f"{name}, seed {seed}", setup.model(name, {}), training, rule, seed)
            for seed in setup.seeds
        ]
        for name in dict.fromkeys([*setup.models, *BASELINES])
    }

    shown = outlooks[setup.models[0]][0]
    place = {name: float(setup.sites.point[name]) for name in PAPER.point}
    degrees = QUICK_DEGREES if setup.quick else DEGREES
    refined = partial(refinement, like=later[1], rule=rule, degrees=degrees, place=place)
    first = month_number(later.time.values[0])
    fine = [refined(f"Refining {month_label(later.time.values[1])}", lambda: later[1], origin="")]
    for lead in range(1, LEADS, 12):
        label = f"Refining the forecast of {month_label(month_start(first + lead))}"
        month = partial(_forecast_month, setup, shown, lead)
        fine.append(refined(label, month, origin=f"{shown.key} {lead}", lasting=shown.lasting))

    def exhibits() -> Iterator[Exhibit]:
        results = [[setup.store.result(job) for job in jobs] for jobs in outlooks.values()]
        forecasts = xr.combine_nested(results, ["model", "seed"], data_vars="all", join="override")
        forecasts = forecasts.assign_coords(model=list(outlooks))
        yield from _checks(forecasts.sel(time=later.time[:12]), later[:12], rule)
        yield from _trend(forecasts, later, rule)
        observed, *ahead = (setup.store.result(job) for job in fine)
        yield from februaries(later[1], observed, ahead, rule, model=setup.models[0], place=place)

    return Study([*(job for jobs in outlooks.values() for job in jobs), *fine], exhibits())


def _checked_year(history: xr.DataArray) -> int:
    """The January of the year to check: the paper's, or else the last, whole if any is."""
    time, counts = history.indexes["time"], history.count(history.dims[1:]).values
    januaries = [i for i in range(FEWEST_MONTHS, len(time) - 1) if time[i].month == 1]
    usable = [i for i in januaries if counts[i + 1] >= counts.max() / 2]
    if not usable:
        raise InputError(
            f"{history.attrs.get('source', 'the history')} has no year to check, with an "
            "observed February and two years before it: give a longer history"
        )
    last = parse_month(PAPER.period[1])
    return max(usable, key=lambda i: (time[i].year == last.year, i + 12 <= len(time), i))


def _forecast_month(setup: Setup, job: Job, lead: int) -> xr.DataArray:
    return setup.store.result(job).temperature[lead]


def _checks(forecasts: xr.Dataset, truth: xr.DataArray, rule: Definition) -> Iterator[Exhibit]:
    """Table 1, on the data's own grid: refinement adds nothing that could be checked."""
    forecast = forecasts.temperature.where(truth.notnull())  # so that both have the same levels
    found, real = rule.main_layer(forecast), rule.main_layer(truth)
    scored = real.observed & found.observed.all(["model", "seed"])

    def table(over: list[str]) -> xr.Dataset:
        columns = presence_scores(found.present, real.present, scored, over)
        drawn = presence_scores(forecasts.probability >= LIKELY, real.present, scored, over)
        said, seen = (_inside(layers, truth.depth) for layers in (found, real))
        cells = presence_scores(said, seen, scored & truth.notnull(), [*over, "depth"])
        missed, error = found.core_depth - real.core_depth, forecast - truth
        return columns.assign(
            f1_draws=drawn.f1.assign_attrs(long_name="F1 from draws"),
            f1_cells=cells.f1.assign_attrs(long_name="F1 by cell"),
            core_depth_mae=described(abs(missed).mean(over), "core depth MAE", "m", 1),
            rmse=described((error**2).mean([*over, "depth"]) ** 0.5, "RMSE", "degree_Celsius", 3),
            observed=described((real.present & scored).sum(over), "observed columns", "1", 0),
        )

    year, monthly = table(["time", *space(truth)]), table(space(truth))
    terms = f"{months(truth)}, gradient over {rule.attrs['threshold']:g} °C/m"
    caption = f"Table 1. Columns with a thermocline, {terms}"
    finding = _finding(typical(year), f"{where(truth)}, {terms}")
    yield Exhibit("table1_year.csv", with_spread(year), caption, papers.SCORES_3, finding)
    yield Exhibit("table1_months.csv", with_spread(monthly), "Table 1, month by month")
    panels = typical(monthly[["precision", "recall", "f1"]])
    figure = series(panels, "time", title=f"Columns with a thermocline, {terms}", shared=True)
    yield Exhibit("table1_months.png", figure)


def _inside(layers: xr.Dataset, depth: xr.DataArray) -> xr.DataArray:
    return (layers.top <= depth) & (depth <= layers.bottom)


def presence_scores(
    said: xr.DataArray, seen: xr.DataArray, scored: xr.DataArray, over: list[str]
) -> xr.Dataset:
    """Eqs. 14 to 16, with FN where the last misprints TN. A score of 0/0 is NaN."""
    hits, claimed, real = ((mask & scored).sum(over) for mask in (said & seen, said, seen))
    ratios = {
        "precision": (hits, claimed),
        "recall": (hits, real),
        "F1": (2 * hits, claimed + real),
    }
    return xr.Dataset(
        {n.lower(): described(a / b.where(b > 0), n, "1", 3) for n, (a, b) in ratios.items()}
    )


def _finding(year: xr.Dataset, terms: str) -> str:
    if not year.observed:
        return (
            f"No thermocline was observed at {terms}, so F1 has nothing to score: "
            "try a lower threshold, as in --set threshold=0.05."
        )
    f1 = year.f1.to_series()
    return (
        f"{f1.index[0]} at {terms}: F1 {f1.iloc[0]:.2f} for the presence of a thermocline, against "
        f"{f1['climatology']:.2f} for climatology and {f1['damped']:.2f} for damped persistence."
    )


def _trend(forecasts: xr.Dataset, later: xr.DataArray, rule: Definition) -> Iterator[Exhibit]:
    """The size and depth of the thermocline through all the forecast months."""
    observed = later.reindex(time=forecasts.time).expand_dims(model=["observed"])
    forecast, observed = xr.broadcast(forecasts["temperature"], observed, exclude=["model"])
    layers = rule.main_layer(xr.concat([forecast, observed], "model"))
    columns = space(later)
    seen = layers.observed.sum(columns)
    share = 100 * layers.present.sum(columns) / seen.where(seen > 0)
    table = xr.Dataset(
        {
            "share": described(share, "columns with a thermocline", "%", 1),
            "core_depth": described(layers.core_depth.mean(columns), "mean core depth", "m", 1),
        }
    )
    if is_map(layers):
        table = table.assign(with_extent(layers)[["area", "volume"]].where(seen > 0))
    yield Exhibit("trend.csv", with_spread(table))
    title = f"The thermocline of each mean forecast, {months(forecasts)}"
    yield Exhibit("trend.png", series(typical(table), "time", title=title))
