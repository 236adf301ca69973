"""Forecasts and their truth, laid out for the figures that the studies share."""

import xarray as xr
from matplotlib.figure import Figure

from sonocline.report.lines import profiles


def with_observed(forecast: xr.DataArray, truth: xr.DataArray) -> xr.DataArray:
    """The truth as one more label along `model`."""
    observed = truth.expand_dims(model=["observed"])
    both = xr.concat([observed, forecast], "model", coords="minimal", compat="override")
    return both.rename(truth.name).assign_attrs(truth.attrs)


def error_of(forecast: xr.DataArray, truth: xr.DataArray) -> xr.DataArray:
    """Forecast minus truth, named so that it is drawn on a scale centred on zero."""
    error = (forecast - truth).rename("error").drop_attrs(deep=False)
    return error.assign_attrs(long_name="forecast − observed", units=truth.attrs.get("units", ""))


def profiles_and_errors(forecast: xr.DataArray, truth: xr.DataArray, *, title: str) -> Figure:
    """One month's profile by each model, and beside it their errors, which the profile hides."""
    panels = {"Profile": with_observed(forecast, truth), "Error": error_of(forecast, truth)}
    return profiles(panels, title=title)
