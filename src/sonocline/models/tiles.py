"""Turn lazy data that comes month by month into tiles that hold whole series.

Every tile needs every month, so doing that in memory would hold all of the data at once. Large
data is instead computed once, a chunk at a time, into a scratch folder, and the tiles are cut
from there. The folder lies in Dask's `temporary-directory`, and goes when Python exits.
"""

import itertools
import math
import os
import uuid
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import Floats
from sonocline.errors import InputError
from sonocline.io.computing import compute, is_lazy
from sonocline.io.output import write_zarr
from sonocline.limits import require_disk

TILE_BYTES = 48e6
IN_MEMORY_BYTES = 200e6

_default_parent: ContextVar[Path | None] = ContextVar("scratch", default=None)
_folders: list[TemporaryDirectory[str]] = []
# By the name of the Dask array that they came from, so that `fit` and `predict` share one copy.
_staged: dict[str, Any] = {}


def in_tiles(history: xr.Dataset) -> xr.Dataset:
    """`history`, chunked only between columns. Data in memory is returned as it is."""
    if not is_lazy(history):
        return history
    if len(history.dims) == 2:
        return history.compute()
    history = history.chunk({"depth": -1}).unify_chunks()
    tiles = _tiles(history)
    if len(history.chunksizes["time"]) > 1 and history.nbytes > IN_MEMORY_BYTES:
        _stage([v.data for v in history.values() if v.data.name not in _staged], tiles)
        history = history.copy(data={name: _staged[v.data.name] for name, v in history.items()})
    return history.chunk({"time": -1, **tiles})


def cells_in_memory(history: xr.Dataset) -> int:
    """How many cells of a tiled history are worked on at once: all, or a tile for each core."""
    first = next(iter(history.values()))
    cells = math.prod(first.shape[1:])
    if first.chunks:
        cells = min(cells, math.prod(first.data.chunksize[1:]) * (os.cpu_count() or 1))
    return cells * len(history)


def settled(result: xr.Dataset, description: str) -> xr.Dataset:
    """Compute a lazy result once, into memory or the scratch folder, for several later uses."""
    if not is_lazy(result):
        return result
    if result.nbytes <= IN_MEMORY_BYTES:
        return compute(result, description)
    store = _scratch(result.nbytes) / "result.zarr"
    write_zarr(result, store, description)
    return xr.open_zarr(store, consolidated=False)


@contextmanager
def scratch_in(folder: Path) -> Iterator[None]:
    """Inside this block, keep scratch files in `folder` unless Dask is configured otherwise."""
    token = _default_parent.set(folder)
    try:
        yield
    finally:
        _default_parent.reset(token)


def _tiles(history: xr.Dataset) -> dict[Hashable, tuple[int, ...]]:
    """Split each chunk into tiles of about `TILE_BYTES`, keeping whole rows where they fit."""
    time, depth, *space = next(iter(history.values())).dims
    columns = max(1, int(TILE_BYTES / (4 * history.sizes[time] * history.sizes[depth])))
    tiles = {}
    for dim in reversed(space):
        chunks = history.chunksizes[dim]
        step = min(columns, max(chunks))
        tiles[dim] = tuple(min(step, size - at) for size in chunks for at in range(0, size, step))
        columns = max(1, columns // step)
    return {dim: tiles[dim] for dim in space}


def _scratch(nbytes: int) -> Path:
    import dask

    parent = Path(
        dask.config.get("temporary-directory", None) or _default_parent.get() or gettempdir()
    )
    mend = "choose a smaller box, or set DASK_TEMPORARY_DIRECTORY to a larger disk"
    require_disk(nbytes, parent, what="the scratch copy of the data", mend=mend)
    _folders.append(TemporaryDirectory(prefix=".sonocline-scratch-", dir=parent))
    return Path(_folders[-1].name).resolve()


def _stage(arrays: list[Any], tiles: dict[Hashable, tuple[int, ...]]) -> None:
    import dask.array
    from dask.delayed import delayed

    if not arrays:
        return
    folder = _scratch(sum(array.nbytes for array in arrays))
    stems = {array.name: folder / str(number) for number, array in enumerate(arrays)}
    chunks = [(stems[a.name], *item) for a in arrays for item in np.ndenumerate(a.to_delayed())]
    # A reader that fills gaps from earlier months is quickest if it is taken through each part of
    # the grid month by month. Dask starts with the last name, so the names count down.
    chunks.sort(key=lambda chunk: chunk[1][::-1], reverse=True)
    stores = [
        delayed(_store)(chunk, _file(stem, block), dask_key_name=f"{folder.name}-{number:09}")
        for number, (stem, block, chunk) in enumerate(chunks)
    ]
    compute(delayed(len)(stores), "Reading")
    for array in arrays:
        sizes = (array.shape[:1], array.shape[1:2], *tiles.values())
        _staged[array.name] = dask.array.map_blocks(
            _cut, stems[array.name], array.chunks, chunks=sizes, meta=np.empty(0, np.float32)
        )


def _file(stem: Path, block: tuple[int, ...]) -> Path:
    return stem.with_name("-".join([stem.name, *map(str, block)]))


def _store(chunk: Floats, path: Path) -> None:
    """Write a chunk with its first axis in space outermost, so that a tile reads one stretch."""
    if not path.parent.is_dir():
        raise InputError(
            f"a worker cannot see {path.parent}: set DASK_TEMPORARY_DIRECTORY to a shared folder"
        )
    draft = path.with_name(uuid.uuid4().hex)  # a task may run twice at once if a worker is lost
    np.ascontiguousarray(np.moveaxis(chunk, 2, 0)).tofile(draft)
    draft.replace(path)


def _cut(stem: Path, chunks: tuple[tuple[int, ...], ...], block_info: Any = None) -> Floats:
    """Gather one tile from the stored chunks above it, one for each stretch of time."""
    months, (levels,), *space = chunks
    block, window = [], []
    for sizes, (start, stop) in zip(space, block_info[None]["array-location"][2:], strict=True):
        edges = [0, *itertools.accumulate(sizes)]
        block.append(int(np.searchsorted(edges, start, "right")) - 1)
        window.append(slice(start - edges[block[-1]], stop - edges[block[-1]]))
    rows, *rest = (sizes[index] for sizes, index in zip(space, block, strict=True))
    tile = np.empty(block_info[None]["chunk-shape"], np.float32)
    for index, part in enumerate(np.split(tile, np.cumsum(months[:-1], dtype=int))):
        shape = (rows, len(part), levels, *rest)
        stored = np.memmap(_file(stem, (index, 0, *block)), np.float32, "r", shape=shape)
        part[...] = np.moveaxis(stored, 0, 2)[:, :, *window]
    return tile
