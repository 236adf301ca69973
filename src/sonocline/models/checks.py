"""Refuse the counts and levels that no forecast can have."""

import numbers

from sonocline.errors import InputError


def require_whole(value: object, what: str, least: int, most: int) -> None:
    """Refuse anything but a whole number within the limits."""
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise InputError(f"{what} must be a whole number from {least} to {most}, not {value}")


def require_level(level: float) -> None:
    """Refuse an interval's level that is not a share."""
    if not 0 < level < 1:
        raise InputError(f"the level must lie between 0 and 1, such as 0.9 for 90%, not {level}")
