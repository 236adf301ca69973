"""Variables too large for memory, as Dask arrays whose tasks each read and convert one block."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import prod
from uuid import uuid4

import numpy as np
import xarray as xr

from sonocline.conventions import Floats, month_start
from sonocline.errors import notify
from sonocline.io import water
from sonocline.io.gridded.catalogue import Catalogue
from sonocline.io.gridded.selective import selective
from sonocline.io.request import Request
from sonocline.io.salinity import fill_block
from sonocline.io.salinity_memory import SalinityMemory

BLOCK = 2**22  # values: a month of BOA-Argo, 13 MB


def lazy_dataset(files: Catalogue, request: Request) -> xr.Dataset:
    """The data model on the catalogue's cells, with nothing read yet."""
    names = water.VARIABLES if "temperature" in files.series else ("sound_speed",)
    chunks = _chunks(files)
    if "temperature" in files.series:
        _report_missing_salinity(files, request)
    blocks = {name: _Blocks(name, files, request) for name in names}
    return files.frame().assign({n: (files.dims, selective(b, chunks)) for n, b in blocks.items()})


def _report_missing_salinity(files: Catalogue, request: Request) -> None:
    """The true share is known only once all is read, so it is judged by months and a sample."""
    share = 1.0
    if salinity := files.series.get("salinity"):
        months = np.unique(files.main.month)
        lacking = np.mean(~np.isin(months, salinity.month))
        sample = files.sample(
            BLOCK, month=months[np.isin(months, salinity.month)].max(initial=months[0])
        ).read()
        known = np.isfinite(sample.temperature.values)
        holes = np.isnan(sample.salinity.values[known]).sum() / max(known.sum(), 1)
        share = lacking + (1 - lacking) * holes
    if share:
        origin = "the record's earlier values or the Levitus atlas"
        notify(
            f"salinity is missing for about {max(share, 0.01):.0%} of the temperatures: "
            f"filled with {origin if request.salinity is None else request.salinity}"
        )


def _chunks(files: Catalogue) -> tuple[int, ...]:
    """Whole water columns, in multiples of the files' own chunks, and as few months as can be."""
    months, levels, *places = files.shape
    stored = files.main.fields[0].chunks
    steps = int(np.median(files.main.steps_in_months()))
    own = [stored.get(axis, 1) for axis in ("row", "column")[2 - len(places) :]]
    sizes = [months, *places]
    chunks = list(np.minimum([max(1, stored.get("time", 1) // steps), *own], sizes))
    while (
        prod(chunks) * levels > 4 * BLOCK
    ):  # better to unpack a chunk twice than run out of memory
        chunks[np.argmax(chunks)] = (max(chunks) + 1) // 2
    for axis in reversed(range(len(chunks))):
        chunks[axis] = min(sizes[axis], chunks[axis] * max(1, BLOCK // (prod(chunks) * levels)))
    return int(chunks[0]), levels, *map(int, chunks[1:])


@dataclass(frozen=True, eq=False)
class _Blocks:
    """One variable, computed for whatever slices it is indexed with."""

    name: str
    files: Catalogue
    request: Request
    token: str = field(default_factory=lambda: uuid4().hex)

    dtype = np.dtype(np.float32)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.files.shape

    def __getitem__(self, key: tuple[slice, ...]) -> Floats:
        months, levels, *places = key
        return self._compute(self.files.part(months, *places), places)[self.name].values[:, levels]

    def _compute(self, block: Catalogue, places: list[slice]) -> xr.Dataset:
        data = block.read()
        if "temperature" not in data:
            return data
        data = water.with_practical_salinity(data, block.kinds)
        if self.name == "temperature" and block.kinds["temperature"] == "in-situ":
            return data
        memory = _memory(_Tile(self.token, str(places), self.files.part(slice(None), *places)))
        data, _ = fill_block(data, constant=self.request.salinity, memory=memory)
        if self.name == "salinity":
            return data
        data = water.with_in_situ_temperature(data, block.kinds)
        return (
            data
            if self.name == "temperature"
            else water.with_sound_speed(data, self.request.formula)
        )


@dataclass(frozen=True)
class _Tile:
    token: str
    places: str
    files: Catalogue = field(compare=False)


@lru_cache(maxsize=4)
def _memory(tile: _Tile) -> SalinityMemory | None:
    """A tile's tasks share what its salinity has been, so that holes cost one more pass at most."""
    if "salinity" not in tile.files.series:
        return None
    files = replace(tile.files, series={"salinity": tile.files.series["salinity"]})

    def read(month: int) -> Floats:
        data = files.part(slice(month, month + 1)).read()
        return water.with_practical_salinity(data, files.kinds).salinity.values[0]

    return SalinityMemory(month_start(files.months), read)
