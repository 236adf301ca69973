"""Read files that were downloaded packed, as .gz or inside a .zip."""

import gzip
import shutil
import threading
import zipfile
import zlib
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO

from sonocline.errors import InputError
from sonocline.limits import require_disk

_UNPACKING = threading.Lock()


def members(archive: Path) -> list[Path]:
    """The files in a zip archive, each named as if the archive were a folder."""
    try:
        with zipfile.ZipFile(archive) as packed:
            return [archive / entry.filename for entry in packed.infolist() if not entry.is_dir()]
    except zipfile.BadZipFile:
        raise InputError(f"{archive} is cut off or damaged: download it again") from None


def unpacked(path: Path) -> Path:
    """A plain file with the content of `path`: itself, or a copy that lasts as long as the process.

    NetCDF is read by seeking, which a compressed stream does not allow.
    """
    packed = next((p for p in path.parents if p.suffix.lower() == ".zip" and p.is_file()), path)
    if packed is path and path.suffix.lower() != ".gz":
        return path
    with _UNPACKING:
        return _unpack(path, packed, packed.stat().st_mtime_ns)


@cache
def _scratch() -> TemporaryDirectory[str]:
    return TemporaryDirectory(prefix="sonocline-")


@cache
def _unpack(path: Path, packed: Path, _modified: int) -> Path:
    copy = Path(mkdtemp(dir=_scratch().name), path.name)
    try:
        if packed is path:
            size = 4 * packed.stat().st_size  # gzip records the true size only up to 4 GB
            with gzip.open(packed) as stream:
                _copy(stream, copy, size)
        else:
            with zipfile.ZipFile(packed) as archive:
                entry = archive.getinfo(path.relative_to(packed).as_posix())
                _copy(archive.open(entry), copy, entry.file_size)
    except (EOFError, gzip.BadGzipFile, zipfile.BadZipFile, zlib.error):
        raise InputError(f"{packed} is cut off or damaged: download it again") from None
    return copy


def _copy(stream: gzip.GzipFile | IO[bytes], copy: Path, size: int) -> None:
    with stream, copy.open("wb") as plain:
        require_disk(size, copy.parent, what=f"unpacking {copy.name}", mend="set TMPDIR elsewhere")
        shutil.copyfileobj(stream, plain, 2**20)
