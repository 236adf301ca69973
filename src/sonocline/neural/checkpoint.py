"""Checkpoints: plain arrays, in a file named by a hash of all that decides a training."""

import atexit
import hashlib
import time
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np
import torch
from torch import Tensor

from sonocline.errors import InputError, notify
from sonocline.io.atomic import replacing
from sonocline.io.cache import cache_folder

SAVE_SECONDS = 2.0
SAVING_SHARE = 0.03  # of the training time, at most

_finished: set[Path] = set()  # in the cache, by this process


@atexit.register
def _remove_finished() -> None:
    for path in _finished:
        path.unlink(missing_ok=True)


def fingerprint(description: object, *tensors: Tensor) -> str:
    """A name that differs if the description, any tensor or the library's version does."""
    digest = hashlib.sha256(repr((version("sonocline"), description)).encode())
    for tensor in tensors:
        digest.update(repr(tensor.shape).encode())
        digest.update(tensor.contiguous().numpy(force=True).data)
    return digest.hexdigest()[:32]


class Checkpoint:
    """One training's file, in the user's folder or else in the cache.

    A folder of the user's keeps finished trainings, which then never run again. The cache holds
    them only until the program ends, for a command that is stopped while fitting the next one.
    """

    def __init__(self, folder: str | PathLike[str] | None, name: str) -> None:
        self.kept = folder is not None
        cache = cache_folder() / "checkpoints"
        self.path = Path(folder or cache).expanduser() / f"{name}.npz"
        self.due = time.monotonic() + SAVE_SECONDS
        if self.kept:
            try:
                self.path.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise InputError(
                    f"{folder} cannot be a folder of checkpoints ({error.strerror}): name another"
                ) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        if error is not None:
            _finished.clear()  # after Ctrl-C, say, the command will be run again

    def load(self) -> dict[str, Tensor]:
        """What was last saved; nothing if this training has not run before."""
        if not self.path.exists() or self.path in _finished:
            return {}
        try:
            with self.path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                return {name: torch.from_numpy(arrays[name]) for name in arrays}
        except (OSError, ValueError, EOFError, BadZipFile):
            notify(f"the checkpoint {self.path} is damaged, so training starts afresh")
            return {}

    def is_due(self) -> bool:
        """Whether enough work has been done since the last save to be worth keeping."""
        return time.monotonic() >= self.due

    def save(self, state: dict[str, Tensor]) -> None:
        """Replace the file. Failing to is no reason to give up the training."""
        began = time.monotonic()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with replacing(self.path) as draft, draft.open("wb") as file:
                arrays = {name: tensor.numpy(force=True) for name, tensor in state.items()}
                np.savez(file, allow_pickle=False, **arrays)
        except OSError as error:
            notify(f"training goes on without a checkpoint in {self.path.parent}: {error.strerror}")
        self.due = time.monotonic() + max(SAVE_SECONDS, (time.monotonic() - began) / SAVING_SHARE)

    def finish(self, state: dict[str, Tensor]) -> None:
        """Record that the training has ended."""
        if self.kept or self.path.exists():
            self.save(state)
        if not self.kept and self.path.exists():
            _finished.add(self.path)
