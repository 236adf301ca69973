"""Recognise the temperature, salinity and sound speed in a file, without reading their values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sonocline.errors import InputError, notify
from sonocline.io.gridded.axes import find_axes
from sonocline.io.gridded.containers import Array, Container
from sonocline.io.gridded.grid import Grid, read_grid
from sonocline.io.gridded.products import Product
from sonocline.io.gridded.times import Steps, read_steps
from sonocline.io.request import Request
from sonocline.io.units import kind_of, to_standard


@dataclass(frozen=True)
class Quantity:
    """How a quantity is told: by usual names, best first, else a standard name, else a word."""

    names: str
    standard_name: str
    word: str
    units: str
    kind: str


QUANTITIES = {
    "temperature": Quantity(
        "temperature temp water_temp t_an thetao pottmp votemper ptemp theta bigthetao",
        r"sea_water_(potential_|conservative_)?temperature",
        r"temp|^t$",
        "degC",
        "in-situ",
    ),
    "salinity": Quantity(
        "salinity salt so s_an vosaline psal sal",
        r"sea_water_(practical_|absolute_)?salinity",
        r"salin|salt|^s$",
        "1",
        "practical",
    ),
    "sound_speed": Quantity(
        "sound_speed", "speed_of_sound_in_sea_water", r"sound.?(speed|vel)|^s?sv?p$", "m/s", ""
    ),
}
_KIND_BY_NAME = dict.fromkeys(("thetao", "pottmp", "votemper", "ptemp", "theta"), "potential") | {
    "bigthetao": "conservative"
}
_DERIVED = re.compile(
    r"anom|err|uncert|std|deviation|weight|count|number|flag|qc|flux|tend|grad|incr|advec|air"
    r"|_(lower|upper|draws)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Field:
    """One variable of one file. Its value is `scale` × what is stored + `offset`.

    Attributes:
        axes: For each dimension "time", "depth", "row", "column", or "" for one of length 1.
        steps: None for a mean field, which is added to the anomalies of every month.
        notes: Conversions and assumptions, for the user.
    """

    path: Path
    name: str
    quantity: str
    product: Product
    axes: tuple[str, ...]
    chunks: dict[str, int]
    grid: Grid
    steps: Steps | None
    units: str
    kind: str
    scale: float
    offset: float
    notes: tuple[str, ...]

    @property
    def is_anomaly(self) -> bool:
        """Whether a mean field must be added to it."""
        return bool(self.product.means) and self.name in self.product.variables.values()


def read_fields(file: Container, product: Product, request: Request) -> Iterator[Field]:
    """The fields that `file` holds: none, if it is a mask or holds only currents."""
    for what, name in request.columns.items():
        if what not in QUANTITIES and name not in file.arrays:
            raise InputError(
                f"{file.path} has no variable {name!r}: it has {', '.join(file.arrays)}"
            )
    for quantity in QUANTITIES:
        for name in (_find(file, quantity, product, request), product.means.get(quantity)):
            if name in file.arrays:
                axes = find_axes(file, file.arrays[name], request.columns)
                if "depth" in axes:
                    yield _field(file, name, quantity, axes, product, request)


def _find(file: Container, quantity: str, product: Product, request: Request) -> str | None:
    if quantity in request.columns:
        return request.columns[quantity]
    told = QUANTITIES[quantity]
    folded = {name.lower(): name for name in file.arrays}
    for name in (product.variables.get(quantity, ""), *told.names.split()):
        if name.lower() in folded:
            return folded[name.lower()]
    plain = {
        name: array
        for name, array in file.arrays.items()
        if array.dims
        and name not in product.means.values()
        and not _DERIVED.search(f"{name} {array.text('long_name')}")
    }
    found = [
        n for n, a in plain.items() if re.fullmatch(told.standard_name, a.text("standard_name"))
    ]
    found = found or [
        name
        for name, array in plain.items()
        if array.dims != (name,)
        and not array.text("standard_name")
        and any(re.search(told.word, t, re.IGNORECASE) for t in (name, array.text("long_name")))
    ]
    found = [n for n in found if "depth" in find_axes(file, file.arrays[n], request.columns)]
    if len(found) > 1:
        raise InputError(
            f"{file.path}: {' and '.join(found)} could each be the {quantity}: "
            f"name one, as in --column {quantity}={found[0]}"
        )
    return found[0] if found else None


def _field(
    file: Container,
    name: str,
    quantity: str,
    axes: dict[str, str],
    product: Product,
    request: Request,
) -> Field:
    array = file.arrays[name]
    given = request.units.get("depth") or request.units.get("pressure")
    grid, roles = read_grid(file, axes, given=given, usual=product.units.get("depth"))
    is_mean = name in product.means.values()
    steps = None if is_mean else read_steps(file, axes.get("time"), product)
    for dim in file.arrays[axes["time"]].dims if "time" in axes else ():
        if dim in roles and array.shape[array.dims.index(dim)] > 1:
            raise InputError(
                f"{file.path}: each profile has a time and place of its own, so it is no monthly "
                "series: save the casts as a table"
            )
        roles[dim] = "time"
    for dim, size in zip(array.dims, array.shape, strict=True):
        if dim not in roles and size != 1:
            raise InputError(
                f"{file.path}: the dimension {dim!r} of {name!r} is not time, depth or place: "
                f"pick one of its {size} entries, or give it a CF coordinate"
            )
    order = tuple(roles.get(dim, "") for dim in array.dims)

    usual = product.units.get(quantity)
    units = (
        request.units.get(quantity) or array.text("units") or usual or QUANTITIES[quantity].units
    )
    if quantity == "temperature" and not (
        quantity in request.units or array.text("units") or usual
    ):
        notify(f"{name!r} has no units, and is taken to be in °C: if not, give units=")
    (zero, one), note = to_standard(np.arange(2.0), quantity, units, where=f"{file.path}: {name!r}")
    scale = (one - zero) * float(np.ravel(array.attrs.get("scale_factor", 1))[0])
    offset = (one - zero) * float(np.ravel(array.attrs.get("add_offset", 0))[0]) + zero
    kind = request.kinds.get(quantity) or _kind(name, array, units, quantity, product)
    notes = [note] if note else []
    if not kind and (kind := QUANTITIES[quantity].kind):
        notes.append(f"{quantity} taken as {kind}, the file does not say")
        if quantity == "temperature" or product.name == "IAP":
            notify(f"{name!r} is taken to be {kind} {quantity}: if not, give {quantity}_kind=")
    return Field(
        path=file.path,
        name=name,
        quantity=quantity,
        product=product,
        axes=order,
        chunks=dict(zip(order, array.chunks or (), strict=False)),
        grid=grid,
        steps=steps,
        units=units,
        kind=kind,
        scale=scale,
        offset=offset,
        notes=tuple(notes),
    )


def _kind(name: str, array: Array, units: str, quantity: str, product: Product) -> str | None:
    """The kind of temperature or salinity, if the file or its product tells."""
    standard = array.text("standard_name")
    stated = kind_of(f"{standard} {array.text('long_name')}".replace("_", " "))
    if quantity == "temperature":
        plain = "in-situ" if standard == "sea_water_temperature" else product.kinds.get(quantity)
        return stated if stated in _WARM else _KIND_BY_NAME.get(name.lower(), plain)
    if quantity == "salinity":
        if stated == "absolute":
            return stated
        if "practical" in standard or quantity in product.kinds:
            return "practical"
        if re.fullmatch(r"g ?(/ ?kg|kg\^?-1)", units, re.IGNORECASE):
            return "absolute"
        return "practical" if standard or array.text("units") else None
    return None


_WARM = ("potential", "conservative")
