"""Scratch folders for work that is larger than memory, and the room that a command needs."""

import shutil
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from sonocline.io.computing import current_client
from sonocline.io.output import require_rows
from sonocline.limits import require_disk

_output: ContextVar[Path | None] = ContextVar("output", default=None)


class Scratch:
    """A folder for `nbytes`, which is removed with this object, or at the latest on exit.

    A cluster may still read it when nothing here refers to it, so there it lasts as the client
    does. A worker's copy of the object removes nothing.
    """

    def __init__(self, nbytes: int) -> None:
        parent = _parent()
        mend = "choose a smaller box, or set DASK_TEMPORARY_DIRECTORY to a larger disk"
        require_disk(nbytes, parent, what="the scratch copy of the data", mend=mend)
        self.path = Path(mkdtemp(prefix=".sonocline-scratch-", dir=parent)).resolve()
        weakref.finalize(current_client() or self, shutil.rmtree, self.path, ignore_errors=True)


@contextmanager
def writing_to(output: Path) -> Iterator[None]:
    """Inside this block, keep scratch folders beside `output`, unless Dask names another place.

    That disk is a real one, and workers can see it.
    """
    token = _output.set(output)
    try:
        yield
    finally:
        _output.reset(token)


def require_output_room(nbytes: int, *, rows: int, scratch: int) -> None:
    """Refuse a result that the output of `writing_to` cannot hold beside `scratch` bytes."""
    if (output := _output.get()) is None:
        return
    if output.suffix.lower() == ".csv":
        require_rows(rows)
    elif output.suffix.lower() in (".nc", ".zarr"):
        what = output.name
        if scratch and _parent().stat().st_dev == output.parent.stat().st_dev:
            nbytes, what = nbytes + scratch, f"{what}, with the scratch copy of the data,"
        mend = "write to a larger disk, or ask for a smaller box or fewer months"
        require_disk(nbytes, output.parent, what=what, mend=mend)


def _parent() -> Path:
    import dask

    output = _output.get()
    default = output.parent if output else gettempdir()
    return Path(dask.config.get("temporary-directory", None) or default)
