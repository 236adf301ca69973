"""The user's choices on how observations are read."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sonocline.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Options:
    """The options of `sonocline.read`, which says what each means."""

    lat: Any = None
    lon: Any = None
    radius: float = 50.0
    salinity: float | None = None
    formula: str = "teos10"
    columns: Mapping[str, str] | None = None
    units: Mapping[str, str] | None = None
    dates: str | None = None
    temperature_kind: str | None = None
    salinity_kind: str | None = None

    def __post_init__(self) -> None:
        if not self.radius > 0:
            raise InputError(f"the radius is {self.radius} km: give one above 0")
