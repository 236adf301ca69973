"""A backtest in a few lines of text."""

import xarray as xr

from sonocline.conventions import spoken_units
from sonocline.models.baselines import BASELINES

SIMULATED = "The data are SIMULATED: these figures say nothing of accuracy in the real ocean."
_SHOWN_LEADS = (1, 3, 6, 12, 24, 48, 120)
_SPOKEN = {"climatology": "climatology", "damped": "damped persistence"}


def summarise(scores: xr.Dataset) -> str:
    """The verdict on the first model, and a table of all of them."""
    lines = [
        verdict(scores),
        "",
        f"{'':24}" + "".join(f"{f'lead {n}':>22}" for n in _leads(scores)),
    ]
    units = spoken_units(scores.rmse)
    lines += _rows(scores, f"RMSE ({units})" if units else "RMSE", "{rmse_overall:.3f}", 22)
    skill = "{skill_overall:.2f} [{skill_lower_overall:.2f}, {skill_upper_overall:.2f}]"
    rivals = scores.drop_sel(model="climatology")
    lines += _rows(rivals, "Skill over climatology, with its 90% interval", skill, 22)
    lines += _rows(
        scores, f"Inside the {100 * scores.level:g}% interval", "{coverage_overall:.0%}", 22
    )
    for name, variable in scores.items():
        if variable.dims == ("model", "lead") and not str(name).endswith("_overall"):
            lines += _rows(scores, variable.attrs.get("long_name", name), f"{{{name}:.2f}}", 22)
    return "\n".join([*lines, SIMULATED] if "simulated" in scores.attrs else lines)


def brief(scores: xr.Dataset) -> str:
    """The verdict on the first model, and its errors beside those of the baselines."""
    units = spoken_units(scores.rmse)
    title = f"  RMSE ({units}) at lead" if units else "  RMSE at lead"
    header = f"{title:24}" + "".join(f"{lead:>8}" for lead in _leads(scores))
    return "\n".join([verdict(scores), *_rows(scores, header, "{rmse_overall:.3f}", 8)])


def verdict(scores: xr.Dataset) -> str:
    """How the first model did against the baselines, at the first lead that could be scored."""
    at = scores[["rmse_overall", "coverage_overall"]].sel(lead=_leads(scores)[0])
    name = str(at.model.values[0])
    rmse = at.rmse_overall.to_series()
    against = [_against(rmse[name], rmse[b], _SPOKEN[b]) for b in BASELINES if b != name]
    lead = int(at.lead)
    return (
        f"On the held-back months {scores.test_from} to {scores.test_to}, the error of {name} "
        f"{lead} month{'s' * (lead > 1)} ahead was {' and '.join(against)}; its "
        f"{100 * scores.level:g}% interval held {float(at.coverage_overall[0]):.0%} of outcomes."
    )


def _against(ours: float, theirs: float, baseline: str) -> str:
    percent = round(100 * (ours / theirs - 1)) if theirs else 0
    relation = f"{abs(percent)}% {'above' if percent > 0 else 'below'}" if percent else "level with"
    return f"{relation} that of {baseline}"


def _leads(scores: xr.Dataset) -> list[int]:
    scored = scores.lead.values[scores.count_overall.values[0] > 0]
    return [int(lead) for lead in scored if lead in (*_SHOWN_LEADS, scored[0], scored[-1])]


def _rows(scores: xr.Dataset, title: str, cell: str, width: int) -> list[str]:
    pooled = [name for name, variable in scores.items() if variable.dims == ("model", "lead")]
    table = scores[pooled].sel(lead=_leads(scores)).to_dataframe(["model", "lead"])
    return [title] + [
        f"  {model:22}" + "".join(f"{cell.format(**row):>{width}}" for _, row in rows.iterrows())
        for model, rows in table.groupby("model", sort=False)
    ]
