"""What a study shows, and the folder that it is written to."""

import io
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr
from matplotlib.figure import Figure
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from sonocline.conventions import month_label, spoken_units
from sonocline.io.atomic import replacing
from sonocline.report import style
from sonocline.workflows.write import write

PUBLISHED = "published_"


@dataclass(frozen=True)
class Exhibit:
    """A table or a figure.

    Attributes:
        name: Its file's name, whose ending picks the format.
        content: A figure, or a table with one variable a column.
        caption: Stands above a table in the summary. One without is only written to its file.
        published: The paper's own table, whose index names a dimension and whose columns name
            variables; or else what its text says.
        finding: A sentence for the head of the summary.
    """

    name: str
    content: Figure | xr.Dataset
    caption: str = ""
    published: pd.DataFrame | str | None = None
    finding: str = ""


@dataclass
class Folder:
    """Writes each exhibit as it comes, so that a run that is stopped leaves what it has done.

    Attributes:
        path: The folder.
        verdict: Whether this is a reproduction, and why not.
        attrs: The data's provenance, and `reproduction`. Every file carries them.
        with_published: Whether the paper's figures may stand beside ours.
    """

    path: Path
    verdict: str
    attrs: dict[str, str]
    with_published: bool
    written: list[str] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)
    tables: dict[str, xr.Dataset] = field(default_factory=dict)
    printed: list[str] = field(default_factory=list)

    def add(self, exhibit: Exhibit) -> None:
        """Write one exhibit, and the summary so far."""
        if not self.written:
            self._clear()
        self.written.append(exhibit.name)
        _write_text(self.path / "work" / "files.txt", "\n".join(self.written))
        if isinstance(exhibit.content, Figure):
            style.footnote(exhibit.content, self._stamp())
            style.save(exhibit.content, self.path / exhibit.name)
        elif exhibit.name.endswith(".csv"):
            self._add_table(exhibit, exhibit.content)
        else:
            write(exhibit.content.assign_attrs(self.attrs), self.path / exhibit.name)
        self.findings += [exhibit.finding] if exhibit.finding else []
        unfinished = "UNFINISHED: run the same command again to go on."
        _write_text(self.path / "summary.txt", f"{unfinished}\n{self._summary()}")

    def finish(self) -> xr.DataTree:
        """Write the summary, and return it with the tables."""
        _write_text(self.path / "summary.txt", summary := self._summary())
        root = xr.Dataset(attrs=self.attrs | {"kind": "study", "summary": summary})
        return xr.DataTree.from_dict({"/": root} | self.tables)

    def _add_table(self, exhibit: Exhibit, table: xr.Dataset) -> None:
        caption, published = exhibit.caption, exhibit.published if self.with_published else None
        if isinstance(published, str):
            caption += f"\nPublished: {published}."
        elif published is not None:
            table = beside(table, published)
        table = table.assign_attrs(self.attrs, caption=caption)
        self.tables[Path(exhibit.name).stem] = table
        self.printed += [f"{caption}\n{as_text(table)}"] if caption else []
        write(table.assign(reproduction=self.attrs["reproduction"]), self.path / exhibit.name)

    def _summary(self) -> str:
        return "\n\n".join(["\n".join([*self.findings, self.verdict]), *self.printed])

    def _stamp(self) -> str:
        if self.attrs["reproduction"] == "yes":
            return "BOA-Argo"
        return "SIMULATED DATA, no reproduction" if "simulated" in self.attrs else "No reproduction"

    def _clear(self) -> None:
        """Remove an earlier run's exhibits, which could be taken for this one's."""
        with suppress(FileNotFoundError):
            for name in (self.path / "work" / "files.txt").read_text("utf-8").split():
                (self.path / Path(name).name).unlink(missing_ok=True)


def beside(table: xr.Dataset, published: pd.DataFrame) -> xr.Dataset:
    """Add `published_NAME` for the rows that the paper has.

    A published table without a `model` axis is that of our first model.
    """
    theirs, dim = published.to_xarray(), str(published.index.name)
    # The papers call BOA-Argo's pressure levels metres, so depths differ by up to 1.3%.
    near = {"method": "nearest", "tolerance": 25} if dim == "depth" else {}
    theirs = theirs.reindex({dim: table[dim].values}, **near)
    if dim != "model" and "model" in table.dims:
        theirs = theirs.where(table.model == table.model.values[0])
    for name, values in theirs.items():
        attrs = table[name].attrs | {"long_name": f"published {table[name].long_name}"}
        values = values.drop_vars(list(values.coords)).transpose(*table[name].dims)
        table = table.assign({f"{PUBLISHED}{name}": values.assign_attrs(attrs)})
    return table


def as_text(table: xr.Dataset) -> str:
    """A table as it is printed: `NAME_sd` follows its value after ±, and a gap is a dash."""
    dims = [str(dim) for dim in max(table.values(), key=lambda v: v.ndim).dims]
    names = [str(name) for name in table if not str(name).endswith("_sd")]
    rows = table.to_dataframe(dims).reset_index()
    heads = [Column(Text(_heading(table[dim])), no_wrap=True) for dim in dims]
    cells = [[_label(value) for value in rows[dim]] for dim in dims]
    for name in names:
        decimals = table[name].attrs.get("decimals", 0)
        sd = rows.get(f"{name}_sd", rows[name] * np.nan)
        form = "g" if name.startswith(PUBLISHED) else f".{decimals}f"
        cells.append([_number(value, s, form) for value, s in zip(rows[name], sd, strict=True)])
        heading = _heading(table[name])
        width = max(len(heading) // 3 + 1, *map(len, [*cells[-1], *heading.split()]))
        heads.append(Column(Text(heading), justify="right", width=width))
    text = Table(*heads, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for row in zip(*cells, strict=True):
        text.add_row(*map(Text, row))
    console = Console(file=io.StringIO(), width=1000, color_system=None, force_jupyter=False)
    with console.capture() as captured:
        console.print(text)
    return "\n".join(line.rstrip() for line in captured.get().splitlines())


def _heading(column: xr.DataArray) -> str:
    units = spoken_units(column)
    return str(column.attrs.get("long_name", column.name)) + (f" ({units})" if units else "")


def _label(value: object) -> str:
    if isinstance(value, pd.Timestamp):
        return month_label(value)
    return f"{value:.0f}" if isinstance(value, float) else str(value)


def _number(value: float, sd: float, form: str) -> str:
    if np.isnan(value):
        return "-"
    return f"{value:{form}}" + ("" if np.isnan(sd) else f" ± {sd:{form}}")


def _write_text(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text + "\n", encoding="utf-8")
