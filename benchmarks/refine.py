"""Refine the SVR study's volume, 15° × 25° × 500 m, to 0.01° × 5 m, and map its thermocline.

The field is a known smooth one, on BOA-Argo's grid. scikit-learn runs on a sample of the lines of
each axis: with the parameters that `refine` chose, and with its own defaults, which stop sooner.
"""

import resource
import sys
import time

import numpy as np
import xarray as xr

import sonocline

LEVELS = np.array([0, 5, *range(10, 181, 10), *range(200, 461, 20), 500], float)
SAMPLE = 100


def known(depth: np.ndarray, lat: np.ndarray, lon: np.ndarray) -> xr.DataArray:
    """A tanh thermocline whose depth undulates, under a field of eddies."""
    z, y, x = np.ix_(depth, lat, lon)
    core = 120 + 30 * np.sin(x / 4) + 20 * np.cos(y / 3)
    eddies = 1.5 * np.sin(x / 3 + y / 5) * np.exp(-z / 200)
    values = (17 - 9 * np.tanh((z - core) / 40) + eddies - 0.004 * z).astype(np.float32)
    return xr.DataArray(values, {"depth": depth, "lat": lat, "lon": lon}, name="temperature")


def scikit_learn_seconds(coarse: xr.DataArray, fine: xr.DataArray, *, tuned: bool) -> float:
    """The time that a loop over the same lines would take."""
    from sklearn.svm import SVR

    total, coords = 0.0, {dim: coarse[dim].values for dim in coarse.dims}
    for dim in coarse.dims:
        others = [other for other in coarse.dims if other != dim]
        count = np.prod([len(coords[other]) for other in others])
        sample = {other: coords[other][:: len(coords[other]) // 10][:10] for other in others}
        lines = known(**coords | sample).transpose(..., dim).values.reshape(SAMPLE, -1)
        old = np.arange(coarse.sizes[dim])[:, None]
        new = np.interp(fine[dim], coarse[dim], old[:, 0])[:, None]
        C, epsilon, sigma = (fine.attrs[f"{dim}_{name}"] for name in ("C", "epsilon", "sigma"))
        svr = SVR(C=C, epsilon=epsilon, gamma=0.5 / sigma**2) if tuned else SVR()
        began = time.perf_counter()
        for line in lines:
            svr.fit(old, line).predict(new)
        total += (time.perf_counter() - began) * count / SAMPLE
        coords[dim] = fine[dim].values
    return total


def main() -> None:
    """Print the times, the peak memory and the errors."""
    coarse = known(LEVELS, np.arange(-24.5, -10), np.arange(55.5, 80))
    sonocline.thermocline(sonocline.refine(coarse[:, 0, 0], metres=5)).compute()  # compile

    began = time.perf_counter()
    sonocline.thermocline(sonocline.refine(coarse, degrees=0.01, metres=5)).compute()
    mapped = time.perf_counter() - began
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    print(f"coarse field to refined thermocline map: {mapped:.1f} s, {peak:.2f} GB")

    began = time.perf_counter()
    fine = sonocline.refine(coarse, degrees=0.01, metres=5).persist()
    ours = time.perf_counter() - began
    print(f"refine, {fine.size:,} cells: {ours:.1f} s")
    for tuned, name in ((True, "the same parameters"), (False, "its defaults")):
        theirs = scikit_learn_seconds(coarse, fine, tuned=tuned)
        print(f"scikit-learn with {name}: {theirs:.0f} s, ratio {theirs / ours:.0f}")

    for method in ("svr", "pchip", "linear"):
        field = (
            fine
            if method == "svr"
            else sonocline.refine(coarse, degrees=0.07, metres=5, method=method)
        )
        field = (field[:, ::7, ::7] if method == "svr" else field).compute()
        error = field - known(field.depth.values, field.lat.values, field.lon.values)
        print(f"{method}: RMSE {np.sqrt((error**2).mean()):.4f} °C, at most {abs(error).max():.3f}")


if __name__ == "__main__":
    main()
