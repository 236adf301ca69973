"""Options that several commands share.

A command decorated with `@reads_data` takes a parameter `reading`, and gets in it the keyword
arguments for `read` that the user gave: all of the options of `_reading` below.
"""

import functools
import inspect
import json
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from sonocline.errors import InputError

if TYPE_CHECKING:
    import xarray as xr


def _option(*names: str, help: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, show_default=True)


_OWN_OPTIONS = {"data", "model", "models", "months", "leads", "level", "draws", "seed", "variable"}

Reading: TypeAlias = dict[str, Any]

_DATA = typer.Argument(metavar="DATA", help="Files, folders or glob patterns.")
Data = Annotated[list[str], _DATA]
OptionalData = Annotated[list[str] | None, _DATA]
_OUTPUT = _option(
    "-o", "--output", metavar="OUT", help="The file to write; its ending picks the format."
)
Output = Annotated[Path, _OUTPUT]
OptionalOutput = Annotated[Path | None, _OUTPUT]
ModelName = Annotated[
    str, _option("--model", metavar="NAME", help="A name, a model file, or package.module:Class.")
]
Settings = Annotated[
    list[str] | None, _option("--set", metavar="KEY=VALUE", help="A setting of the model.")
]
Device = Annotated[
    str | None, _option(metavar="NAME", help="Where a network trains: cpu, cuda, ... A GPU if any.")
]
Checkpoint = Annotated[
    Path | None, _option(metavar="PATH", help="Where a network keeps its training, to resume it.")
]
Seed = Annotated[int, _option(help="Fixes training and draws.")]
Level = Annotated[float, _option(help="The share of outcomes that the interval holds.")]
Scheduler = Annotated[
    str | None, _option(metavar="ADDRESS", help="Run on this dask.distributed cluster.")
]


def _reading(
    lat: Annotated[str | None, _option(metavar="LAT[:LAT]", help="A latitude, or a range.")] = None,
    lon: Annotated[
        str | None, _option(metavar="LON[:LON]", help="A longitude, or a range from west to east.")
    ] = None,
    radius: Annotated[
        float | None, _option(metavar="KM", help="Pool the casts this near the point; 50 if unset.")
    ] = None,
    salinity: Annotated[float | None, _option(help="Stands in for missing salinity.")] = None,
    formula: Annotated[
        str | None, _option(metavar="NAME", help="The sound speed formula; teos10 if unset.")
    ] = None,
    column: Annotated[
        list[str] | None,
        _option(metavar="WHAT=NAME", help="Name a column or variable, as in temperature=T90."),
    ] = None,
    units: Annotated[
        list[str] | None, _option(metavar="WHAT=UNITS", help="Give units, as in depth=dbar.")
    ] = None,
    dates: Annotated[
        str | None, _option(metavar="dmy|mdy", help="The order of day and month in a table.")
    ] = None,
    temperature_kind: Annotated[
        str | None, _option(metavar="KIND", help="in-situ, potential or conservative.")
    ] = None,
    salinity_kind: Annotated[
        str | None, _option(metavar="KIND", help="practical or absolute.")
    ] = None,
) -> Reading:
    given = {
        "lat": degrees(lat, "--lat", "NS"),
        "lon": degrees(lon, "--lon", "EW"),
        "radius": radius,
        "salinity": salinity,
        "formula": formula,
        "columns": pairs(column, "--column") or None,
        "units": pairs(units, "--units") or None,
        "dates": dates,
        "temperature_kind": temperature_kind,
        "salinity_kind": salinity_kind,
    }
    return {name: value for name, value in given.items() if value is not None}


def reads_data(command: Callable[..., None]) -> Callable[..., None]:
    """Put the reading options in the place of a command's parameter `reading`."""
    shared = inspect.signature(_reading).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "reading"]

    @functools.wraps(command)
    def run(**options: Any) -> None:
        reading = _reading(**{name: options.pop(name) for name in shared})
        command(reading=reading, **options)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]
    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {p.name: p.annotation for p in parameters}
    return run


def degrees(text: str | None, option: str, hemispheres: str) -> float | tuple[float, float] | None:
    """A position or a range, as typed.

    >>> degrees("145W", "--lon", "EW"), degrees("-10:24.5°N", "--lat", "NS")
    (-145.0, (-10.0, 24.5))
    """
    if text is None:
        return None

    def number(part: str) -> float:
        digits = part.strip().upper().replace("−", "-")
        if digits.endswith(tuple(hemispheres)) and not digits.startswith("-"):
            digits = "-" * hemispheres.index(digits[-1]) + digits[:-1]
        return float(digits.rstrip("° "))

    try:
        first, colon, second = text.partition(":")
        return (number(first), number(second)) if colon else number(first)
    except ValueError:
        raise InputError(
            f"{option} {text}: write decimal degrees, such as -24.5, or a range, such as 15.5:34.5"
        ) from None


def pairs(items: list[str] | None, option: str) -> dict[str, str]:
    """Repeated `KEY=VALUE` options as a mapping."""
    split = [item.partition("=") for item in items or []]
    if bad := [key for key, equals, _ in split if not equals]:
        raise InputError(f"{option} {bad[0]}: write it as KEY=VALUE")
    return {key.strip(): value.strip() for key, _, value in split}


def listed(text: str | None) -> list[str]:
    """The items of a comma-separated option."""
    return [item.strip() for item in (text or "").split(",") if item.strip()]


def model_settings(
    items: list[str] | None, device: str | None = None, checkpoint: Path | None = None
) -> dict[str, Any]:
    """The settings of `--set`, `--device` and `--checkpoint`, with numbers as numbers.

    >>> model_settings(["window=24", "recipe=paper"], "cpu")
    {'window': 24, 'recipe': 'paper', 'device': 'cpu'}
    """

    def value(text: str) -> Any:
        try:
            return json.loads(text.lower() if text.lower() in ("true", "false") else text)
        except ValueError:
            return text

    settings = {key.replace("-", "_"): value(text) for key, text in pairs(items, "--set").items()}
    if own := settings.keys() & _OWN_OPTIONS:
        raise InputError(f"--set {min(own)} is no setting of a model: use the command's own option")
    extra = {"device": device, "checkpoint": checkpoint}
    return settings | {key: str(given) for key, given in extra.items() if given}


def allow_local_models(*names: str | None) -> None:
    """Let `module:Class` name a file in the working folder, as it does for `python -m`."""
    if any(name and ":" in name for name in names):
        sys.path.append(str(Path.cwd()))


@contextmanager
def running(
    output: Path | None, scheduler: str | None = None, keep: Iterable[str | Path | None] = ()
) -> Iterator[None]:
    """Check the output's name before any work is done, and join the cluster if one is given.

    `keep` names the command's other files, which the output may not replace.
    """
    from sonocline.io.computing import connect
    from sonocline.io.scratch import writing_to
    from sonocline.workflows.write import check_output

    with ExitStack() as stack:
        if output is not None:
            target = check_output(output)
            spare(keep, output)
            stack.enter_context(writing_to(target))
        if scheduler:
            stack.enter_context(connect(scheduler))
        yield


def spare(keep: Iterable[str | Path | None], output: Path | None) -> None:
    """Refuse an output that would replace one of the files, folders or patterns in `keep`."""
    if output and any(_takes_in(str(n), output.expanduser().resolve()) for n in keep if n):
        raise InputError(f"{output} is an input or the saved model: give another name")


def _takes_in(name: str, target: Path) -> bool:
    """Whether a file, folder or pattern is, or holds, `target`."""
    from sonocline.io.sources import find_files

    named = Path(name).expanduser().resolve()
    if named == target or named.is_file() or not target.exists():
        return named == target
    with warnings.catch_warnings(action="ignore"), suppress(InputError):
        return any(path.resolve() == target for path in find_files(name).paths)
    return False


def history(data: list[str], reading: Reading, scheduler: str | None) -> "xr.Dataset":
    """Read the data; lazily whatever its size if there is a cluster to hand the work to."""
    from sonocline.io.reader import read

    ocean = read(data, **reading)
    return ocean.chunk() if scheduler else ocean


def deliver(result: "xr.Dataset", output: Path | None, **options: Any) -> None:
    """Write a result if there is a file to write it to, and print its summary."""
    from sonocline.workflows.write import write

    if output is not None:
        write(result, output, **options)
    print(result.attrs["summary"])
    if output is not None:
        print(f"Wrote {output}")
