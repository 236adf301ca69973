"""What each product's files leave unsaid. A new product is one more row."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from sonocline.io.gridded.containers import Container

YEAR_FOLDER = re.compile(r"(?<!\d)(19|20)\d\d$")  # such as 2004 or BOA_Argo_2004


@dataclass(frozen=True)
class Product:
    """One row of the table. A file's own attributes come before `kinds` and `units`.

    Attributes:
        name: As it is printed.
        marks: A pattern found in the file's name, title, source or variable names.
        variables: The variable that holds each quantity.
        means: Where `variables` are anomalies, the variable to add to each.
        kinds: The kind of temperature or salinity.
        units: The units of a quantity, or of the vertical axis under "depth".
        dated: A pattern for file names that give the date better than the time axis does.
        climatology: Whether the files stand for no year in particular.
        fills: Values that mean land without being declared.
    """

    name: str
    marks: str = ""
    variables: Mapping[str, str] = field(default_factory=dict)
    means: Mapping[str, str] = field(default_factory=dict)
    kinds: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    dated: str = ""
    climatology: bool = False
    fills: tuple[float, ...] = ()

    def date_in(self, path: Path) -> re.Match[str] | None:
        """The `year` and `month`, or a climatology's `period`, in a file's name."""
        return re.search(self.dated, path.name, re.IGNORECASE) if self.dated else None


_IN_SITU = {"temperature": "in-situ", "salinity": "practical"}
_POTENTIAL = {"temperature": "potential", "salinity": "practical"}
_METRIC = {"temperature": "degC", "depth": "m"}

PRODUCTS = (
    Product(
        "BOA-Argo",
        marks=r"boa.?argo|\bCMLD\b|\.mat\b",
        variables={"temperature": "temp", "salinity": "salt"},
        kinds=_IN_SITU,
        units={"temperature": "degC", "depth": "dbar"},
        dated=r"BOA_Argo_(?P<year>\d{4})_(?P<month>\d\d)(?!\d)",
    ),
    Product(
        "Roemmich-Gilson",
        marks=r"roemmich|ARGO_(TEMPERATURE|SALINITY)_(MEAN|ANOMALY)",
        variables={"temperature": "ARGO_TEMPERATURE_ANOMALY", "salinity": "ARGO_SALINITY_ANOMALY"},
        means={"temperature": "ARGO_TEMPERATURE_MEAN", "salinity": "ARGO_SALINITY_MEAN"},
        kinds=_IN_SITU,
        units={"temperature": "degC", "depth": "dbar"},
        fills=(-999,),
    ),
    Product(
        "EN4",
        marks=r"\bEN\.?4(?!\d)",
        kinds=_POTENTIAL,
        units={"temperature": "K", "depth": "m"},
    ),
    Product(
        "IAP",
        marks=r"\bIAP|\bCZ16|\bdepth_std\b",
        kinds={"temperature": "in-situ"},  # its salinity is absolute in some versions only
        units=_METRIC,
        dated=r"year_(?P<year>\d{4})_month_(?P<month>\d\d)(?!\d)",
    ),
    Product("GLORYS", marks=r"glorys|cmems_mod_glo|mercator", kinds=_POTENTIAL, units=_METRIC),
    Product("HYCOM", marks=r"hycom|\bwater_temp\b", kinds=_IN_SITU, units=_METRIC),
    Product(
        "GODAS",
        marks=r"godas|\bpottmp\b|^salt\.\d{4}\.nc",
        kinds=_POTENTIAL,
        units={"temperature": "K", "salinity": "kg/kg", "depth": "m"},
    ),
    Product(
        "ORAS5",
        marks=r"oras5|vo(temper|saline)_control",
        kinds=_POTENTIAL,
        units=_METRIC,
        fills=(0,),
    ),
    Product("SODA", marks=r"(?<![a-z])soda(?![a-z])", kinds=_POTENTIAL, units=_METRIC),
    Product("MOM, the model of SODA", marks=r"\bst_ocean\b", kinds=_POTENTIAL, units=_METRIC),
    Product(
        "World Ocean Atlas",
        marks=r"(?<![a-z])woa(?![a-z])|\b[ts]_an\b",
        variables={"temperature": "t_an", "salinity": "s_an"},
        kinds=_IN_SITU,
        units=_METRIC,
        dated=r"woa\d\d_\w+_[ts](?P<period>0\d|1[0-6])_",
        climatology=True,
    ),
)


def identify(file: Container) -> Product:
    """The row that describes `file`; for any other CF file, a row that assumes nothing."""
    if {"product", "sampling"} <= file.attrs.keys():  # our own: the quirks are gone
        forecast = file.attrs.get("kind") == "forecast"
        return Product("Forecast from " * forecast + str(file.attrs["product"]))
    told = (str(file.attrs.get(name, "")) for name in ("title", "source"))
    # What a file is and holds says more than what its title mentions.
    for text in (" ".join([file.path.name, *file.arrays]), " ".join(told)):
        for product in PRODUCTS:
            if re.search(product.marks, text, re.IGNORECASE):
                return product
    return Product("CF")


def strays(paths: list[Path]) -> list[Path]:
    """The files that lie beside a product's monthly files without being named as one.

    Such are BOA_Argo_annual.nc, notes, and results saved among the data.
    """
    monthly = [product for product in PRODUCTS if not product.climatology]
    dated = {path for path in paths if any(product.date_in(path) for product in monthly)}
    folders = {path.parent for path in dated}
    folders |= {folder.parent for folder in folders if YEAR_FOLDER.search(folder.name)}
    return [path for path in paths if path.parent in folders and path not in dated]
