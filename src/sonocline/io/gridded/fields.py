"""Describe the temperature, salinity and sound speed in a file, without reading their values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sonocline.errors import InputError
from sonocline.io.gridded.axes import find_axes, packing
from sonocline.io.gridded.containers import Container
from sonocline.io.gridded.grid import Grid, read_grid
from sonocline.io.gridded.names import QUANTITIES, candidates, stated_kind
from sonocline.io.gridded.products import Product, identify
from sonocline.io.gridded.times import Steps, read_steps
from sonocline.io.request import Request
from sonocline.io.units import to_standard


@dataclass(frozen=True, eq=False)
class Field:
    """One variable of one file. Its value is `scale` × what is stored + `offset`.

    Attributes:
        axes: For each dimension "time", "depth", "row", "column", or "" for one of length 1.
        chunks: The file's own chunk size along each axis, if it has chunks.
        steps: None for a mean field, which is added to the anomalies of every month.
        vouched: Whether the user gave the units.
        conversion: What `scale` and `offset` do to the units, if anything.
        assumptions: What neither the file nor the user has said.
    """

    path: Path
    name: str
    quantity: str
    product: Product
    axes: tuple[str, ...]
    chunks: dict[str, int]
    compressed: bool
    grid: Grid
    steps: Steps | None
    units: str
    vouched: bool
    kind: str
    scale: float
    offset: float
    conversion: str | None
    assumptions: tuple[str, ...]

    @property
    def is_anomaly(self) -> bool:
        """Whether a mean field must be added to it."""
        return bool(self.product.means) and self.name in self.product.variables.values()


class Header:
    """The fields of an open file: none, if it is a mask or holds only currents."""

    def __init__(self, file: Container, request: Request) -> None:
        self.file, self.request, self.product = file, request, identify(file)
        self._grids: dict[tuple[str, ...], tuple[Grid, dict[str, str]]] = {}

    def fields(self) -> Iterator[Field]:
        """Each quantity's variable, and its mean where that is kept apart."""
        for what, name in self.request.columns.items():
            if what not in QUANTITIES and name not in self.file.arrays:
                held = ", ".join(self.file.arrays)
                raise InputError(f"{self.file.path} has no variable {name!r}: it has {held}")
        for quantity in QUANTITIES:
            named = self.request.columns.get(quantity)
            for names in [[named]] if named else candidates(self.file, quantity, self.product):
                found = self._by_depth(names)
                if len(found) > 1:
                    raise InputError(
                        f"{self.file.path}: {' and '.join(found)} could each be the {quantity}: "
                        f"name one, as in --column {quantity}={min(found)}"
                    )
                if found:
                    break
            found |= self._by_depth([self.product.means.get(quantity, "")])
            yield from (self._field(name, quantity, axes) for name, axes in found.items())

    def _by_depth(self, names: list[str]) -> dict[str, dict[str, str]]:
        """The coordinates of those variables that the file has, and that have a depth."""
        arrays = {name: self.file.arrays[name] for name in names if name in self.file.arrays}
        found = {n: find_axes(self.file, a, self.request.columns) for n, a in arrays.items()}
        return {name: axes for name, axes in found.items() if "depth" in axes}

    def _field(self, name: str, quantity: str, axes: Mapping[str, str]) -> Field:
        array, given, product = self.file.arrays[name], self.request.units, self.product
        assumptions = []

        vertical = axes["depth"]
        level_units = given.get("depth") or given.get("pressure")
        level_units = level_units or self.file.arrays[vertical].text("units")
        if not (level_units := level_units or product.units.get("depth")):
            level_units = "dbar" if vertical.lower().startswith("pres") else "m"
            assumptions.append(f"{vertical!r} has no units and is taken to be in {level_units}")
        if (key := tuple(axes.values())) not in self._grids:
            self._grids[key] = read_grid(self.file, axes, level_units)
        grid, roles = self._grids[key]
        order = self._order(name, roles, axes.get("time"))

        units = given.get(quantity) or array.text("units") or product.units.get(quantity, "")
        if not units and quantity == "temperature":
            assumptions.append(f"{name!r} has no units and is taken to be in °C")
        where = f"{self.file.path}: {name!r}"
        (zero, one), conversion = to_standard(np.arange(2.0), quantity, units, where=where)
        scale, offset = packing(array)

        usual = QUANTITIES[quantity].kind
        kind = self.request.kinds.get(quantity) or stated_kind(
            name, array, quantity, units, product
        )
        if usual and not kind:
            assumptions.append(f"{name!r} is taken to be {usual} {quantity}")
        is_mean = name in product.means.values()
        return Field(
            path=self.file.path,
            name=name,
            quantity=quantity,
            product=product,
            axes=order,
            chunks=dict(zip(order, array.chunks or (), strict=False)),
            compressed=array.compressed,
            grid=grid,
            steps=None if is_mean else read_steps(self.file, axes.get("time"), product),
            units=units,
            vouched=quantity in given,
            kind=usual and (kind or usual),
            scale=(one - zero) * scale,
            offset=(one - zero) * offset + zero,
            conversion=conversion,
            assumptions=tuple(assumptions),
        )

    def _order(self, name: str, roles: Mapping[str, str], time: str | None) -> tuple[str, ...]:
        """What each dimension of a variable stands for."""
        array, dated = self.file.arrays[name], self.file.arrays[time].dims if time else ()
        for dim, size in zip(array.dims, array.shape, strict=True):
            if size != 1 and dim in roles and dim in dated:
                raise InputError(
                    f"{self.file.path}: each profile has a time and place of its own, which makes "
                    "no monthly series: save the casts as a table"
                )
            if size != 1 and dim not in roles and dim not in dated:
                raise InputError(
                    f"{self.file.path}: the dimension {dim!r} of {name!r} is not time, depth or "
                    f"place: pick one of its {size} entries, or give it a CF coordinate"
                )
        return tuple("time" if dim in dated else roles.get(dim, "") for dim in array.dims)
