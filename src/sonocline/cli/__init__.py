"""The `sonocline` command. Each subcommand is a function in a module of the same name."""

import atexit
import gc
import importlib
import signal
import sys
import threading
import warnings
from collections.abc import Sequence
from typing import Annotated, Any, NoReturn

import typer

from sonocline.errors import InputError, Notice

COMMANDS = (
    "demo",
    "inspect",
    "forecast",
    "backtest",
    "profile",
    "compare",
    "thermocline",
    "reproduce",
    "fetch",
)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run one command, and exit. A user's mistake gives one line and no traceback."""
    if arguments is None:
        # The process is ours. Searching the libraries' objects for cycles, as they are imported
        # and again on exit, would take a fifth of a small forecast's time.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    arguments = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if threading.current_thread() is threading.main_thread():
        # Unwind when told to stop, so that drafts and scratch files are removed.
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    with warnings.catch_warnings():
        warnings.simplefilter("default", Notice)
        warnings.showwarning = _show
        try:
            status = _application(arguments[0])(arguments, "sonocline", standalone_mode=False)
        except typer.TyperException as error:
            _fail(f"{error.format_message().rstrip('.')}: see --help", 2)
        except InputError as error:
            _fail(str(error), 1)
        except OSError as error:
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    sys.exit(status or 0)


def _application(first: str) -> typer.Typer:
    application = typer.Typer(
        add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    application.callback()(_root)
    for name in [first] if first in COMMANDS else COMMANDS:
        application.command(name)(getattr(importlib.import_module(f"{__name__}.{name}"), name))
    return application


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"sonocline {version('sonocline')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Forecast the ocean's sound speed and thermocline, months ahead."""


def _show(message: Warning | str, *_: Any, **__: Any) -> None:
    print(f"note: {message}", file=sys.stderr)


def _fail(message: str, status: int) -> NoReturn:
    print("error:", *message.split(), file=sys.stderr)
    sys.exit(status)
