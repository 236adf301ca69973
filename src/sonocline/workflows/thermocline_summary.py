"""A thermocline in a few lines of text."""

import numpy as np
import xarray as xr

from sonocline.conventions import month_label, month_number, place_label
from sonocline.stratification.boundary import covered, is_map
from sonocline.verify.summary import SIMULATED

_PER_METRE = {
    "K m-1": "°C/m",
    "m-1": "per m",
    "kg m-3 m-1": "kg/m³ per m",
    "m s-1 m-1": "m/s per m",
}


def summarise(result: xr.Dataset) -> str:
    """The answer, and how it was reached. A lazy result is described, and not computed."""
    if result.present.chunks:
        sizes = " × ".join(f"{size} {dim}" for dim, size in result.observed.sizes.items())
        lines = [f"Maps of the {result.cline}{_when(result)}, on {sizes}."]
    else:
        lines = [_answer(result), *_extent(result)]
    lines += _how(result)
    return "\n".join([*lines, SIMULATED] if "simulated" in result.attrs else lines)


def _answer(result: xr.Dataset) -> str:
    judged, found = int(result.observed.sum()), int(covered(result.present).sum())
    about = _where(result) + _when(result)
    if not judged:
        return f"No profile{about} has enough levels to look for a {result.cline} in."
    verb = "forecast" if "probability" in result else "found"
    kind = "casts" if "cast" in result.dims else "profiles"
    if not found:
        return (
            f"No {result.cline} is {verb}{about}" + f", in {judged:,} {kind}" * (judged > 1) + "."
        )
    chosen = result.get("main", result.present).values
    top, bottom, core, strength = (
        np.median(result[name].values[chosen])
        for name in ("top", "bottom", "core_depth", "strength")
    )
    share = f", in {found:,} of {judged:,} {kind} ({found / judged:.0%}). The median one lies"
    return (
        f"A {result.cline} is {verb}{about}{share if judged > 1 else ','} from {top:.0f} to "
        f"{bottom:.0f} m, with its core at {core:.0f} m and a strength of {strength:.2g} "
        f"{_PER_METRE[result.strength.units]}."
    )


def _extent(result: xr.Dataset) -> list[str]:
    if not is_map(result):
        return []
    area, volume = result.area.values, result.volume.values
    seen = np.isfinite(area)
    if not seen.any():
        return []
    line = f"Its boundary encloses {area[seen].mean():,.0f} km² and {volume[seen].mean():,.0f} km³"
    if seen.sum() == 1:
        return [f"{line}."]
    least, most = area[seen].min(), area[seen].max()
    varying = f"; the area is {least:,.0f} to {most:,.0f} km²" if least < most else ""
    lines = [f"{line} on average{varying}."]
    if result.area.dims == ("time",) and seen.sum() >= 24:
        months = month_number(result.time.values[seen])
        # A mean for each calendar month, so that the seasons cannot pass for a trend.
        terms = np.column_stack([(months - months[0]) / 12, np.eye(12)[months % 12]])
        trend = np.linalg.lstsq(terms, np.column_stack([area[seen], volume[seen]]))[0][0]
        lines.append(f"The linear trend is {trend[0]:+,.0f} km² and {trend[1]:+,.0f} km³ a year.")
    return lines


def _how(result: xr.Dataset) -> list[str]:
    attrs = result.attrs
    method = f"Method: {attrs['method']}"
    if "threshold" in attrs:
        method += f", over {attrs['threshold']:g} {_PER_METRE[result.strength.units]}"
    lines = [method + (f" of {attrs['isotherm']:g} °C." if "isotherm" in attrs else ".")]
    if "model" in attrs:
        lines.append(
            f"It is sought in {attrs['draws']} draws of {attrs['model']}, from data up to "
            f"{attrs['last_observed']}. `sonocline backtest --thermocline` measures the skill."
        )
        if result.sizes["time"] > attrs["validated_leads"]:
            lines.append(f"The history can check only {attrs['validated_leads']} months ahead.")
    if "refinement" in attrs:
        lines.append(f"Refined by {attrs['refinement']}, which adds no information. Left-out RMSE:")
        for axis in ("depth", "lat", "lon"):
            stem = f"{axis}_left_out_rmse_"
            known = {k: v for k, v in attrs.items() if stem in k and np.isfinite(v)}
            errors = [f"{k.removeprefix(stem)} {v:.3g}" for k, v in known.items()]
            lines += [f"  {axis:6}{', '.join(errors)}"] * bool(errors)
    return lines


def _where(result: xr.Dataset) -> str:
    lat, lon = (result.coords.get(name, xr.DataArray(np.nan)).values for name in ("lat", "lon"))
    if lat.size == lon.size == 1 and np.isfinite(lat + lon):
        return f" at {place_label(lat=lat.item(), lon=lon.item())}"
    return ""


def _when(result: xr.Dataset) -> str:
    if "time" not in result.coords or result.time.isnull().all():
        return ""
    first, last = (month_label(end.values) for end in (result.time.min(), result.time.max()))
    return f" for {first}" + f" to {last}" * (last != first)
