"""`reproduce`: run a paper's whole study, and say whether that is a reproduction."""

import sys
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import xarray as xr

from sonocline.errors import InputError, choose
from sonocline.experiments import cnn_bilstm_attention, sta_convlstm, svr_thermocline
from sonocline.experiments.exhibits import Folder
from sonocline.experiments.jobs import Job, Store
from sonocline.experiments.papers import PAPERS, Paper
from sonocline.experiments.setup import Setup
from sonocline.experiments.sites import find_sites
from sonocline.models.checks import require_whole
from sonocline.models.history import provenance
from sonocline.models.registry import class_name, model_class, setting_names

# Each study, and the most columns each way that its quick form keeps.
STUDIES = {
    "sta-convlstm": (sta_convlstm.study, 4),
    "cnn-bilstm-attention": (cnn_bilstm_attention.study, 10),
    "svr-thermocline": (svr_thermocline.study, 25),
}
MOST_SEEDS = 100
FIGURE_SECONDS = 8  # to score and to draw
LONG_SECONDS = 12 * 3600


def reproduce(
    study: str,
    data: Any,
    output: str | PathLike[str],
    *,
    models: str | Sequence[str] | None = None,
    seeds: int | Sequence[int] = 1,
    quick: bool = False,
    device: str | None = None,
    settings: dict[str, Any] | None = None,
    **reading: Any,
) -> xr.DataTree:
    """Run a paper's study beside climatology and damped persistence, and write what it shows.

    The expected time is told first, on standard error. A run that was stopped goes on where it
    was, given the same folder, data and settings.

    Args:
        study: "sta-convlstm", "cnn-bilstm-attention" or "svr-thermocline".
        data: What `read` takes, or what it returned. The paper's point, region and years are used
            where the data hold them. Its figures are shown beside ours on BOA-Argo alone.
        output: The folder for the tables, the figures and `summary.txt`.
        models: Names to run in place of the paper's model and its rivals. Without the paper's
            model, the first takes its part.
        seeds: How many seeds to run, or the seeds themselves. Several give each score a spread.
        quick: Small networks, few epochs and a thinned region: a trial of about a minute.
        device: Where networks train; a GPU if there is one.
        settings: Settings of the models, in place of the paper's.
        **reading: The options of `read`.

    Returns:
        Each table under the name of its file, and the attributes `summary` and `reproduction`.
    """
    paper = choose(PAPERS, study, "study")
    plan, most_across = STUDIES[paper.name]
    names, seeds, settings = _names(paper, models), _seeds(seeds), dict(settings or {})
    _check_settings(paper, names, settings)
    path = Path(output).expanduser()
    if path.exists() and not path.is_dir():
        raise InputError(f"{output} is a file: name a folder for the study")

    sites = find_sites(paper, data, reading, most_across if quick else None)
    attrs = provenance(sites.point)
    is_boa = attrs.get("product") == "BOA-Argo" and "simulated" not in attrs
    reasons = sites.departures if is_boa else [_other_data(attrs)]
    reasons += ["it is the quick form"] * quick
    reasons += [f"{name} is set to {value}" for name, value in settings.items()]
    reasons += [f"{paper.model} is not among the models"] * (paper.model not in names)
    attrs |= {"study": paper.name, "reproduction": "no" if reasons else "yes"}
    folder = Folder(
        path, _verdict(reasons, is_boa, sites.region is None), attrs, with_published=is_boa
    )

    store = Store(path / "work")
    settings |= {"device": device} if device else {}
    jobs, exhibits = plan(Setup(sites, names, seeds, settings, quick, store))
    print(
        _expected_time(store.expect(jobs), store.total), folder.verdict, sep="\n", file=sys.stderr
    )
    store.folder.mkdir(parents=True, exist_ok=True)
    for exhibit in exhibits:
        folder.add(exhibit)
    return folder.finish()


def _names(paper: Paper, models: str | Sequence[str] | None) -> list[str]:
    """Distinct names, with the paper's own model first."""
    asked = [models] if isinstance(models, str) else models or [paper.model, *paper.rivals]
    names = dict.fromkeys(class_name(model_class(name)) for name in asked)
    return sorted(names, key=lambda name: name != paper.model)


def _seeds(seeds: int | Sequence[int]) -> list[int]:
    count = len(seeds) if isinstance(seeds, Sequence) else seeds
    require_whole(count, "the number of seeds", 1, MOST_SEEDS)
    chosen = list(dict.fromkeys(seeds if isinstance(seeds, Sequence) else range(seeds)))
    for seed in chosen:
        require_whole(seed, "a seed", 0, 2**31 - 1)
    return [int(seed) for seed in chosen]


def _check_settings(paper: Paper, names: list[str], settings: dict[str, Any]) -> None:
    known = {setting for name in names for setting in setting_names(model_class(name))}
    known |= {"threshold"} if paper.threshold else set()
    if unused := settings.keys() - (known - {"checkpoint", "device"}):
        raise InputError(f"a study of these models has no setting {min(unused)!r}: leave it out")


def _other_data(attrs: dict[str, str]) -> str:
    return "the data are SIMULATED" if "simulated" in attrs else "the data are not BOA-Argo"


def _verdict(reasons: list[str], is_boa: bool, point_alone: bool) -> str:
    if not reasons:
        part = ", at its point alone" * point_alone
        return (
            f"This is the paper's study{part}, on files whose names or layout are BOA-Argo's. "
            "The paper's figures stand beside ours."
        )
    shown = "stand beside ours, but are not comparable" if is_boa else "are left out"
    return f"This is no reproduction: {'; '.join(reasons)}. The paper's figures {shown}."


def _expected_time(waiting: list[Job], total: int) -> str:
    seconds = FIGURE_SECONDS + sum(job.seconds() for job in waiting)
    text = f"Expected time: up to {_duration(seconds)}, for {len(waiting)} steps."
    if len(waiting) < total:
        text += f" Resuming: {total - len(waiting)} of {total} are already done."
    if seconds > LONG_SECONDS:
        text += " Consider a GPU, --quick, or --lat and --lon for the point alone."
    return text


def _duration(seconds: float) -> str:
    """A length of time, in the largest unit that it holds twice.

    >>> _duration(45), _duration(600), _duration(3e6)
    ('45 s', '10 min', '35 days')
    """
    units = {"days": 86400, "h": 3600, "min": 60, "s": 1}
    unit = next((name for name, length in units.items() if seconds >= 2 * length), "s")
    return f"{seconds / units[unit]:,.0f} {unit}"
