"""Run Dask work with progress, on local threads or on whichever cluster is current."""

import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache
from typing import Any, TypeVar

import xarray as xr
from threadpoolctl import ThreadpoolController

from sonocline.errors import InputError
from sonocline.progress import progress

T = TypeVar("T")

CONNECT_SECONDS = 10


def is_lazy(data: xr.Dataset) -> bool:
    """Whether any variable is backed by Dask."""
    return any(variable.chunks is not None for variable in data.variables.values())


def compute(work: T, description: str) -> T:
    """Compute a lazy xarray object or other Dask collection, and show how far it has come."""
    with progress(description, 1.0) as advance:
        return _on_cluster(work, advance) if current_client() else _on_threads(work, advance)


def current_client() -> Any:
    """The dask.distributed client in use, or None."""
    try:
        return sys.modules["distributed"].default_client()
    except (KeyError, ValueError):
        return None


def connect(address: str) -> Any:
    """A client of the dask.distributed scheduler at `address`, for use in a `with` block."""
    from distributed import Client

    try:
        # A default client that fails to connect stays the default, so another one tries first.
        Client(address, timeout=CONNECT_SECONDS, set_as_default=False).close()
        return Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}: start one with `dask scheduler`, "
            "and give its address as tcp://HOST:PORT"
        ) from error


def one_blas_thread() -> AbstractContextManager[Any]:
    """Keep BLAS from starting threads of its own under ours."""
    return _blas().limit(limits=1, user_api="blas")


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController()


def _on_threads(work: Any, advance: Callable[[float], None]) -> Any:
    import dask
    from dask.callbacks import Callback
    from dask.system import CPU_COUNT

    def finished(key: Any, result: Any, graph: Any, state: dict[str, Any], worker: Any) -> None:
        advance(1 / sum(len(state[stage]) for stage in ("ready", "waiting", "running", "finished")))

    # Dask's own pool would go on writing, after an error or Ctrl-C, into a draft being removed.
    pool = ThreadPoolExecutor(dask.config.get("num_workers", None) or CPU_COUNT)
    with one_blas_thread(), Callback(posttask=finished), pool:
        return work.compute(pool=pool)


def _on_cluster(work: Any, advance: Callable[[float], None]) -> Any:
    from distributed import futures_of
    from distributed.diagnostics.progressbar import TextProgressBar

    class Follower(TextProgressBar):
        """Dask's own bar has no time left, and writes to standard output."""

        shown = 0.0

        def _draw_bar(self, remaining: int, all: int, **_: Any) -> None:
            share = 1 - remaining / max(all, 1)
            advance(share - self.shown)
            self.shown = share

        def _draw_stop(self, **_: Any) -> None:
            pass

    running = work.persist()
    if futures := futures_of(running):
        _await_acceptance(futures[0])
        Follower(futures)
    return running.compute()


def _await_acceptance(future: Any) -> None:
    """Dask's bar would wait for ever for a graph that the scheduler could not load."""
    client = future.client
    while True:
        done = future.done()
        if any(client.sync(client.scheduler.get_task_status, keys=[future.key]).values()):
            return
        if done:
            raise InputError(
                f"the Dask scheduler at {client.scheduler.address} could not load the work: "
                "install the same sonocline, and any model of your own, on it and on its workers"
            ) from future.exception()
        time.sleep(0.05)
