"""Download one NetCDF file by HTTP or FTP: whole, or not at all."""

import ftplib
import gzip
import shutil
import time
import zlib
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests

from sonocline.errors import InputError
from sonocline.io.atomic import replacing
from sonocline.io.netcdf import open_netcdf

PAUSES = (0, 1, 3, 9)  # seconds before each attempt
TIMEOUT = 60  # seconds of silence
CHUNK = 1 << 18  # bytes
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, *range(500, 600))


def download(url: str, target: Path, advance: Callable[[float], None]) -> bool:
    """Put the file at `url`, unpacked, at `target`. Return False if the server has no such file.

    `advance` is told each further share of the file that arrives; they add up to 1.
    """
    meter = _Meter(advance)
    try:
        for pause in PAUSES:
            time.sleep(pause)
            try:
                with replacing(target) as draft:
                    _transfer(url, draft, meter)
                    _unpack_and_check(draft)
                return True
            except (OSError, EOFError, ftplib.Error, zlib.error, _NotWholeError) as error:
                if _is_absent(error):
                    return False
                cause = error
                if _is_refused(error):
                    break
    finally:
        meter.reach(1)
    raise InputError(
        f"{url}: {_in_words(cause)}: run again later, which keeps the files already fetched, "
        "or give a mirror's address with --url"
    )


class _NotWholeError(Exception):
    """What arrived is no NetCDF file, or only part of one."""


class _Meter:
    """What pooch takes for a progress bar. A second attempt does not count the same bytes again."""

    def __init__(self, advance: Callable[[float], None]) -> None:
        self.total, self._advance, self._bytes, self._share = 0, advance, 0, 0.0

    def reach(self, share: float) -> None:
        self._advance(max(share - self._share, 0))
        self._share = max(share, self._share)

    def update(self, nbytes: int) -> None:
        self._bytes += nbytes
        self.reach(min(self._bytes / self.total, 1) if self.total else 0)

    def reset(self) -> None:
        self._bytes = 0

    close = reset


def _transfer(url: str, draft: Path, meter: _Meter) -> None:
    meter.reset()
    parts = urlsplit(url)
    if parts.scheme == "ftp":  # pooch takes the port apart from the address
        ftp = pooch.FTPDownloader(parts.port or ftplib.FTP_PORT, timeout=TIMEOUT, chunk_size=CHUNK)
        ftp(f"ftp://{parts.hostname}{parts.path}", draft, None)
    else:
        pooch.HTTPDownloader(meter, CHUNK, timeout=TIMEOUT)(url, draft, None)


def _unpack_and_check(draft: Path) -> None:
    """The products publish no checksums, and a server may send an error page as a success."""
    with draft.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    if packed:  # once now, rather than at every reading
        with gzip.open(draft.rename(draft.with_suffix(".gz"))) as source, draft.open("wb") as plain:
            shutil.copyfileobj(source, plain)
    try:
        with open_netcdf(draft):
            pass
    except InputError:
        raise _NotWholeError from None


def _status(error: Exception) -> int:
    """The code of an HTTP or FTP server's refusal; 0 for any other error."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code
    return int(str(error)[:3]) if isinstance(error, ftplib.error_perm) else 0


def _is_absent(error: Exception) -> bool:
    return _status(error) in (HTTPStatus.NOT_FOUND, 550)


def _is_refused(error: Exception) -> bool:
    """Whether asking again would get the same answer."""
    return isinstance(error, ftplib.error_perm) or _status(error) not in (0, *_PASSING)


def _in_words(error: Exception) -> str:
    if _status(error):
        return f"the server answered {_status(error)}"
    if isinstance(error, _NotWholeError | gzip.BadGzipFile | zlib.error | EOFError):
        return "the file arrived cut off, or is not NetCDF"
    if isinstance(error, requests.RequestException):
        return "the server cannot be reached, or broke off"
    return getattr(error, "strerror", None) or str(error)
