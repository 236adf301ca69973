"""Write beside the target and rename, so that a failed run leaves the old file whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from sonocline.errors import InputError


def check_target(path: str | PathLike[str]) -> Path:
    """The file that `path` names, if a result may take its place."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise InputError(f"{path}: the folder {target.parent} does not exist: create it first")
    is_store = any((target / name).exists() for name in ("zarr.json", ".zgroup"))
    if target.is_dir() and not (
        target.suffix == ".zarr" and (is_store or not any(target.iterdir()))
    ):
        raise InputError(f"{path} is a folder that would be lost: give another name")
    return target


@contextmanager
def replacing(path: str | PathLike[str]) -> Iterator[Path]:
    """Yield a draft path, which becomes `path` only if the block ends without an error."""
    target = check_target(path)
    with TemporaryDirectory(
        prefix=f".{target.name}.", suffix=".partial", dir=target.parent
    ) as work:
        draft = Path(work, "draft")
        yield draft
        if draft.is_dir() and target.exists():
            target.rename(Path(work, "old"))  # a rename cannot put a folder over anything
        draft.replace(target)
