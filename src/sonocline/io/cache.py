"""Where downloads and checkpoints are kept."""

import os
from pathlib import Path

import pooch


def cache_folder() -> Path:
    """`SONOCLINE_CACHE` from the environment, or else sonocline's folder in the user's cache."""
    return Path(os.environ.get("SONOCLINE_CACHE") or pooch.os_cache("sonocline")).expanduser()
