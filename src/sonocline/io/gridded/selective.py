"""A Dask array that passes a selection on to its source.

Dask itself computes every block that a selection touches, and then cuts it. With a block for each
month, one point of the global ocean would cost as much as all of it.
"""

from dataclasses import dataclass
from typing import Any

import dask.array as da
import numpy as np

from sonocline.conventions import Integers


def selective(source: Any, chunks: tuple[int, ...]) -> da.Array:
    """Like `dask.array.from_array`, for a `source` that is indexed by a tuple of slices."""
    return _Selective.of(source, chunks, [np.arange(size) for size in source.shape])


@dataclass(frozen=True)
class _Window:
    """The part of `source` that starts at `corner`."""

    source: Any
    corner: tuple[int, ...]
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    ndim: int

    def __getitem__(self, key: tuple[slice, ...]) -> Any:
        starts = zip(key, self.corner, strict=True)
        return self.source[tuple(slice(at + k.start, at + k.stop) for k, at in starts)]


class _Selective(da.Array):
    """Remembers, for each axis of the source, the index or the indices that it holds."""

    _origin: tuple[str, Any, tuple[int, ...], list[Integers]]

    @classmethod
    def of(cls, source: Any, chunks: tuple[int, ...], picks: list[Integers]) -> "_Selective":
        corner = tuple(int(pick.min()) for pick in picks)
        shape = tuple(int(np.ptp(pick)) + 1 for pick in picks)
        cuts = tuple(  # where the whole array is cut
            tuple(np.unique_counts(np.arange(at, at + size) // step).counts.tolist())
            for at, size, step in zip(corner, shape, chunks, strict=True)
        )
        window = _Window(source, corner, shape, source.dtype, len(shape))
        meta = np.empty((0,) * len(shape), source.dtype)
        plain = da.from_array(window, cuts, name=False, meta=meta, asarray=True, fancy=False)
        for axis in reversed(range(len(picks))):
            within = picks[axis] - corner[axis]
            if not np.array_equal(within, np.arange(shape[axis])):
                plain = plain[(*[slice(None)] * axis, within if within.ndim else 0)]
        array = cls(plain.dask, plain.name, plain.chunks, meta=plain)
        array._origin = array.name, source, chunks, picks
        return array

    def __getitem__(self, key: Any) -> da.Array:
        cut = super().__getitem__(key)  # which also checks the key
        name, source, chunks, picks = self._origin
        key = key if isinstance(key, tuple) else (key,)
        key = key[:-1] if key and key[-1] is ... else key
        # An assignment gives the array a new name, and values that the source does not have.
        if name != self.name or cut is self or not cut.size or not all(map(_is_plain, key)):
            return cut
        indices = iter(key)
        picks = [pick[next(indices, slice(None))] if pick.ndim else pick for pick in picks]
        return self.of(source, chunks, picks)


def _is_plain(index: Any) -> bool:
    if isinstance(index, np.ndarray):
        return index.ndim == 1 and index.dtype.kind == "i"
    return isinstance(index, slice | np.integer) or type(index) is int
