"""The variables that a cline is sought in."""

from dataclasses import dataclass

import gsw
import xarray as xr

from sonocline.conventions import ATTRIBUTES, Floats
from sonocline.errors import InputError
from sonocline.models.history import provenance
from sonocline.seawater.place import Place, at_place
from sonocline.stratification.checks import ordered


@dataclass(frozen=True)
class Cline:
    """A kind of layer.

    Attributes:
        name: What the layer is called.
        units: Those of its variable.
        threshold: The least gradient that makes a layer, in `units` per metre.
        usual_sign: That of the downward gradient. A layer with the other sign is an inversion.
        signs: Words that give the variable away, in a name or a CF standard name.
    """

    name: str
    units: str
    threshold: float
    usual_sign: int
    signs: tuple[str, ...]


CLINES = {
    "temperature": Cline("thermocline", "K", 0.05, -1, ("temperature",)),
    "salinity": Cline("halocline", "1", 0.01, 1, ("salinity", "salt", "psal", "sal", "so")),
    "density": Cline("pycnocline", "kg m-3", 0.015, 1, ("density", "rho", "sigma", "sigma0")),
    "sound_speed": Cline("sound speed cline", "m s-1", 0.2, -1, ("sound", "speed")),
}


def quantity_of(data: xr.DataArray) -> str:
    """Which of `CLINES` an array holds. It is temperature unless its names say otherwise."""
    words = f"{data.name}_{data.attrs.get('standard_name')}".lower().replace(" ", "_").split("_")
    return next(
        (key for key, cline in CLINES.items() if set(words) & set(cline.signs)), "temperature"
    )


def select(data: xr.DataArray | xr.Dataset, variable: str | None) -> xr.DataArray:
    """A variable with increasing depth: by default temperature, or the only one that there is."""
    data = ordered(data, "depth")
    if isinstance(data, xr.DataArray):
        if variable not in (None, data.name, quantity_of(data)):
            raise InputError(f"{variable} is not in this one array: give the whole Dataset")
        return data
    names = [str(name) for name, each in data.items() if "depth" in each.dims]
    name = variable or (names[0] if len(names) == 1 else "temperature")
    name = name if name in names else name.lower().replace("-", "_").replace(" ", "_")
    if name in names:
        return data[name].assign_attrs(provenance(data))
    if name == "density" and {"temperature", "salinity"} <= set(names):
        return potential(data, "density")
    raise InputError(
        f"{data.attrs.get('source', 'the data')} has no {name} along depth: "
        f"choose the variable from {', '.join(names) or 'other data'}"
    )


def potential(data: xr.Dataset, quantity: str) -> xr.DataArray:
    """Potential "temperature", or potential "density" less 1000 kg/m³, at the surface (TEOS-10)."""
    formula, attrs = {
        "temperature": (gsw.pt0_from_t, ATTRIBUTES["temperature"]),
        "density": (_sigma0, {"long_name": "potential density anomaly", "units": "kg m-3"}),
    }[quantity]

    def placed(place: Place, temperature: Floats, salinity: Floats) -> Floats:
        offset, slope = place.salinity_line()
        return formula(offset + slope * salinity, temperature, place.pressure)

    unset = dict.fromkeys(("depth", "pressure", "lat", "lon"))
    values = at_place(placed, attrs, temperature=data.temperature, salinity=data.salinity, **unset)
    return values.rename(quantity).assign_attrs(provenance(data))


def _sigma0(absolute: Floats, temperature: Floats, pressure: Floats) -> Floats:
    return gsw.sigma0(absolute, gsw.CT_from_t(absolute, temperature, pressure))
