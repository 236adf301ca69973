import matplotlib
import numpy as np
import pytest
import xarray as xr
from matplotlib.contour import ContourSet

from sonocline.report import colours, style
from sonocline.report.attention import attention
from sonocline.report.boxes import boxes
from sonocline.report.lines import profiles, series
from sonocline.report.maps import maps
from sonocline.report.sections import sections


@pytest.fixture
def history(red_noise):
    return red_noise(months=24)


def grid(lat, lon, name="temperature"):
    values = np.add.outer(lat, lon)
    return xr.DataArray(values, {"lat": lat, "lon": lon}, name=name)


def texts(figure):
    return [text.get_text() for text in figure.findobj(matplotlib.text.Text)]


def test_a_profile_runs_down_with_units_and_its_band(history):
    month = history[0]
    (ax,) = profiles(month, band=(month - 1, month + 2), band_label="90%").axes
    assert ax.yaxis_inverted()
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("Sound speed (m/s)", "Depth (m)")
    np.testing.assert_array_equal(ax.lines[0].get_xydata().T, [month, month.depth])
    edge = ax.collections[0].get_paths()[0].vertices[:, 0]
    assert (edge.min(), edge.max()) == pytest.approx(
        (month.values.min() - 1, month.values.max() + 2)
    )


def test_a_profile_joins_across_absent_levels_and_a_series_shows_its_gaps(history):
    history[1, 1] = np.nan
    assert len(profiles(history[1]).axes[0].lines[0].get_xdata()) == 3
    assert np.isnan(series(history[:, 1], "time").axes[0].lines[0].get_ydata()[1])


def test_a_label_keeps_its_colour_in_every_panel(history):
    lines = history[:3].rename(time="model").assign_coords(model=["observed", "a", "b"])
    left, right = profiles({"all": lines, "one": lines[2:]}).axes
    assert left.lines[0].get_color() == style.INK
    assert left.lines[2].get_color() == right.lines[0].get_color() != left.lines[1].get_color()


def test_sections_start_at_the_surface(history):
    figure = sections({"a": history, "b": history + 1})
    assert [ax.get_ylim() for ax in figure.axes[:2]] == [(175, 0)] * 2
    assert len(figure.axes) == 3  # one colour bar for both


def test_only_simulated_data_is_stamped(history):
    assert "SIMULATED DATA" in texts(sections(history))
    assert "SIMULATED DATA" not in texts(sections(history.drop_attrs()))


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_errors_are_coloured_about_zero_by_cmocean():
    import cmocean

    scale = colours.scale([xr.DataArray([-1.0, 3.0, np.nan], name="error")])
    assert (scale.norm.vmin, scale.norm.vmax) == (-3, 3)
    np.testing.assert_allclose(scale.cmap([0.1, 0.9]), cmocean.cm.balance([0.1, 0.9]), atol=0.01)


@pytest.mark.parametrize(("lat", "lon", "has_land"), [(50, -5, True), (-40, -130, False)])
def test_maps_draw_land_where_there_is_some(lat, lon, has_land):
    ax = maps(grid(lat + np.arange(3.0), lon + np.arange(3.0))).axes[0]
    assert bool(ax.findobj(ContourSet)) == has_land


def test_longitudes_run_across_the_date_line():
    ax = maps(grid(np.arange(30.0, 33), np.arange(175.0, 186))).axes[0]
    assert ax.xaxis.get_major_formatter().format_ticks([175, 180, 185]) == [
        "175°E",
        "180°",
        "175°W",
    ]


def test_an_outline_lies_between_the_cells():
    field = grid(np.arange(-42.0, -38), np.arange(-132.0, -128))
    ax = maps(field, outlines=field.lon + 0 * field > -131, outline_label="inside").axes[0]
    assert set(ax.findobj(ContourSet)[-1].get_paths()[0].vertices[:, 0]) == {-130.5}


def test_stations_are_dots():
    place = {"lat": ("station", [0.0, 0]), "lon": ("station", [190.0, 220])}
    ax = maps(xr.DataArray([1.0, 2], place, "station", name="rmse")).axes[0]
    np.testing.assert_array_equal(ax.collections[0].get_offsets(), [[190, 0], [220, 0]])


def test_a_box_marks_the_mean_of_what_was_observed():
    data = xr.DataArray([[1, 2, 9, np.nan]], {"model": ["a"]}, ("model", "time"))
    (mean,) = (line for line in boxes(data, "model").axes[0].lines if line.get_marker() == "D")
    assert mean.get_xdata() == [4]


def test_attention_puts_the_latest_month_last_and_sums_over_a_region():
    weights = xr.Dataset(
        {
            "temporal_weight": ("time", [0.1, 0.2, 0.7]),
            "spatial_weight": (("depth", "station"), [[0.1, 0.2], [0.3, 0.4]]),
        },
        {"depth": [0.0, 10]},
    )
    months, depths = attention(weights).axes
    assert {round(bar.get_center()[0]): bar.get_height() for bar in months.patches}[1] == 0.7
    assert months.xaxis_inverted()
    np.testing.assert_allclose(depths.lines[0].get_xdata(), [0.3, 0.7])


def test_text_stays_text_and_no_global_state_is_touched(history, tmp_path):
    before = dict(matplotlib.rcParams)
    style.save(profiles({r"$\bad{$": history[0]}, title=r"$\bad{$"), tmp_path / "a.png")
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert dict(matplotlib.rcParams) == before
