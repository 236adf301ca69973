import json

import numpy as np
import pandas as pd
import pytest

import sonocline
from sonocline.experiments import papers
from sonocline.experiments.exhibits import as_text, beside
from sonocline.models import registry

pytestmark = pytest.mark.usefixtures("undrawn")
TINY = {"epochs": 1, "filters": 2, "units": 2, "kernel": 3, "batch": 64}
PERSISTENCE = "sonocline.models.baselines:Persistence"


def stems(folder):
    return {path.stem.split("_")[0] for path in folder.iterdir()}


@pytest.mark.usefixtures("untimed")
def test_the_first_study_over_a_region(ocean, tmp_path, capsys):
    pytest.importorskip("torch")
    data = ocean(lat=(24.5, 25.5), lon=(169.5, 170.5), levels=[0, 16, 32])
    result = sonocline.reproduce("sta-convlstm", data, tmp_path, quick=True, settings=TINY)
    assert capsys.readouterr().err.startswith("Expected time")
    figures = {f"fig{number:02}" for number in (2, 8, 9, 10, 11, 12)}
    assert stems(tmp_path) >= figures | {"table1", "table2", "table3", "attention", "summary"}
    models, windows = result["table2_models"], result["table1_windows"]
    assert " ".join(models.model.values) == "sta-convlstm rnn lstm convlstm climatology damped"
    assert windows.window.values.tolist() == [1, 6, 12, 18, 24, 28]
    assert windows.rmse.sel(window=24) == models.rmse[0]
    assert len(set(windows.rmse.values)) == 6

    # The last fifth is the test, and climatology has seen none of it.
    water = data.sel(lat=24.5, lon=169.5)
    speed = sonocline.sound_speed(
        temperature=water.temperature, salinity=water.salinity, formula="medwin"
    ).values.reshape(5, 12, -1)
    expected = np.sqrt(np.mean((speed[:4].mean(0) - speed[4]) ** 2))
    assert models.rmse.sel(model="climatology").item() == pytest.approx(expected, rel=1e-3)


def test_the_full_first_study_has_four_folds_and_a_spread(ocean, tmp_path, capsys, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.setattr("sonocline.experiments.sta_convlstm.WINDOWS", [24])
    options = {"models": "lstm", "seeds": [3, 4], "settings": TINY}
    result = sonocline.reproduce("sta-convlstm", ocean(), tmp_path, **options)
    assert "for 10 steps" in capsys.readouterr().err  # 2 seeds × 4 folds, and the baselines
    assert (result["table2_models"].rmse_sd > 0).values.tolist() == [True, False, False]
    assert "over 2 seeds" in result.attrs["summary"]


@pytest.mark.usefixtures("untimed")
def test_the_second_study_scores_one_month_and_a_backtest(ocean, tmp_path):
    pytest.importorskip("torch")
    data, name = ocean(lat=(13.5, 22.5), lon=(126.5, 135.5), spacing=3), "cnn-bilstm-attention"
    result = sonocline.reproduce(name, data, tmp_path, models=name, settings=TINY)
    figures = {f"fig{number:02}" for number in (8, 11, 12, 13, 14, 15, 16)}
    assert stems(tmp_path) >= figures | {f"table{number}" for number in (1, 3, 4, 5, 6)}

    water = {"temperature": data.temperature, "salinity": data.salinity}
    speed = sonocline.sound_speed(**water, formula="mackenzie")
    expected = sonocline.backtest(speed, "damped", leads=1).rmse_overall.sel(model="damped")
    found = result["backtest_region"].rmse.sel(model="damped")
    assert found.item() == pytest.approx(expected.item(), rel=1e-3)

    squared = (speed[11:-1:12].mean("time") - speed[-1]).values ** 2
    parts = result["edge_and_interior"].sel(model="climatology", test="2008-12")
    inner = squared[:, 1:-1, 1:-1]
    edge = (squared.sum() - inner.sum()) / (squared.size - inner.size)
    assert parts.rmse_interior.item() == pytest.approx(inner.mean() ** 0.5, rel=1e-3)
    assert parts.rmse_edge.item() == pytest.approx(edge**0.5, rel=1e-3)
    layers = result["table4_layers"].rmse.sel(model="climatology")
    by_layer = squared.mean((1, 2)) ** 0.5
    np.testing.assert_allclose(layers, [by_layer.max(), by_layer.min(), by_layer.mean()], atol=1e-3)


def test_the_third_study_finds_a_planted_boundary(ocean, tmp_path, monkeypatch):
    monkeypatch.setattr("sonocline.experiments.outlooks.DRAWS", 5)
    data = ocean(lat=(-17.5, -14.5), lon=(66.5, 69.5), months=48, levels=slice(14))
    steep = 1 + 9 * (data.lon < 68)  # 0.05 and 0.5 °C/m
    planted = 20 - steep * np.tanh((data.depth - 60) / 20) + 0.01 * data.temperature
    planted = planted.transpose(*data.temperature.dims).rename("temperature")
    result = sonocline.reproduce("svr-thermocline", planted, tmp_path, quick=True)
    year = result["table1_year"]
    np.testing.assert_array_equal([year.precision, year.recall, year.f1, year.f1_draws], 1)
    assert year.observed == 12 * 8
    assert stems(tmp_path) >= {"fig04", "fig05", "fig06", "fig07", "trend", "refinement"}
    features = json.loads((tmp_path / "fig07_boundaries.geojson").read_text())["features"]
    outlines = [f["geometry"]["coordinates"] for f in features if f["properties"]["depth"] is None]
    assert len(outlines) == 4
    assert 67.5 < np.array(outlines[-1][0][0])[:, 0].max() < 68.5


@pytest.mark.usefixtures("untimed")
def test_nothing_of_the_test_months_reaches_a_fit(ocean, tmp_path):
    pytest.importorskip("torch")
    data, errors = ocean().sound_speed, []
    for shift in (0, 100):  # the scored month holds the record's largest value, or does not
        data[-1] += shift
        options = {"models": "cnn", "settings": TINY}
        result = sonocline.reproduce("cnn-bilstm-attention", data, tmp_path, **options)
        errors.append(result["table3_models"].bias + shift)
    np.testing.assert_allclose(*errors, atol=1e-3)


@pytest.mark.parametrize(
    ("product", "simulated", "quick", "reproduction", "published"),
    [
        ("BOA-Argo", False, False, "yes", True),
        ("BOA-Argo", False, True, "no", True),
        ("BOA-Argo", True, False, "no", False),
        ("EN4", False, False, "no", False),
    ],
)
def test_only_the_papers_own_data_make_a_reproduction(
    ocean, tmp_path, monkeypatch, product, simulated, quick, reproduction, published
):
    # A baseline under the network's name runs the full study in no time.
    monkeypatch.setitem(registry.MODELS, "sta-convlstm", PERSISTENCE)
    monkeypatch.setitem(registry._NAMES, PERSISTENCE, "sta-convlstm")
    data = ocean(product, months=234, levels=slice(None))
    data = data.assign_attrs({"simulated": "true"} if simulated else {})
    result = sonocline.reproduce("sta-convlstm", data, tmp_path, models="sta-convlstm", quick=quick)
    summary, table = result.attrs["summary"], pd.read_csv(tmp_path / "table2_models.csv")
    assert ("no reproduction" in summary) == (reproduction == "no")
    assert ("0.8978" in summary) == ("published_rmse" in table) == published
    assert ("SIMULATED" in summary) == ("simulated" in table) == simulated
    assert set(table.reproduction) == {reproduction}


@pytest.mark.parametrize("study", ["sta-convlstm", "svr-thermocline"])
def test_two_months_are_enough_to_test_on(ocean, tmp_path, study):
    data = ocean("BOA-Argo").isel(time=slice(26))
    summary = sonocline.reproduce(study, data, tmp_path, models="damped").attrs["summary"]
    assert "2006-01 to 2006-02" in summary.splitlines()[0]
    assert "no reproduction" in summary


def test_a_history_that_ends_in_gaps_may_leave_nothing_to_test_on(ocean, tmp_path):
    data = ocean().sound_speed
    data[24:] = np.nan
    with pytest.raises(sonocline.InputError, match="no profile to test on"):
        sonocline.reproduce("sta-convlstm", data, tmp_path, models="damped")


def test_published_depths_meet_the_levels_that_the_paper_calls_so():
    rows = pd.MultiIndex.from_product(
        [["ours", "damped"], [0, 100, 1581.0]], names=["model", "depth"]
    )
    table = (
        pd.DataFrame(1.0, rows, papers.DEPTHS_1.columns).to_xarray().sel(model=["ours", "damped"])
    )
    table = table.assign({name: table[name].assign_attrs(long_name=name) for name in table})
    found = beside(table, papers.DEPTHS_1)
    np.testing.assert_array_equal(found.published_mae, [[5.691, np.nan, 0.659], [np.nan] * 3])
    assert as_text(found).splitlines()[-4].split()[-3:] == ["0.0495", "95.95", "0.659"]


def test_a_stopped_run_says_so_and_resumes(ocean, tmp_path, monkeypatch, capsys):
    def run():
        return sonocline.reproduce("cnn-bilstm-attention", ocean(), tmp_path, models="damped")

    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("sonocline.experiments.cnn_bilstm_attention._backtest", stop)
        with pytest.raises(KeyboardInterrupt):
            run()
    assert (tmp_path / "summary.txt").read_text("utf-8").startswith("UNFINISHED")
    summary = run().attrs["summary"]
    assert "2 of 4 are already done" in capsys.readouterr().err
    assert (tmp_path / "summary.txt").read_text("utf-8").strip() == summary


def test_an_earlier_runs_exhibits_go_and_the_users_files_stay(ocean, tmp_path):
    (tmp_path / "notes.csv").touch()
    for study in ("cnn-bilstm-attention", "sta-convlstm"):
        sonocline.reproduce(study, ocean(), tmp_path, models="damped")
    assert "backtest" not in stems(tmp_path)
    assert "notes" in stems(tmp_path)


def test_the_command_on_a_real_record(command, real_data, tmp_path):
    record = real_data / "records" / "tao.nc"
    arguments = ("cnn-bilstm-attention", record, "--models", "damped", "--seeds", "1,2")
    status, printed, _ = command("reproduce", *arguments, "-o", tmp_path / "new" / "study")
    assert status == 0
    assert "no reproduction: the data are not BOA-Argo" in printed
    assert "Table 6" in printed
    assert "published" not in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["lstm"], "unknown study"),
        (["svr-thermocline", "--models", "nope"], "unknown model"),
        (["svr-thermocline", "--seeds", "0"], "number of seeds"),
        (["svr-thermocline", "--seeds", "a"], "give a count"),
        (["svr-thermocline", "--set", "epochs=1"], "no setting 'epochs'"),
        (["svr-thermocline"], "no such file"),
    ],
)
def test_a_mistake_gives_one_line_and_no_folder(command, tmp_path, arguments, cause):
    study, *options = arguments
    status, _, error = command("reproduce", study, "absent.nc", *options, "-o", tmp_path / "out")
    assert (status, error.count("\n"), cause in error) == (1, 1, True)
    assert not (tmp_path / "out").exists()
