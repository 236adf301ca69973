"""The report of a backtest: skill, error and coverage beside the baselines."""

from collections.abc import Hashable, Sequence
from math import prod

import numpy as np
import xarray as xr

from sonocline.conventions import spoken_units
from sonocline.errors import InputError
from sonocline.report import lines, moving, plates, sampling, style
from sonocline.report.content import Plate, Report, Table
from sonocline.verify.skill import CONFIDENCE
from sonocline.verify.summary import verdict

BASELINES = {
    "climatology": ("skill", "climatology"),
    "damped": ("skill_damped", "damped persistence"),
}
THERMOCLINE_PLATES = ("f1", "brier", "depth_mae")
TABLE_LEADS = (1, 3, 6, 12, 24, 48, 120)
_BAND = f"{CONFIDENCE:.0%} confidence"


def report(result: xr.Dataset) -> Report:
    """What `backtest` returned, as a report."""
    if not set(BASELINES) <= set(result.model.values.ravel()):
        raise InputError("a backtest is reported beside its baselines: keep climatology and damped")
    result = result if "lead" in result.dims else result.expand_dims("lead")
    result = result.transpose("model", "lead", ...)
    space = sampling.places(result.rmse)
    first = sampling.for_maps(result[["rmse", "count"]], space)
    by_place = _pooled(first, ["depth"])[["skill"]].isel(model=0)
    scores, by_depth, by_place = sampling.computed(
        scores=result.drop_dims(["depth", *space]),
        by_depth=_pooled(result, space),
        by_place=by_place,
    )
    scores = scores.isel(lead=scores.count_overall.values[0] > 0)
    leads = scores.lead[sampling.steps_for(scores.sizes["lead"], by_place.skill)]
    drawn = _by_lead(scores, leads) | _by_depth(by_depth.sel(lead=leads), result.rmse)
    if prod(result.sizes[dim] for dim in space) > 1 and sampling.is_located(by_place):
        skill = by_place.skill.sel(lead=leads).transpose("lead", ...)
        figure, draw = moving.chart(skill, limits=(-1, 1))
        caption = "All depths together. Blue is better than climatology."
        drawn["skill_map"] = Plate(f"Skill of {result.model.values[0]}", figure, caption, draw)
    for name in (name for name in THERMOCLINE_PLATES if name in scores):
        title, _, score = scores[name].long_name.removesuffix(" (m)").partition(": ")
        figure = lines.series(scores[name].assign_attrs(long_name=score or title), "lead")
        drawn[f"thermocline_{name}"] = Plate(f"{title}: {score}", plates.small(figure))
    return Report(
        title=f"Backtest of {result.attrs['variable'].replace('_', ' ')}",
        answer=verdict(scores),
        trust=[*_significance(scores), _basis(scores)],
        plates=drawn,
        steps=[f"{lead} month{'s' * (lead > 1)} ahead" for lead in leads.values.tolist()],
        details=[*_tables(scores)],
        left_out=sampling.caveats(result.rmse, first.rmse) if "skill_map" in drawn else (),
    )


def _pooled(scores: xr.Dataset, dims: Sequence[Hashable]) -> xr.Dataset:
    """The RMSE and the skill of the cells along `dims` together: each weighs as its count."""
    count = scores["count"].sum(dims)
    mse = (scores.rmse**2 * scores["count"]).sum(dims) / count.where(count > 0)
    normal = mse.sel(model="climatology", drop=True)
    skill = (1 - mse / normal.where(normal > 0)).drop_attrs(deep=False)
    return xr.Dataset({"rmse": mse**0.5, "skill": skill.assign_attrs(long_name="skill")})


def _by_lead(scores: xr.Dataset, leads: xr.DataArray) -> dict[str, Plate]:
    drawn = {}
    for baseline, (name, spoken) in BASELINES.items():
        skill, lower, upper = (scores[f"{name}{end}_overall"] for end in ("", "_lower", "_upper"))
        rivals = [model for model in scores.model.values if model != baseline][:1]
        band = (lower.sel(model=rivals), upper.sel(model=rivals))
        skill = plates.named(skill, "skill", "skill", skill)
        figure = lines.series(skill, "lead", band=band)
        caption = f"Skill is 1 − MSE ÷ the baseline's MSE. The band is {_BAND}."
        key = f"skill_over_{baseline}"
        drawn[key] = (f"Skill over {spoken}", figure, caption)

    rmse = plates.named(scores.rmse_overall, "rmse", "RMSE", scores.rmse_overall)
    figure = lines.series(rmse, "lead")
    figure.axes[0].set_ylim(0, 1.08 * float(rmse.max()) or 1)
    drawn["error"] = ("Error", figure, "All depths and places together.")

    held = (100 * scores.coverage_overall).assign_attrs(long_name="outcomes inside", units="%")
    figure, level = lines.series(held, "lead"), 100 * scores.level
    figure.axes[0].axhline(level, color=style.INK, lw=0.8)
    figure.axes[0].set_ylim(min(float(held.min()), level) - 10, 100.5)
    caption = f"An honest interval holds {level:g}% of outcomes: the black line."
    drawn["coverage"] = (f"Coverage of the {level:g}% interval", figure, caption)
    return {
        name: Plate(title, plates.small(figure), caption, moving.cursor(figure, leads), dated=False)
        for name, (title, figure, caption) in drawn.items()
    }


def _by_depth(pooled: xr.Dataset, like: xr.DataArray) -> dict[str, Plate]:
    pooled = pooled.dropna("depth", how="all").transpose("lead", "model", "depth")
    shown = {
        "skill": ("Skill over climatology by depth", pooled.skill.clip(min=-1)),
        "error": ("Error by depth", plates.named(pooled.rmse, "rmse", "RMSE", like)),
    }
    drawn = {}
    for name, (title, curves) in shown.items():
        figure, draw = moving.profiles(curves)
        caption = plates.stretch_depth(figure) + " Skill under −1 is drawn at −1." * bool(
            curves.min() <= -1
        )
        drawn[f"{name}_by_depth"] = Plate(title, figure, caption, draw)
    return drawn


def _significance(scores: xr.Dataset) -> list[str]:
    """At which leads the first model is better, or worse, than each baseline beyond doubt."""
    first, said = scores.isel(model=0), []
    model = str(first.model.values)
    for name, spoken in (about for baseline, about in BASELINES.items() if baseline != model):
        better = first.lead.values[first[f"{name}_lower_overall"].values > 0]
        worse = first.lead.values[first[f"{name}_upper_overall"].values < 0]
        findings = [f"better than {spoken} {_spans(better)}"] if better.size else []
        if worse.size:
            findings.append(f"worse {'' if findings else f'than {spoken} '}{_spans(worse)}")
        said.append(
            f"With {_BAND}, {model} is {' and '.join(findings)}."
            if findings
            else f"At no lead can {model} be told from {spoken} with {_BAND}."
        )
    return said


def _spans(leads: np.ndarray) -> str:
    """Leads in runs.

    >>> _spans(np.array([1, 2, 3, 6]))
    'at leads 1–3, 6'
    """
    runs = np.split(leads, np.flatnonzero(np.diff(leads) > 1) + 1)
    text = ", ".join(f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
    return f"at lead{'s' * (len(leads) > 1)} {text}"


def _basis(scores: xr.Dataset) -> str:
    return (
        f"Each model was fitted once, on the months from {scores.fitted_from} until before "
        f"{scores.test_from}. It then forecast from every later month, seeing only the past. "
        f"The first lead rests on {int(scores.count_overall[0, 0]):,} values, the same for all."
    )


def _tables(scores: xr.Dataset) -> list[Table]:
    leads = scores.lead.values
    at = scores.sel(lead=[lead for lead in leads if lead in (*TABLE_LEADS, leads[0], leads[-1])])
    units = spoken_units(at.rmse_overall)
    cells = {
        f"RMSE ({units})" if units else "RMSE": "{rmse_overall:.3f}",
        f"Skill over climatology, with {_BAND}": (
            "{skill_overall:.2f} ({skill_lower_overall:.2f} to {skill_upper_overall:.2f})"
        ),
        f"Inside the {100 * at.level:g}% interval": "{coverage_overall:.0%}",
    } | {
        variable.long_name: f"{{{name}:.2f}}"
        for name, variable in at.items()
        if not str(name).endswith("_overall")
    }
    by_model = at.to_dataframe(["model", "lead"]).groupby("model", sort=False)
    header = ["Months ahead", *map(str, at.lead.values)]
    return [
        Table(
            [
                [str(model), *(_printed(cell, row) for row in rows.to_dict("records"))]
                for model, rows in by_model
                if (model, cell[:6]) != ("climatology", "{skill")
            ],
            header,
            title,
        )
        for title, cell in cells.items()
    ]


def _printed(cell: str, row: dict[Hashable, float]) -> str:
    text = cell.format_map(row).replace(" (nan to nan)", "").replace("-0.00", "0.00")
    return "–" if "nan" in text else text.replace("-", "−").replace(" to ", "\xa0to\xa0")
