"""The figures hold the result's own numbers."""

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure

import sonocline
from sonocline.report import moving, sampling
from sonocline.report.compose import compose


def curves(figure):
    return [line for line in figure.axes[0].lines if len(line.get_xdata()) > 2]


def test_a_chosen_month_is_drawn_downwards_with_units_and_a_stamp(result):
    march = result("point").sel(time="2008-03-01")
    figure = sonocline.figures(march)["sound_speed_profile"]
    forecast, climatology = curves(figure)
    np.testing.assert_array_equal(forecast.get_xdata(), march.sound_speed)
    np.testing.assert_array_equal(climatology.get_xdata(), march.sound_speed_climatology)
    ax = figure.axes[0]
    assert ax.yaxis_inverted()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Sound speed (m/s)", "Depth (m)")
    assert figure.get_suptitle().endswith("March 2008")
    assert figure.get_supxlabel() == "SIMULATED DATA"


def test_each_step_of_a_map_holds_its_month_on_one_scale(result):
    grid = result("grid")
    report = compose(grid)
    surface = grid.sound_speed.isel(depth=0)
    for step in range(3):
        (image,) = report.plates["sound_speed_map"].draw(step)
        np.testing.assert_array_equal(image.get_array().filled(np.nan), surface[step])
        assert image.get_clim() == (surface.min(), surface.max())
    assert image.get_extent() == [138, 144, 33, 38]
    assert "chance_of_duct" in report.plates


def test_the_column_in_detail_is_in_the_sea(result):
    grid = result("grid")
    coastal = grid.where((grid.lon > 143) & (grid.lat < 34))
    assert "33.5°N 143.5°E" in compose(coastal).answer
    with pytest.raises(sonocline.InputError, match="no value"):
        compose(grid.where(False))


@pytest.mark.parametrize("part", [{"lat": [0]}, {"depth": 2}, {"time": 1, "lat": 0, "lon": -1}])
def test_any_slice_of_a_forecast_reports(result, part):
    forecast = result("grid").drop_vars(["sonic_layer_depth", "channel_axis", "depth_excess"])
    figures = sonocline.figures(forecast.isel(part))
    assert ("sound_speed_map" in figures) == ("time" not in part)
    assert ("sound_speed_section" in figures) == ("lat" in part and "time" not in part)


def test_a_result_that_lost_a_part_is_refused_by_name(result):
    with pytest.raises(sonocline.InputError, match="keep climatology and damped"):
        compose(result("backtest").sel(model="persistence"))
    with pytest.raises(sonocline.InputError, match="lost its strength"):
        compose(result("layers").drop_vars("strength"))


def test_error_by_depth_pools_the_places_by_count(result):
    scores = result("backtest").copy(deep=True)
    scores["count"][..., 0, :] *= 7
    at = scores.isel(model=0, lead=0, depth=1)
    seen = at["count"].values > 0
    pooled = np.average(at.rmse.values[seen] ** 2, weights=at["count"].values[seen]) ** 0.5
    first = curves(sonocline.figures(scores)["error_by_depth"])[0]
    assert first.get_xdata()[1] == pytest.approx(pooled, rel=1e-5)


def test_a_profile_marks_its_extension_and_the_four_orders(result):
    plan = result("profile")
    figures = sonocline.figures(plan)
    hatched = figures["profile"].axes[0].patches[-1]
    assert hatched.get_y() == plan.depth[~plan.extended].max()
    error, *orders = figures["depth_error"].axes[0].lines
    np.testing.assert_array_equal(error.get_ydata()[75:], plan.depth_error)
    assert [line.get_ydata()[0] for line in orders] == plan.allowed_error.values.tolist()


@pytest.mark.parametrize("month", [1, 7])
def test_one_profile_reports_with_or_without_a_layer(coast, month):
    layer = sonocline.thermocline(coast.isel(time=month, lat=0, lon=-1), threshold=0.07)
    report = compose(layer)
    assert report.answer.startswith("A thermocline" if month == 7 else "No thermocline")
    assert list(report.plates) == ["layers"]


def test_real_casts_stand_at_their_dates(real_data):
    layers = sonocline.thermocline(sonocline.read_casts(real_data / "raw/argo/5900446_prof.nc"))
    (cores,) = curves(sonocline.figures(layers)["layers"])
    np.testing.assert_array_equal(cores.get_ydata(), layers.sortby("time").core_depth)


def test_an_edge_parts_sea_from_sea_and_not_from_land():
    mask = xr.DataArray([[1, 1, 0], [0, 0, np.nan]], {"lat": [0, 1], "lon": [0, 1, 2]})
    points = moving.edge(Figure().subplots(), mask).get_xydata()
    sides = points.reshape(-1, 3, 2)[:, :2].tolist()
    assert sides == [[[-0.5, 0.5], [1.5, 0.5]], [[1.5, -0.5], [1.5, 0.5]]]


@given(st.integers(2, 3000), st.integers(2, 3000), st.integers(9, 20_000))
def test_a_thinned_grid_is_small_and_still_a_grid(rows, columns, most):
    grid = xr.DataArray(np.broadcast_to(0, (rows, columns)), dims=("lat", "lon"))
    thin = sampling.thinned(grid, grid.dims, most)
    assert sampling.is_grid(thin)
    assert thin.size <= most
    assert thin.size == grid.size or grid.size > most


def test_a_thermocline_forecast_maps_the_width_of_its_interval(result):
    layers = result("edges").isel(time=[7]).assign_attrs(level=0.8)
    core = layers.core_depth
    report = compose(layers.assign(core_depth_lower=core - 2, core_depth_upper=core + 3))
    plate = report.plates["interval_width_map"]
    (image,) = plate.draw(0)
    assert "80% interval" in plate.title
    assert image.get_array().mean() == pytest.approx(5)
