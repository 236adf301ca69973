"""What one run of a study was asked to do."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from sonocline.experiments.exhibits import Exhibit
from sonocline.experiments.jobs import Job, Store
from sonocline.experiments.sites import Sites
from sonocline.models.base import Model
from sonocline.models.registry import build, model_class, setting_names

# Small enough to try a whole study in a minute. The results say nothing of the paper's sizes.
QUICK = {"filters": 8, "units": 16, "kernel": 3, "epochs": 12, "rate": 0.01}
QUICK_CONVLSTM = QUICK | {"filters": 4, "epochs": 4, "rate": 0.03}  # whose epochs cost far more


@dataclass(frozen=True)
class Setup:
    """A study's data and options.

    Attributes:
        sites: Its point and region.
        models: The names of the models. The first is the one that the study is about.
        seeds: Each model is fitted once for each.
        settings: The user's own, for each model that has a setting of that name.
        quick: Whether this is the small form.
        store: Keeps the results of the slow steps.
    """

    sites: Sites
    models: list[str]
    seeds: list[int]
    settings: Mapping[str, Any]
    quick: bool
    store: Store

    def model(self, name: str, papers: Mapping[str, Any], **fixed: Any) -> Model:
        """A model with those settings that it has: the paper's, then the user's, then `fixed`."""
        known = setting_names(model_class(name))
        small = QUICK_CONVLSTM if name.endswith("convlstm") else QUICK
        network = {"recipe": "paper", **papers, **(small if self.quick else {})}
        settings = {**(network if "recipe" in known else {}), **self.settings, **fixed}
        return build(name, {key: value for key, value in settings.items() if key in known})


class Study(NamedTuple):
    """All the slow steps, to be counted first, and the exhibits, which run them as they need."""

    jobs: list[Job]
    exhibits: Iterator[Exhibit]
