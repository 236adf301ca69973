import pytest
import xarray as xr

from sonocline.experiments.jobs import Job, Store
from sonocline.experiments.trials import trial
from sonocline.models.baselines import Damped
from sonocline.models.svr import Svr


def counting(runs, lasting=True):
    def run(folder):
        runs.append(folder)
        return xr.Dataset({"run": len(runs)})

    return Job("a job", "key", run, lambda: 1.0, lasting)


def test_a_kept_result_is_not_made_again_unless_it_is_damaged(tmp_path):
    job = counting([])
    assert [Store(tmp_path).result(job).run.item() for _ in range(2)] == [1, 1]
    assert Store(tmp_path).expect([job, job]) == []
    (tmp_path / "key.nc").write_bytes(b"cut off")
    assert Store(tmp_path).result(job).run == 2


def test_a_users_own_code_runs_again(tmp_path, red_noise):
    class Mine(Damped):
        pass

    assert not trial("", Mine(), red_noise(), start=60, leads=1, seed=0).lasting
    job = counting([], lasting=False)
    assert [Store(tmp_path).result(job).run.item() for _ in range(2)] == [1, 2]


def test_checkpoints_outlive_a_kill_but_not_the_job(tmp_path):
    def run(folder):
        if folder.exists():
            return xr.Dataset()
        folder.mkdir()
        raise KeyboardInterrupt

    job = Job("a job", "key", run, lambda: 1.0)
    with pytest.raises(KeyboardInterrupt):
        Store(tmp_path).result(job)
    Store(tmp_path).result(job)
    assert [path.name for path in tmp_path.iterdir()] == ["key.nc"]


def test_any_change_of_data_or_settings_changes_the_key(red_noise):
    def key(history, model=None, **terms):
        terms = {"start": 60, "leads": 1, "seed": 0} | terms
        return trial("", model or Svr(), history, **terms).key

    history, nudged = red_noise(), red_noise()
    nudged[-1, -1] += 1e-3
    later = history.assign_coords(time=history.indexes["time"].shift(1, "MS"))
    keys = [key(history), key(nudged), key(later), key(history.assign_coords(lat=1.0))]
    keys += [key(history, Svr(C=1)), key(history, Damped())]
    keys += [key(history, **{name: 2}) for name in ("start", "leads", "seed")]
    assert len(set(keys)) == len(keys)
    assert key(red_noise()) == keys[0]
