"""Tell which variable holds a quantity, and of which kind it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sonocline.io.gridded.containers import Array, Container
from sonocline.io.gridded.products import Product
from sonocline.io.units import kind_of


class Quantity(NamedTuple):
    """Usual names, best first; patterns for the CF name and a telling word; the standard kind."""

    names: str
    standard_name: str
    word: str
    kind: str


QUANTITIES = {
    "temperature": Quantity(
        "temperature temp water_temp t_an thetao pottmp votemper ptemp theta bigthetao",
        r"sea_water_(potential_|conservative_)?temperature",
        r"temp|^[cp]?t$",
        "in-situ",
    ),
    "salinity": Quantity(
        "salinity salt so s_an vosaline psal sal",
        r"sea_water_(practical_|absolute_)?salinity",
        r"salin|salt|^s[ap]?$",
        "practical",
    ),
    "sound_speed": Quantity(
        "sound_speed", "speed_of_sound_in_sea_water", r"sound.?(speed|vel)|^(ssp|svp?)$", ""
    ),
}
_KIND_BY_NAME = {"votemper": "potential", "pt": "potential", "ct": "conservative", "sa": "absolute"}
_DERIVED = re.compile(
    r"(?<![a-z])(anom|err|uncert|std|deviation|weight|count|number|flag|qc|quality|flux|tend|grad"
    r"|incr|advec|air|lower$|upper$|draws$)",
    re.IGNORECASE,
)


def candidates(file: Container, quantity: str, product: Product) -> Iterator[list[str]]:
    """Variables that may hold `quantity`, in groups of equal likelihood, the likeliest first."""
    told = QUANTITIES[quantity]
    folded = {name.lower(): name for name in file.arrays}
    for usual in (product.variables.get(quantity, "").lower(), *told.names.split()):
        if usual in folded and (product.means or not _is_anomaly(file.arrays[folded[usual]])):
            yield [folded[usual]]
    labels = {
        name: (name, array.text("long_name"))
        for name, array in file.arrays.items()
        if array.dims not in ((), (name,)) and name not in product.means.values()
    }
    plain = {
        name: file.arrays[name].text("standard_name")
        for name, texts in labels.items()
        if not any(map(_DERIVED.search, texts))
    }
    yield [name for name, standard in plain.items() if re.fullmatch(told.standard_name, standard)]
    word = re.compile(told.word, re.IGNORECASE)
    yield [n for n, standard in plain.items() if not standard and any(map(word.search, labels[n]))]


def _is_anomaly(array: Array) -> bool:
    labels = (array.text("standard_name"), array.text("long_name"))
    return any(re.search(r"(temperature|salinity)[ _]anomal", label, re.I) for label in labels)


def stated_kind(name: str, array: Array, quantity: str, units: str, product: Product) -> str | None:
    """The kind of temperature or salinity, if the variable or else its product tells."""
    standard = array.text("standard_name")
    stated = kind_of(f"{standard} {array.text('long_name')} {name}")
    stated = stated or _KIND_BY_NAME.get(name.lower())
    if quantity == "temperature":
        if stated in ("potential", "conservative"):
            return stated
        return "in-situ" if standard == "sea_water_temperature" else product.kinds.get(quantity)
    if stated == "absolute":
        return stated
    if "practical" in standard or quantity in product.kinds:
        return "practical"
    if re.fullmatch(r"g ?(/ ?kg|kg\^?-1)", units, re.IGNORECASE):
        return "absolute"
    return "practical" if standard or units else None
