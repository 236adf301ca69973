import gsw
import numpy as np
import pandas as pd
import pytest
import xarray as xr

import sonocline
from sonocline import InputError, profile
from sonocline.models.baselines import Damped

PLACE = {"lat": 24.5, "lon": 169.5}


@pytest.fixture(scope="module")
def ocean():
    """2004-01 to 2011-12, on metres so that its levels are the profile's."""
    return sonocline.simulate(lat=(23.5, 25.5), lon=(168.5, 170.5), months=96).drop_vars("pressure")


@pytest.fixture(scope="module")
def point(ocean):
    return ocean.sel(PLACE)


@pytest.fixture(scope="module")
def plan(ocean):
    return profile(ocean, date="2012-03-15", **PLACE)


def on_levels(plan, record, name="sound_speed"):
    return plan[name].sel(depth=record.depth).values


def half_band(plan):
    return plan.sound_speed_upper - plan.sound_speed


def test_mid_month_at_a_cell_is_the_forecast_to_full_depth(plan, point):
    forecast = sonocline.fit(point.sound_speed).predict(point.sound_speed).isel(time=2)
    assert on_levels(plan, point) == pytest.approx(forecast.sound_speed.values, abs=1e-3)
    assert (plan.basis, plan.lead, plan.last_observed) == ("forecast", 3, "2011-12")
    assert plan.depth[-1] == plan.bottom > 4000
    assert (plan.extended == (plan.depth > point.depth[-1])).all()
    assert "SIMULATED" in plan.summary

    mean = profile(point, date="2012-03", band="mean")
    deep = {"depth": slice(150, float(point.depth[-1]))}
    xr.testing.assert_allclose(
        *(half_band(x).sel(deep).reset_coords(drop=True) for x in (mean, forecast)), rtol=0.01
    )
    assert (half_band(plan) > half_band(mean)).all()
    assert "for the monthly mean" in mean.summary
    assert "for one cast" in plan.summary


def test_temperature_and_salinity_give_the_speed_back(plan):
    speed = sonocline.sound_speed(temperature=plan.temperature, salinity=plan.salinity)
    assert speed.values == pytest.approx(plan.sound_speed.values, abs=0.01)


def test_the_result_goes_into_the_other_calls(plan, tmp_path):
    assert sonocline.acoustic_features(plan).channel_axis == pytest.approx(
        plan.channel_axis, abs=60
    )
    assert 0 < sonocline.depth_error(plan, bottom=4000).depth_error.sel(angle=60) < 40
    for suffix in (".asvp", ".nc", ".csv"):
        sonocline.write(plan, tmp_path / f"plan{suffix}")
    assert len(pd.read_csv(tmp_path / "plan.csv")) == plan.sizes["depth"]
    for saved in ("plan.asvp", "plan.nc"):
        same = sonocline.compare(tmp_path / saved, plan)
        assert abs(same.depth_error.sel(angle=60)) < 0.05
        assert same.used.endswith(saved)


def test_a_past_date_is_the_record_between_cells_and_months(ocean):
    past = profile(ocean, lat=24.75, lon=169.0, date="2008-04-30")
    expected = ocean.sound_speed.sel(time=["2008-04", "2008-05"]).interp(lat=24.75, lon=169.0)
    assert on_levels(past, ocean) == pytest.approx(expected.mean("time").values, abs=1e-3)
    assert past.basis == "record"
    assert "the record itself" in past.summary


def test_the_end_of_the_last_month_is_halfway_to_the_forecast_and_says_so(point):
    days = ("2011-12-15", "2011-12-30T12", "2012-01-15")
    last, between, first = (profile(point, date=day, model="damped") for day in days)
    halfway = (on_levels(last, point) + on_levels(first, point)) / 2
    assert on_levels(between, point) == pytest.approx(halfway, abs=1e-3)
    assert "towards the adjoining month's forecast" in between.summary


def test_a_saved_model_of_the_region_serves_any_place_in_it(ocean, tmp_path):
    sonocline.fit(ocean.sound_speed.sel(lat=slice(25)), "damped").save(path := tmp_path / "m")
    for lat, lon in [(24.2, 169.9), (24.5, 169.5)]:
        saved, fresh = (
            profile(ocean, lat=lat, lon=lon, date="2012-03", model=m) for m in (path, "damped")
        )
        xr.testing.assert_allclose(saved.sound_speed_upper, fresh.sound_speed_upper)
    with pytest.raises(InputError, match="not fitted on the columns"):
        profile(ocean, lat=25.2, lon=169.9, date="2012-03", model=path)


def test_the_chance_of_a_duct_is_near_its_share_of_past_winters(real_data):
    record = sonocline.read(real_data / "records/papa_argo.nc")
    marches = sonocline.acoustic_features(record.isel(time=slice(2, None, 12)))
    plan = profile(record, date="2024-03-15")
    assert plan.chance_of_duct == pytest.approx(marches.chance_of_duct.mean().item(), abs=0.05)
    forecast = sonocline.fit(record.sound_speed).predict(record.sound_speed).isel(time=2)
    assert (half_band(plan).values[1:59] > half_band(forecast).values).all()
    usual = marches.sonic_layer_depth.median().item()
    assert plan.sonic_layer_depth == pytest.approx(usual, abs=20)


def test_data_under_the_charted_floor_are_pointed_out(point):
    bank = point.assign_coords(lat=56.0, lon=3.0)
    assert "The data go on to 19" in profile(bank, date="2008-03").summary


def test_gaps_in_the_record_fall_back_on_its_climatology(point):
    speed = point.sound_speed.copy()
    speed[50], speed[60, 30:] = np.nan, np.nan
    normal = speed.groupby("time.month").mean()
    missing, short = profile(speed, date="2008-03"), profile(speed, date="2009-01")
    assert missing.basis == "climatology"
    assert on_levels(missing, point) == pytest.approx(normal[2].values, abs=1e-2)
    assert on_levels(short, point)[:30] == pytest.approx(speed[60, :30].values, abs=1e-3)
    assert on_levels(short, point)[-1] == pytest.approx(normal[0, -1].item(), abs=0.2)


def test_a_short_record_still_serves_its_own_months(point):
    assert profile(point.isel(time=[0]), date="2004-01-28").basis == "record"
    with pytest.raises(InputError, match="too short"):
        profile(point.isel(time=[0]), date="2004-03")


def test_beyond_the_validated_leads_it_is_climatology_with_a_wider_band(plan, point):
    far = profile(point, date="2030-03-15")
    assert far.sound_speed.values == pytest.approx(far.sound_speed_climatology.values, abs=1e-3)
    assert (half_band(far) > half_band(plan)).sel(depth=slice(1900)).all()
    assert "climatology with a wider band" in far.summary


def test_a_forecast_is_not_taken_for_a_record(point):
    forecast = sonocline.fit(point.sound_speed, "damped").predict(point.sound_speed)
    with pytest.raises(InputError, match="not a record"):
        profile(forecast, date="2012-03")


def test_only_the_columns_about_the_place_are_fitted(ocean):
    seen = set()

    class Spy(Damped):
        def fit(self, history, leads, seed):
            seen.add(history.sizes["station"])
            return super().fit(history, leads, seed)

    profile(ocean.chunk(time=48), lat=24.7, lon=169.7, date="2012-01", model=Spy())
    assert seen == {4}


def test_a_fresh_cast_is_followed_and_an_old_or_far_one_is_not(plan, point):
    depth = np.arange(0.0, 200, 2)
    cast = plan.sound_speed.interp(depth=depth) + 2 + 0.5 * np.sin(depth / 3)
    fresh = profile(point, cast=cast)
    assert fresh.sound_speed.sel(depth=depth).values == pytest.approx(cast.values, abs=0.02)
    assert half_band(fresh).sel(depth=depth).max() < 0.3
    below = {"depth": 250, "method": "nearest"}
    assert fresh.sound_speed.sel(**below) > plan.sound_speed.sel(**below) + 0.3
    assert half_band(fresh).sel(**below) < half_band(plan).sel(**below)

    for stale in ({"time": pd.Timestamp("2011-03-15")}, {"lat": 35.0}):
        faded = profile(point, cast=cast.assign_coords(stale), date="2012-03-15", **PLACE)
        assert on_levels(faded, point) == pytest.approx(on_levels(plan, point), abs=0.02)


def test_a_surface_value_moves_the_mixed_layer(plan, point):
    updated = profile(point, date="2012-03-15", cast=plan.sound_speed[0].item() + 2)
    change = on_levels(updated, point) - on_levels(plan, point)
    assert change[0] == pytest.approx(2, abs=0.01)
    assert change[3] > 1
    assert abs(change[-1]) < 0.1


def test_without_data_it_is_the_atlas_with_no_band():
    atlas = profile(lat=50, lon=-145, date="2024-03-15")
    assert atlas.sound_speed[0] == pytest.approx(1470, abs=4)
    assert not {"sound_speed_lower", "depth_error", "widest_angle"} & set(atlas)
    assert "bundled atlas" in atlas.summary


@pytest.mark.parametrize(
    ("lat", "lon", "why"),
    [(56, 3, "shelf"), (21.3, -158.4, "100 km"), (43, 34, "leaves out"), (39, 51, "leaves out")],
)
def test_the_atlas_alone_is_refused_where_it_is_poor(lat, lon, why):
    with pytest.raises(InputError, match=f"{why}.*data.*--cast.*--atlas"):
        profile(lat=lat, lon=lon, date="2024-03")
    insisted = profile(lat=lat, lon=lon, date="2024-03", atlas=True)
    assert insisted.basis == "atlas"
    assert ("nominal" in insisted.summary) == (why == "leaves out")


def test_a_cast_alone_is_kept_without_its_padding_and_extended(real_data):
    kept = profile(cast=real_data / "raw/casts/_ssp1_051017.asvp", bottom=30)
    assert (kept.lat, kept.time) == (34.668709, pd.Timestamp("2017-05-10 14:20"))
    assert kept.depth[~kept.extended][-1] == pytest.approx(8.39)
    assert kept.sound_speed[0] == 1522
    assert kept.depth[-1] == 30


def test_a_lake_is_told_that_the_atlas_is_sea_water():
    lake = profile(cast=1430, lat=47.5, lon=-87, date="2024-06", bottom=200)
    assert "that of the nearest sea" in lake.summary


def test_a_section_follows_the_great_circle_and_has_no_holes(ocean, tmp_path):
    cut = profile(ocean, lat=23.5, lon=168.5, to=(25.5, 170.5), date="2010-06", draws=2)
    assert cut.range[-1] == pytest.approx(gsw.distance([168.5, 170.5], [23.5, 25.5])[0] / 1000)
    assert cut.sound_speed_draws.dims == ("draw", "depth", "station")
    assert cut.sound_speed_draws.notnull().all()
    end = ocean.sound_speed.sel(time="2010-06-01", lat=25.5, lon=170.5)
    assert on_levels(cut.isel(station=-1), ocean) == pytest.approx(end.values, abs=1e-3)
    assert cut.depth[-1] == cut.floor.max()
    assert cut.channel_axis.dims == ("station",)
    with pytest.raises(InputError, match="not a section"):
        sonocline.write(cut, tmp_path / "x.asvp")

    north = profile(lat=40, lon=170, to=(40, -150), date="2024-03")
    apex = np.degrees(np.arctan(np.tan(np.radians(40)) / np.cos(np.radians(20))))
    assert north.lat.max() == pytest.approx(apex, abs=0.01)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"date": None}, "needs --date"),
        ({"date": "03/04/2024"}, "year first"),
        ({"date": "2024-02-30"}, "not a date"),
        ({"lat": 169.5, "lon": 24.5}, "latitude first"),
        ({"lat": (20, 30)}, "one point"),
        ({"lat": 48.0, "lon": 10.0}, "on land"),
        ({"bottom": -4000}, "positive down"),
        ({"to": (40, 120)}, "meets land"),
        ({"to": (24.5, 169.5)}, "km long"),
        ({"cast": 15.0}, "m/s"),
        ({"band": "wide"}, "unknown band"),
        ({"draws": 10**9}, "number of draws"),
    ],
)
def test_mistakes_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        profile(**PLACE | {"date": "2024-03-15"} | options)
