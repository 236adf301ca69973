"""`thermocline`: the layers of each water column in which a variable changes fast."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import xarray as xr

from sonocline.conventions import Floats
from sonocline.errors import InputError, choose
from sonocline.models.history import provenance
from sonocline.stratification import crossings
from sonocline.stratification.checks import require_number
from sonocline.stratification.columns import over_columns
from sonocline.stratification.entropy import entropy_weights, score_factors
from sonocline.stratification.gradient import COUNT, FIELDS, TOP, find_layers
from sonocline.stratification.sampling import fixed_sample
from sonocline.stratification.variables import (
    CLINES,
    Cline,
    quantity_of,
    select,
)

METHODS = ("gradient", "max-gradient", "isotherm", "fiedler")
SCORABLE = ("top", "strength", "thickness", "change")
SCORED = ("change", "strength", "thickness")
# Each variable's long name and units, with {} for the kind of layer and for its variable's units.
MEANINGS = {
    "present": ("there is a {}", ""),
    "probability": ("probability of a {}", "1"),
    "top": ("depth of the top", "m"),
    "bottom": ("depth of the bottom", "m"),
    "thickness": ("thickness", "m"),
    "core_depth": ("depth of the core", "m"),
    "core_depth_lower": ("depth of the core, shallow end of the interval", "m"),
    "core_depth_upper": ("depth of the core, deep end of the interval", "m"),
    "strength": ("greatest gradient", "{} m-1"),
    "change": ("change from top to bottom", "{}"),
    "inversion": ("the layer is an inversion", ""),
    "main": ("the layer is the main one", ""),
    "layer_count": ("number of layers", "1"),
    "observed": ("the column has enough values to tell", ""),
}


def thermocline(
    data: xr.DataArray | xr.Dataset,
    *,
    variable: str | None = None,
    method: str = "gradient",
    threshold: float | None = None,
    isotherm: float | None = None,
    all_layers: bool = False,
    score: Sequence[str] = SCORED,
) -> xr.Dataset:
    """Find the main thermocline of each column. Dask-backed data gives a lazy result.

    Args:
        data: Anything with a `depth` axis. Levels may be uneven, and NaN is a gap or land.
        variable: Of a Dataset: "temperature" (the default), "salinity", "density" or "sound_speed".
        method: "gradient" joins levels whose central difference is over the threshold into layers,
            and picks the main one by a score with entropy weights. The others are "max-gradient",
            "fiedler", and "isotherm", or in short "d20" for the one at 20 °C.
        threshold: The least gradient, per metre. By default 0.05 for temperature, 0.01 for
            salinity, 0.015 for density and 0.2 for sound speed.
        isotherm: The temperature that the method "isotherm" follows; 20 by default.
        all_layers: Return every layer, from the top down along `layer`, with `main` marking one.
        score: What a layer's score is made of, out of "top", "strength", "thickness" and "change".

    Returns:
        `present`; `top`, `bottom`, `thickness` and `core_depth` in metres; `strength`, the greatest
        gradient; `change` across the layer; `inversion`; `layer_count`; and `observed`, which is
        False on land and where a column has too few values. Without a layer, numbers are NaN.

    >>> depth = np.arange(0, 200, 10)
    >>> found = thermocline(xr.DataArray(20 - 4 * np.tanh((depth - 85) / 20), {"depth": depth}))
    >>> bool(found.present), float(found.core_depth)
    (True, 85.0)
    """
    values = select(data, variable)
    rule = definition(values, method=method, threshold=threshold, isotherm=isotherm, score=score)
    return rule.every_layer(values) if all_layers else rule.main_layer(values)


@dataclass(frozen=True)
class Definition:
    """A way to find layers, with all that it has learnt: the same for every tile and month.

    Attributes:
        cline: The kind of layer.
        search: Takes columns on (depth, column) and their depths, and returns the main layer's
            `FIELDS` on (field, 1, column).
        attrs: What a result says of how it was found.
    """

    cline: Cline
    search: partial[Floats]
    attrs: dict[str, Any]

    def main_layer(self, values: xr.DataArray) -> xr.Dataset:
        """The main layer of each column."""
        found = over_columns(self.search, values, {"field": len(FIELDS), "layer": 1})
        return self.labelled(self._variables(found.isel(layer=0)), values)

    def every_layer(self, values: xr.DataArray) -> xr.Dataset:
        """All layers of each column. Lazy data is read once first, to count them."""
        main = over_columns(self.search, values, {"field": len(FIELDS), "layer": 1})
        layered = self.search.func is find_layers
        found = _all_layers(values, self.attrs["threshold"]) if layered else main
        variables = self._variables(found)
        layers = self.labelled(variables | {"main": variables["top"] == main[..., TOP, 0]}, values)
        return layers.assign_coords(layer=np.arange(1, found.sizes["layer"] + 1, dtype=np.int32))

    def labelled(self, variables: Mapping[Any, xr.DataArray], values: xr.DataArray) -> xr.Dataset:
        """A result that says what its variables are, and how they were found in `values`."""
        result = xr.Dataset(
            variables, attrs=provenance(xr.Dataset(attrs=values.attrs)) | self.attrs
        ).copy()
        for name, variable in result.items():
            text, units = MEANINGS[str(name)]
            units = units.format(self.cline.units).removeprefix("1 ")
            variable.attrs = {"long_name": text.format(self.cline.name)} | (
                {"units": units} if units else {}
            )
        if {"lat", "lon"} <= set(values.dims):
            result.attrs["levels"] = values.depth.values.astype(float).round(3).tolist()
        return result

    def _variables(self, found: xr.DataArray) -> dict[str, xr.DataArray]:
        top, bottom, core, gradient, change, count = (found.isel(field=i) for i in range(COUNT + 1))
        count = count.isel(layer=0, missing_dims="ignore")
        return {
            "present": core.notnull(),
            "top": top,
            "bottom": bottom,
            "thickness": bottom - top,
            "core_depth": core,
            "strength": abs(gradient),
            "change": abs(change),
            "inversion": gradient * self.cline.usual_sign < 0,
            "layer_count": count.fillna(0).astype(np.int16),
            "observed": count >= 0,
        }


def definition(
    values: xr.DataArray,
    *,
    method: str = "gradient",
    threshold: float | None = None,
    isotherm: float | None = None,
    score: Sequence[str] = SCORED,
) -> Definition:
    """Settle the options of `thermocline`, and learn entropy weights from a sample of `values`."""
    if short := re.fullmatch(r"[dD](\d+\.?\d*)", str(method)):
        method, isotherm = "isotherm", float(short[1]) if isotherm is None else isotherm
    method = choose({name: name for name in METHODS}, str(method).replace("_", "-"), "method")
    quantity = quantity_of(values)
    cline = CLINES[quantity]
    attrs: dict[str, Any] = {"kind": "thermocline", "cline": cline.name, "method": method}
    if isotherm is not None and method != "isotherm":
        raise InputError(f"the method {method} takes no isotherm: choose the method isotherm")
    if method in ("isotherm", "fiedler"):
        if quantity != "temperature":
            raise InputError(f"the method {method} is for temperature: choose the method gradient")
        if threshold is not None:
            raise InputError(f"the method {method} takes no threshold: leave it out")
    if method == "fiedler":
        return Definition(cline, partial(crossings.fiedler), attrs)
    if method == "isotherm":
        attrs["isotherm"] = 20.0 if isotherm is None else isotherm
        require_number(attrs["isotherm"], "the isotherm")
        return Definition(cline, partial(crossings.isotherm, value=attrs["isotherm"]), attrs)
    attrs["threshold"] = threshold = cline.threshold if threshold is None else threshold
    require_number(threshold, "the threshold", above=0, or_equal=True)
    if method == "max-gradient":
        return Definition(cline, partial(crossings.steepest_pair, threshold=threshold), attrs)
    weights, scoring = _learn_scoring(values, threshold, score)
    search = partial(find_layers, threshold=threshold, scoring=scoring, slots=1)
    return Definition(cline, search, attrs | {f"weight_{k}": w for k, w in weights.items()})


def _all_layers(values: xr.DataArray, threshold: float) -> xr.DataArray:
    """The `FIELDS` of every layer, in as many slots as the column with the most of them needs."""

    def found(slots: int) -> xr.DataArray:
        search = partial(find_layers, threshold=threshold, scoring=None, slots=slots)
        return over_columns(search, values, {"field": len(FIELDS), "layer": slots})

    return found(int(np.nanmax(found(1)[..., COUNT, 0].values, initial=1)))


def _learn_scoring(
    values: xr.DataArray, threshold: float, score: Sequence[str]
) -> tuple[dict[str, float], Floats]:
    """The entropy weights of all layers in the fixed sample, and the factors of `SCORABLE`."""
    places = {name: place for place, name in enumerate(SCORABLE)}
    names = [score] if isinstance(score, str) else score or SCORED
    used = sorted({choose(places, name, "part of the score") for name in names})
    found = _all_layers(fixed_sample(values, "depth"), threshold)
    top, bottom, _, gradient, change, _ = found.transpose("field", ...).values
    samples = np.stack([top, gradient, bottom - top, change], axis=-1)[np.isfinite(top)][:, used]
    factors = np.zeros(len(SCORABLE))
    factors[used] = score_factors(samples)
    if not factors.any():  # the sample told no layers apart, but other columns may hold several
        factors[places["change"]] = 1
    weights = entropy_weights(samples).tolist()
    return {SCORABLE[place]: w for place, w in zip(used, weights, strict=True)}, factors
