"""The slow steps of a study, each kept on disk under a hash of all that decides it."""

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import numpy as np
import xarray as xr

from sonocline.io.atomic import replacing


@dataclass(frozen=True, eq=False)
class Job:
    """One slow step.

    Attributes:
        label: What progress calls it.
        key: Its `fingerprint`.
        run: Does the work. It is given a folder for checkpoints, which outlives a kill.
        seconds: Estimates how long that takes.
        lasting: False if its result may not outlive this run, as that of a user's own code.
    """

    label: str
    key: str
    run: Callable[[Path], xr.Dataset]
    seconds: Callable[[], float]
    lasting: bool = True


def fingerprint(data: xr.DataArray, *settings: object) -> str:
    """A name that changes with any value or coordinate, any setting, or the library's version."""
    digest = hashlib.sha256(repr((version("sonocline"), data.name, data.sizes, settings)).encode())
    for name in sorted(data.coords, key=str):
        digest.update(repr((name, data[name].values.tolist())).encode())
    digest.update(np.ascontiguousarray(data.values).data)
    return digest.hexdigest()[:32]


class Store:
    """The results of jobs, in a folder. A job whose result is there never runs again."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.results: dict[str, xr.Dataset] = {}
        self.waiting: dict[str, Job] = {}
        self.total = 0

    def expect(self, jobs: Iterable[Job]) -> list[Job]:
        """Count the jobs of a study, each once, and return those that still have to run."""
        distinct = {job.key: job for job in jobs}
        self.total = len(distinct)
        self.waiting = {key: job for key, job in distinct.items() if not self._path(job).exists()}
        return list(self.waiting.values())

    def result(self, job: Job) -> xr.Dataset:
        """What the job returned, now or in an earlier run."""
        if job.key not in self.results:
            kept = self._kept(job)
            self.results[job.key] = self._run(job) if kept is None else kept
        return self.results[job.key]

    def _kept(self, job: Job) -> xr.Dataset | None:
        with suppress(OSError, ValueError):  # a file that is missing or damaged is made again
            return xr.load_dataset(self._path(job), engine="netcdf4")
        return None

    def _run(self, job: Job) -> xr.Dataset:
        self.waiting.pop(job.key, None)
        print(f"[{self.total - len(self.waiting)}/{self.total}] {job.label}", file=sys.stderr)
        checkpoints = self.folder / job.key
        result = job.run(checkpoints)
        if job.lasting:
            with replacing(self._path(job)) as draft:
                result.drop_encoding().to_netcdf(draft, engine="netcdf4")
        shutil.rmtree(checkpoints, ignore_errors=True)
        return result

    def _path(self, job: Job) -> Path:
        return self.folder / f"{job.key}.nc"
