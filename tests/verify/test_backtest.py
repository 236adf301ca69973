import numpy as np
import pytest
import xarray as xr
from scores.probability import crps_for_ensemble

import sonocline
from sonocline import InputError
from sonocline.verify.metrics import normal_crps
from sonocline.verify.skill import skill


def test_metrics_match_a_plain_loop_over_origins(red_noise):
    history = red_noise(months=80, station="ab")
    history[[64, 70], 1] = np.nan
    scores = sonocline.backtest(history, "auto", test_from="2005-01", leads=3)
    assert list(scores.model) == ["auto", "climatology", "damped"]
    assert scores.rmse.dims == ("model", "lead", "depth", "station")

    fitted = sonocline.fit(history[:60], leads=3)
    made = xr.concat([fitted.predict(history[:end]).isel(time=2) for end in range(60, 78)], "time")
    truth = history[62:]
    normal = history[:60].groupby("time.month").mean().sel(month=truth.time.dt.month)
    error, observed = made.sound_speed - truth, truth - normal
    predicted = (made.sound_speed - normal).where(truth.notnull())
    inside = (made.sound_speed_lower <= truth) & (truth <= made.sound_speed_upper)
    for over, suffix in [("time", ""), (..., "_overall")]:
        expected = {
            "rmse": (error**2).mean(over) ** 0.5,
            "mae": abs(error).mean(over),
            "bias": error.mean(over),
            "acc": (predicted * observed).sum(over)
            / ((predicted**2).sum(over) * (observed**2).sum(over)) ** 0.5,
            "skill": 1 - (error**2).sum(over) / (observed**2).sum(over),
            "coverage": inside.sum(over) / truth.count(over),
            "count": truth.count(over),
        }
        for name, values in expected.items():
            found = scores[name + suffix].sel(model="auto", lead=3)
            np.testing.assert_allclose(found, values, atol=2e-3, err_msg=name)
    ratio = scores.rmse_overall / scores.rmse_overall.sel(model="damped")
    np.testing.assert_allclose(scores.skill_damped_overall, 1 - ratio**2, atol=1e-4)


def test_the_baselines_match_the_published_anchors(real_data):
    scores = sonocline.backtest(sonocline.read(real_data / "records/bats.nc"), "damped", leads=1)
    assert scores.rmse_overall.values.ravel() == pytest.approx([1.955, 2.132], abs=1e-3)


def test_crps_matches_that_of_a_large_ensemble():
    members = xr.DataArray(np.random.default_rng(0).normal(0, 2, 200_000), dims="member")
    ranks = members.quantile((np.arange(500) + 0.5) / 500).rename(quantile="member")
    expected = crps_for_ensemble(ranks, xr.DataArray(1.5), "member")
    assert normal_crps(np.array(-1.5), np.array(2.0)) == pytest.approx(float(expected), rel=0.01)


@pytest.mark.parametrize("months", [60, 200])
def test_the_confidence_interval_covers_the_true_skill_of_correlated_errors(red_noise, months):
    def errors(seed):
        noise = red_noise(months=months, memory=0.6, depths=1, seed=seed, station=range(600))
        return (noise - 1500 - 5 * np.cos(noise.time.dt.month * np.pi / 6)).values

    _, lower, upper = skill(0.5 * errors(0) ** 2, errors(1) ** 2)
    assert 0.86 < np.mean((lower < 0.5) & (upper > 0.5)) < 0.95


def test_intervals_hold_their_share_of_red_noise(red_noise):
    scores = sonocline.backtest(red_noise(months=300, station=range(40)), level=0.8, leads=6)
    np.testing.assert_allclose(scores.coverage_overall, 0.8, atol=0.04)


def test_leads_past_the_end_of_the_record_are_not_scored(red_noise):
    scores = sonocline.backtest(red_noise(months=40), "damped", test_from="2003-01", leads=6)
    assert list(scores.count_overall[0] / 4) == [4, 3, 2, 1, 0, 0]
    assert scores.rmse.sel(lead=5).isnull().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test_from": "2001-01"}, "from 2002-01 to 2009-12"),
        ({"test_from": "2010-01"}, "from 2002-01 to 2009-12"),
        ({"test_from": "01/02/2005"}, "year first"),
        ({"window": 3}, "setting 'window'"),
        ({"level": 90}, "between 0 and 1"),
    ],
)
def test_bad_options_are_refused(red_noise, options, message):
    with pytest.raises(InputError, match=message):
        sonocline.backtest(red_noise(), "damped", **options)


def test_a_records_own_test_period_is_used_only_while_it_fits(red_noise):
    history = red_noise(months=60).assign_attrs(test_from="2004-06")
    assert sonocline.backtest(history, "damped", leads=1).test_from == "2004-06"
    assert "2003-01 to 2003-12" in sonocline.forecast(history[:48], model="damped").summary
