"""How the library tells users of their mistakes, and of what it did on their behalf."""

import warnings
from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


class InputError(ValueError):
    """A mistake that the user can mend. Its one line names the file, the cause and the mend."""


class Notice(UserWarning):
    """Something done on the user's behalf that they should know of, such as a filled gap."""


def notify(message: str) -> None:
    """Issue a one-line `Notice`. The command prints it on standard error."""
    warnings.warn(message, Notice, stacklevel=2)


def choose(options: Mapping[str, T], name: str, what: str) -> T:
    """Look a name up in any letter case, or list the names that would do.

    >>> choose({"linear": 1, "pchip": 3}, "PCHIP", "method")
    3
    """
    try:
        return options[str(name).lower()]
    except KeyError:
        raise InputError(f"unknown {what} {name!r}: choose from {', '.join(options)}") from None
