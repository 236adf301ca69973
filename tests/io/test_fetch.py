"""Every request here goes to a server that the test starts on loopback."""

import gzip
import threading
import warnings
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import numpy as np
import pytest
import xarray as xr
from pyftpdlib.authorizers import DummyAuthorizer
from pyftpdlib.handlers import FTPHandler
from pyftpdlib.ioloop import IOLoop
from pyftpdlib.servers import FTPServer

from sonocline.atlas.simulated import simulate, write_boa
from sonocline.errors import InputError, Notice
from sonocline.io import download
from sonocline.io.fetch import OFFERS, fetch
from sonocline.io.reader import read

OCEAN = {"lat": (20.5, 21.5), "lon": (170.5, 171.5), "months": 4}
JANUARY = "BOA_Argo_2004_01.nc"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(download, "PAUSES", (0, 0, 0))
    monkeypatch.setenv("SONOCLINE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return tmp_path / "cache"


@pytest.fixture
def site(tmp_path):
    return write_boa(tmp_path / "site", **OCEAN)


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path.lstrip("/"))
        (self.server.faults.pop(0) if self.server.faults else SimpleHTTPRequestHandler.do_GET)(self)

    def log_message(self, *_):
        pass


def status(code):
    return lambda handler: handler.send_error(code)


def body(content, promised=None):
    def answer(handler):
        handler.send_response(200)
        if promised:
            handler.send_header("Content-Length", promised)
        handler.end_headers()
        handler.wfile.write(content)

    return answer


@pytest.fixture
def http(site):
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        server.url, server.asked, server.faults = f"http://127.0.0.1:{server.server_port}", [], []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def ftp(site):
    class Anonymous(FTPHandler):
        authorizer = DummyAuthorizer()
        authorizer.add_anonymous(str(site))

    server, stop = FTPServer(("127.0.0.1", 0), Anonymous, ioloop=IOLoop()), threading.Event()
    server.url = f"ftp://127.0.0.1:{server.address[1]}"

    def serve():
        while not stop.is_set():
            server.ioloop.loop(0.01, blocking=False)
        server.close_all()

    thread = threading.Thread(target=serve)
    thread.start()
    yield server
    stop.set()
    thread.join()


@pytest.fixture(params=["http", "ftp"])
def url(request):
    return request.getfixturevalue(request.param).url


def test_what_is_fetched_can_be_read_and_a_missing_month_is_reported(url, site):
    (site / "BOA_Argo_2004_02.nc").unlink()
    with pytest.warns(Notice) as told:
        folder = fetch("BOA_Argo", end="2004-06", url=url)
    assert str(told[0].message).endswith("has no file for 2004-02, 2004-05 to 2004-06")
    expected = simulate(**OCEAN).sound_speed[3]
    np.testing.assert_allclose(read(folder).sound_speed[3], expected, atol=1e-3)


def test_only_missing_months_are_asked_for_and_the_credit_is_shown_once(http, cache, command):
    arguments = ("fetch", "boa-argo", "--url", http.url, "--from", "2004-02", "--to")
    code, out, err = command(*arguments, "2004-03")
    assert (code, out.strip()) == (0, str(cache / "BOA_Argo"))
    assert "Li et al. 2017" in err
    assert command(*arguments, "2004-04") == (0, out, "")
    assert http.asked == [f"BOA_Argo_2004_0{month}.nc" for month in (2, 3, 4)]


def test_without_an_end_it_takes_what_is_published(http):
    with warnings.catch_warnings(record=True, action="always") as told:
        folder = fetch("boa", url=http.url)
    assert len(list(folder.iterdir())) == 4
    assert not any("has no file" in str(notice.message) for notice in told)


@pytest.mark.parametrize("fault", ["busy", "broken off", "cut off unannounced", "error page"])
def test_a_passing_fault_is_tried_again(http, site, fault):
    whole = (site / JANUARY).read_bytes()
    http.faults += 2 * [
        {
            "busy": status(503),
            "broken off": body(whole[:-100], len(whole)),
            "cut off unannounced": body(whole[:-100]),
            "error page": body(b"<html>Closed for maintenance</html>"),
        }[fault]
    ]
    assert (fetch("boa", end="2004-01", url=http.url) / JANUARY).read_bytes() == whole


def test_half_a_file_is_never_kept(url, site, cache):
    second = site / "BOA_Argo_2004_02.nc"
    second.write_bytes(second.read_bytes()[:5000])
    with pytest.raises(InputError, match=r"2004_02.nc: the file arrived cut off"):
        fetch("boa", end="2004-03", url=url)
    assert [path.name for path in (cache / "BOA_Argo").iterdir()] == [JANUARY]


def test_a_refusal_is_not_tried_again(http):
    http.faults.append(status(403))
    with pytest.raises(InputError, match="answered 403"):
        fetch("boa", end="2004-01", url=http.url)
    assert len(http.asked) == 1


def test_a_server_that_hangs_up_gives_one_line(http, command):
    http.faults += [lambda handler: None] * 3
    code, out, err = command("fetch", "boa", "--url", http.url)
    assert (code, out, err.count("\n")) == (1, "", 1)
    assert "broke off" in err


def roemmich_gilson(site, name, months, **fields):
    axes = {
        "TIME": (months, "months since 2004-01-01 00:00:00"),
        "PRESSURE": ([2.5, 10], "dbar"),
        "LATITUDE": ([0.5, 1.5], "degrees_north"),
        "LONGITUDE": ([200.5, 201.5], "degrees_east"),
    }
    file = xr.Dataset(coords={n: (n, values, {"units": u}) for n, (values, u) in axes.items()})
    for field, value in fields.items():
        dims = list(axes)[field.endswith("MEAN") :]
        file[f"ARGO_{field}"] = dims, np.full([file.sizes[dim] for dim in dims], value)
    file.to_netcdf(site / "plain", format="NETCDF3_CLASSIC")
    (site / f"RG_ArgoClim_{name}_2019.nc.gz").write_bytes(
        gzip.compress((site / "plain").read_bytes())
    )


def test_roemmich_gilson_comes_with_its_means_and_unpacked(http, site):
    base = np.arange(180) + 0.5
    roemmich_gilson(site, "Temperature", base, TEMPERATURE_MEAN=20.0, TEMPERATURE_ANOMALY=1.0)
    roemmich_gilson(site, "Salinity", base, SALINITY_MEAN=35.0, SALINITY_ANOMALY=0.0)
    roemmich_gilson(site, "201901", [180.5], TEMPERATURE_ANOMALY=2.0, SALINITY_ANOMALY=0.5)
    http.faults.append(body((site / OFFERS["roemmich-gilson"].always[0]).read_bytes()[:-20]))
    folder = fetch("rg", start="2019-01", end="2019-01", url=http.url)
    assert {path.suffix for path in folder.iterdir()} == {".nc"}
    point = read(folder, lat=0.5, lon=200.5).isel(depth=0).sel(time=["2018-12-01", "2019-01-01"])
    assert (list(point.temperature), list(point.salinity)) == ([21, 22], [35, 35.5])


def test_woa_comes_from_its_two_folders_into_one(http, site):
    for name in OFFERS["woa23"].always:
        kind, period = name[-9], int(name[-8:-6])
        axes = {"time": [6.0], "depth": [0.0, 100], "lat": [0.5, 1.5], "lon": [-140.5, -139.5]}
        field = xr.DataArray(np.full((1, 2, 2, 2), 20.0 + period), axes, name=f"{kind}_an")
        field.time.attrs["units"] = "months since 1955-01-01 00:00:00"
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        field.to_netcdf(site / name)
    point = read(fetch("woa23", url=http.url), lat=0.5, lon=-140.5).isel(depth=0)
    assert list(point.temperature) == list(point.salinity) == list(range(21, 33))


@pytest.mark.parametrize(
    ("product", "options", "message"),
    [
        ("glorys", {}, "choose from boa-argo, roemmich-gilson, woa23"),
        ("boa", {"start": "2010-01", "end": "2009-01"}, "no month from 2010-01 to 2009-01"),
        ("boa", {"start": "2010", "end": "2010"}, "no file for 2010-01 to 2010-12"),
        ("boa", {"start": "01/2010"}, "year first"),
        ("woa23", {"start": "2010-01"}, "climatology"),
        ("rg", {}, "Temperature_2019.nc.gz is not on the server"),
        ("boa", {"url": "mirror/folder"}, "not an address"),
    ],
)
def test_mistakes(http, product, options, message):
    with pytest.raises(InputError, match=message):
        fetch(product, **{"url": http.url} | options)
