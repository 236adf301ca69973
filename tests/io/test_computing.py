import os
import threading
from functools import partial

import dask
import pytest
import xarray as xr
from distributed import Client, LocalCluster

import sonocline
from sonocline import InputError
from sonocline.atlas.simulated import write_boa
from sonocline.io.computing import compute, connect, current_client


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as running:
        yield running


def test_the_command_gives_the_same_numbers_on_a_cluster(command, cluster, tmp_path):
    boa = write_boa(tmp_path / "BOA_Argo", lat=(23.5, 25.5), lon=(178.5, 181.5), months=30)
    command("forecast", boa, "-o", tmp_path / "here.nc")
    tasks = cluster.scheduler.n_tasks
    status, _, err = command(
        "forecast", boa, "--scheduler", cluster.scheduler_address, "-o", tmp_path / "there.nc"
    )
    assert status == 0, err
    assert cluster.scheduler.n_tasks > tasks
    xr.testing.assert_equal(*(xr.load_dataset(tmp_path / f"{n}.nc") for n in ("here", "there")))


@pytest.mark.usefixtures("small_tiles")
def test_a_lost_worker_changes_nothing(cluster, red_noise, tmp_path):
    def die_once(block, flag):
        try:
            flag.unlink()
        except FileNotFoundError:
            return block
        os._exit(1)

    history, flag = red_noise(months=48, lat=range(4), lon=range(8)), tmp_path / "flag"
    flag.touch()
    with Client(cluster):
        lazy = history.chunk(time=4)
        forecast = sonocline.fit(lazy).predict(lazy).sound_speed
        forecast.data = forecast.data.map_blocks(partial(die_once, flag=flag), meta=forecast.data)
        sonocline.write(forecast, tmp_path / "out.zarr")
    assert not flag.exists()
    expected = sonocline.fit(history).predict(history).sound_speed
    found = xr.open_zarr(tmp_path / "out.zarr").sound_speed.load()
    xr.testing.assert_allclose(found, expected, rtol=0, atol=2e-3)


def test_a_malformed_address_is_one_line():
    with pytest.raises(InputError, match="no Dask scheduler answers"):
        connect("nonsense://127.0.0.1:1")
    assert current_client() is None


def test_work_that_the_scheduler_cannot_load_is_an_error_and_no_hang(cluster):
    class Unloadable:
        def __reduce__(self):
            return __import__, ("a_model_that_is_not_installed",)

    with Client(cluster), pytest.raises(InputError, match="could not load the work"):
        compute(dask.delayed(id)(Unloadable()), "Working")


def test_a_tasks_error_on_a_cluster_is_raised_as_it_is(cluster):
    with Client(cluster), pytest.raises(ZeroDivisionError):
        compute(dask.delayed(divmod)(1, 0), "Working")


def test_no_task_is_still_running_after_a_failure():
    begun, ended = threading.Event(), threading.Event()

    def slow():
        begun.set()
        ended.wait(0.2)
        ended.set()

    def failing():
        begun.wait(5)
        raise KeyError

    with dask.config.set(num_workers=2), pytest.raises(KeyError):
        compute(dask.delayed(len)([dask.delayed(slow)(), dask.delayed(failing)()]), "Working")
    assert ended.is_set()
