"""Whatever is done to a file, reading it gives casts or a one-line `InputError`."""

import re

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sonocline.errors import InputError
from sonocline.io.observations.reader import read_observed_casts, read_observed_history

ROWS = "0.5 1500\n5 1501\n10 1499\n"
FILES = {
    "iso.csv": "cast,time,lat,lon,depth,temp,sal,flag\n"
    "a,2024-03-15 06:30,1,2,0,20,35,1\na,2024-03-15 06:30,1,2,10,19,35,1\n"
    "b,2024-05-01,1,2,5,9,35,2\n",
    "split.csv": "Latitude: 1\nLongitude: 2\nyear;month;day;time;pres (db);theta;cond (S/m)\n"
    "2024;3;15;0630;1,5;20;4\n2024;3;15;0630;9;19;4\n",
    "numeric.csv": "date\tlat\tlon\tz\tsv\n20240315\t1\t2\t1\t1500\n20240415\t1\t2\t9\t1490\n",
    "order.csv": "date,lat,lon,depth,temp\n13/03/24 6:00,1 30 N,2,1,9\n14/04/24,1,2,5,8\n",
    "bare.txt": ROWS,
    "a.asvp": "( SoundVelocity 1.0 0 202403150630 1 2 -1 0 0 X P 3 )\n" + ROWS + "12000 1675",
    "a.svp": "[SVP_VERSION_2]\na\nSection 2024-075 06:30:00 01:00:00 -02:00:00\n" + ROWS,
    "a.vel": "FTP NEW 3 1 2 06:30 03/15/2024\n" + ROWS,
    "a.mbsvp": "## MB-SVP 2024/03/15 06:30:00.0 2 1\n" + ROWS,
    "a.cnv": "* NMEA Latitude = 01 30 S\n* NMEA Longitude = 2 15 W\n"
    "# start_time = Mar 15 2024 06:30"
    "\n# name 0 = p: Pressure [db]\n# name 1 = t: Temperature [deg C]\n"
    "# name 2 = c: Conductivity [S/m]\n*END*\n1 15 4\n2 14 4\n3 13 4\n",
    "a.edf": "Date of Launch: 03/04/2024\nLatitude: 1 30S\nLongitude: 2 15W\n"
    "Depth (m) - Temperature (C)\n4 15\n5 14\n6 35.5\n",
}
PIECES = st.text(max_size=3) | st.sampled_from(
    [*' \n\t,;:"-./#(\0', "", "nan", "inf", "-inf", "1e308", "-999", "0", "9" * 30, "depth", "time"]
)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("name", FILES)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    edits=st.lists(st.tuples(st.integers(0, 999), st.integers(0, 2), PIECES), max_size=4),
    cut=st.none() | st.integers(0, 200),
    read=st.sampled_from([read_observed_casts, read_observed_history]),
)
def test_damaged_text(saved, name, edits, cut, read):
    tokens = re.findall(r"[\w.]+|[^\w.]", FILES[name])
    for place, length, piece in edits:
        tokens[place % len(tokens) : place % len(tokens) + length] = [piece]
    try:
        data = read([saved("".join(tokens)[:cut], name)])
    except InputError as error:
        message = str(error)
    else:
        assert (np.diff(data.depth) > 0).all()
        assert not np.isinf(data.to_dataarray()).any()
        return
    assert name in message
    assert "\n" not in message


@pytest.mark.parametrize("name", [*FILES, "a.xlsx", "a.csv.gz", "a.nc"])
@pytest.mark.parametrize(
    "content", [np.random.default_rng(0).bytes(999), b"1" * 10**5, b"(" * 10**5], ids=len
)
def test_noise_and_endless_lines(casts_of, name, content):
    with pytest.raises(InputError):
        casts_of(content, name)
