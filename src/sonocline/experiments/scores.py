"""Our metrics, and the papers' own forms under names that say what they are.

With e the forecast minus the truth y, and m and s the least and the span of the training data:

    rmse_scaled        rmse / s                           paper 1's RMSE in its Table 3
    accuracy_scaled    100 (1 − mean |e| / (y − m))       paper 1's ACC, where y > m
    relative_bias      100 mean e / y                     paper 2's RE
    relative_accuracy  1 − mean |e| / y                   paper 2's ACC
"""

from collections.abc import Sequence

import xarray as xr

from sonocline.conventions import Labelled

# The long name, the units, and the decimals that a table shows.
COLUMNS = {
    "rmse": ("RMSE", "m s-1", 3),
    "bias": ("bias", "m s-1", 3),
    "mae": ("MAE", "m s-1", 3),
    "rmse_scaled": ("RMSE of scaled values", "1", 4),
    "accuracy_scaled": ("accuracy of scaled values", "%", 2),
    "relative_bias": ("relative bias", "%", 4),
    "relative_accuracy": ("1 − mean relative error", "1", 5),
}
OURS = ["rmse", "bias", "mae"]
SCALED = [*OURS, "rmse_scaled", "accuracy_scaled"]
RELATIVE = [*OURS, "relative_bias", "relative_accuracy"]


def scores(
    forecast: xr.DataArray, truth: xr.DataArray, *, training: xr.DataArray, over: Sequence[str]
) -> xr.Dataset:
    """Every metric of `COLUMNS` over the dimensions `over`, wherever there is a truth."""
    forecast, truth = forecast.astype(float), truth.astype(float)
    error = forecast - truth
    least, span = float(training.min()), float(training.max() - training.min())
    rmse = (error**2).mean(over) ** 0.5
    found = {
        "rmse": rmse,
        "bias": error.mean(over),
        "mae": abs(error).mean(over),
        "rmse_scaled": rmse / span,
        "accuracy_scaled": 100
        * (1 - (abs(error) / (truth - least).where(truth > least)).mean(over)),
        "relative_bias": 100 * (error / truth).mean(over),
        "relative_accuracy": 1 - (abs(error) / truth).mean(over),
    }
    return xr.Dataset({name: described(found[name], *COLUMNS[name]) for name in COLUMNS})


def described(values: xr.DataArray, long_name: str, units: str, decimals: int) -> xr.DataArray:
    """`values` as a column of a table, or the axis of a figure."""
    attrs = {"long_name": long_name, "units": units, "decimals": decimals}
    return values.drop_attrs(deep=False).assign_attrs(attrs)


def typical(found: Labelled) -> Labelled:
    """The mean over folds and seeds."""
    return found.mean([dim for dim in ("seed", "fold") if dim in found.dims], keep_attrs=True)


def with_spread(found: xr.Dataset) -> xr.Dataset:
    """`typical`, and given several seeds, their standard deviation as `NAME_sd`."""
    table = typical(found)
    if found.sizes.get("seed", 1) > 1:
        by_seed = found.mean("fold", keep_attrs=True) if "fold" in found.dims else found
        for name, values in by_seed.items():
            if "seed" in values.dims:
                table[f"{name}_sd"] = values.std("seed", ddof=1, keep_attrs=True)
    return table
