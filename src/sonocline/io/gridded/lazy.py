"""Variables too large for memory, as Dask arrays whose tasks each read and convert one block."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import prod
from typing import Any
from uuid import uuid4

import dask.array as da
import numpy as np
import xarray as xr

from sonocline.atlas.climatology import nominal_caveat
from sonocline.conventions import Floats, month_start
from sonocline.errors import notify
from sonocline.io import water
from sonocline.io.gridded.catalogue import Catalogue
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
    meta = np.empty((0,) * len(chunks), np.float32)
    data = files.frame()
    for name in names:
        blocks = _Blocks(name, files, request, uuid4().hex)
        key = f"read-{name}-{blocks.token}"
        data[name] = files.dims, da.from_array(blocks, chunks, key, asarray=True, meta=meta)
    return data


def _report_missing_salinity(files: Catalogue, request: Request) -> None:
    """The true share is known only once all is read, so it is judged by months and a sample."""
    share = 1.0
    if salinity := files.series.get("salinity"):
        months = np.unique(files.main.month)
        held = np.isin(months, salinity.month)
        sample = files.sample(BLOCK, month=months[held].max(initial=months[0])).read()
        known = np.isfinite(sample.temperature.values)
        holes = np.isnan(sample.salinity.values[known]).sum() / max(known.sum(), 1)
        share = 1 - held.mean() * (1 - holes)
    if share:
        frame = files.frame()
        lat, lon = xr.broadcast(frame.lat, frame.lon)
        origin = "the record's earlier values or the Levitus atlas"
        origin += nominal_caveat(lat=lat, lon=lon)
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
    while prod(chunks) * levels > 4 * BLOCK and max(chunks) > 1:  # unpack twice, but stay small
        chunks[np.argmax(chunks)] = (max(chunks) + 1) // 2
    for axis in reversed(range(len(chunks))):
        chunks[axis] = min(sizes[axis], chunks[axis] * max(1, BLOCK // (prod(chunks) * levels)))
    return int(chunks[0]), levels, *map(int, chunks[1:])


@dataclass(frozen=True, eq=False)
class _Blocks:
    """One variable, computed for whatever it is indexed with.

    Dask passes a selection on to its source, so a point of the global ocean reads only that point.
    """

    name: str
    files: Catalogue
    request: Request
    token: str

    dtype = np.dtype(np.float32)

    @property
    def shape(self) -> tuple[int, ...]:
        return self.files.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def __getitem__(self, key: tuple[Any, ...]) -> Floats:
        indices = [index for index in key if index is not None]
        picks = [np.arange(size)[index] for index, size in zip(indices, self.shape, strict=True)]
        if not all(pick.size for pick in picks):
            return np.broadcast_to(np.float32(0), self.shape)[key]
        bounds = [slice(int(pick.min()), int(pick.max()) + 1) for pick in picks]
        bounds[1] = slice(0, None)  # salinity is filled by whole columns
        months, _, *places = bounds
        values = self._compute(self.files.part(months, *places), places)[self.name].values
        for axis in reversed(range(self.ndim)):
            within = picks[axis] - bounds[axis].start
            if not np.array_equal(within, range(values.shape[axis])):
                values = values.take(within, axis)
        return values.reshape(np.broadcast_to(0, self.shape)[key].shape)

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
        if self.name == "temperature":
            return data
        return water.with_sound_speed(data, self.request.formula)


@dataclass(frozen=True)
class _Tile:
    token: str
    places: str
    files: Catalogue = field(compare=False)


@lru_cache(maxsize=4)
def _memory(tile: _Tile) -> SalinityMemory | None:
    """A tile's tasks share what its salinity has been. It is read only if a block has holes."""
    if "salinity" not in tile.files.series:
        return None
    files = replace(tile.files, series={"salinity": tile.files.series["salinity"]})

    def read(month: int) -> Floats:
        data = files.part(slice(month, month + 1)).read()
        return water.with_practical_salinity(data, files.kinds).salinity.values[0]

    return SalinityMemory(month_start(files.months), read)
