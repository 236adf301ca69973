import gzip
from pathlib import Path

import gsw
import numpy as np
import pandas as pd
import pytest
import xarray as xr

from sonocline.errors import InputError
from sonocline.io.observations.reader import read_observed_casts

HEADER = "time,lat,lon,depth,temperature,salinity\n"
ROWS = """2024-03-15 06:30,-0.5,-64.25,10,20.5,35.25
2024-03-15 06:30,-0.5,-64.25,1200,4.125,34.5
2024-04-02 18:00,-0.5,-64.25,10,21.5,35.75
2024-04-02 18:00,-0.5,-64.25,1200,4.375,34.5
"""
CLEAN = HEADER + ROWS
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")

SAVED = {
    "semicolons and decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200"),
    "thousands commas": CLEAN.replace("1200", '"1,200"'),
    "byte order mark": "\ufeff" + CLEAN,
    "title": 'Depth, temperature and salinity\n"Cruise 7\n\n' + CLEAN,
    "empty rows": CLEAN.replace("34.5\n", "34.5\n,,,,,\n\n"),
    "old Mac": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(" ", "T").replace(",", "  "),
    "typographic minus": CLEAN.replace(",-", ",−"),
    "degrees and minutes": CLEAN.replace("-0.5,-64.25", "0°30'S,64 15.0 W"),
    "units in cells": CLEAN.replace(",10,", ",10 m,"),
    "Latin-1": ("DATE,Lat.,Long (°E),Depth [m],Temp (°C),PSAL\n" + ROWS).encode("latin-1"),
    "totals": CLEAN + "Total,-2,-257,2420,50.5,140\n",
    "day first": CLEAN.replace("2024-03-15", "15.03.2024").replace("2024-04-02", "02.04.2024"),
    "month names": CLEAN.replace("2024-03-15", "15 Mar 2024").replace("2024-04-02", "2-Apr-24"),
    "time zone": CLEAN.replace("06:30", "08:30+02:00").replace("18:00", "18:00Z"),
    "shuffled": HEADER + "".join(np.array(ROWS.splitlines(True))[[3, 0, 2, 1]]),
    "ERDDAP": HEADER + "UTC,degrees_north,degrees_east,m,degree_C,PSU\n" + ROWS,
    "no-break spaces": "station,"
    + HEADER
    + ROWS.replace("2024-", "B 1,2024-").replace(" ", "\xa0", 2),
    "merged dates": CLEAN.replace("2024-03-15 06:30,-0.5,-64.25,12", ",-0.5,-64.25,12").replace(
        "2024-04-02 18:00,-0.5,-64.25,12", ",-0.5,-64.25,12"
    ),
    "one cast continued": CLEAN.replace("2024-03-15 06:30,-0.5,-64.25,12", ",,,12"),
    "minutes and sides apart": "Sampling date,Lat deg,Lat min,N/S,Lon deg,Lon min,E/W,depth,t,s\n"
    + ROWS.replace("-0.5,-64.25", "0,30,S,64,15,W"),
    "air and floor": "Depth (bottom),Temp (air),time,lat,lon,Depth (m),Temp,Salinity (o/oo psu)\n"
    + ROWS.replace("2024-", "4000,5,2024-"),
    "spaces before units": "time lat lon Depth m Temp C Sal psu\n"
    + ROWS.replace(" ", "T").replace(",", " "),
    "split dates": "Year,Month,Day,Hour,Minute,Latitude,Longitude,Depthm,T_degC,Salnty\n"
    + ROWS.replace("2024-03-15 06:30", "2024,3,15,6,30").replace("-04-02 18:00", ",Apr,2,18,0"),
    "BATS": "Id yyyymmdd time latN lonW Depth Temp CTD_S\n"
    "1 20240315 630 -0.5 64.25 10 20.5 35.25\n1 20240315 630 -0.5 64.25 1200 4.125 34.5\n"
    "2 20240402 1800 -0.5 64.25 10 21.5 35.75\n2 20240402 1800 -0.5 64.25 1200 4.375 34.5\n",
    "HOT": "date,time,lat,lon,depth,temp,csal,bsal\nmmddyy,hhmmss,,,m,ITS-90,PSS-78,PSS-78\n"
    "031524,063000,-0.5,-64.25,10,20.5,35.25,35\n031524,063000,-0.5,-64.25,1200,4.125,-9,34.5\n"
    "40224,180000,-0.5,-64.25,10,21.5,35.75,-9\n40224,180000,-0.5,-64.25,1200,4.375,34.5,-9\n",
    "ICES": "yyyy-mm-ddThh:mm:ss.sss,Latitude [degrees_north],Longitude [degrees_east],"
    "Depth (ADEPZZ01_ULAA) [m],Temperature (TEMPPR01_UPAA) [degC],Salinity (PSAL) [dmnless],"
    "QV:ODV:Temperature (TEMPPR01_UPAA) [degC]\n"
    + ROWS.replace("\n", ",0\n")
    + "2024-04-02 18:00,-0.5,-64.25,500,9,,8\n",
    "ODV": "//<Version>ODV Spreadsheet</Version>\n"
    "Cruise\tStation\tmon/day/yr\thh:mm\tLatitude [degrees_north]\tLongitude [degrees_east]\t"
    "Bot. Depth [m]\tDepth [m]\tQF\tTemperature [~^o~#C]\tQF\tSalinity [psu]\tQF\n"
    "A\t1\t03/15/2024\t06:30\t-0.5\t295.75\t4000\t10\t0\t20.5\t0\t35.25\t0\n"
    "\t\t\t\t\t\t\t500\t0\t9\t8\t35\t4\n\t\t\t\t\t\t\t1200\t0\t4.125\t1\t34.5\t0\n"
    "A\t2\t04/02/2024\t18:00\t-0.5\t295.75\t4000\t10\t0\t21.5\t0\t35.75\t0\n"
    "\t\t\t\t\t\t\t1200\t0\t4.375\t0\t34.5\t0\n",
}


def assert_clean(casts):
    assert casts.depth.values.tolist() == [10, 1200]
    assert casts.temperature.values.tolist() == [[20.5, 4.125], [21.5, 4.375]]
    assert casts.salinity.values.tolist() == [[35.25, 34.5], [35.75, 34.5]]
    assert (casts.time == np.array(["2024-03-15T06:30", "2024-04-02T18:00"], "M8[ns]")).all()
    assert (set(casts.lat.values), set(casts.lon.values)) == ({-0.5}, {-64.25})


@pytest.mark.parametrize("how", SAVED)
def test_tables_as_people_save_them(casts_of, how):
    assert_clean(casts_of(SAVED[how]))


def test_a_packed_table(casts_of):
    assert_clean(casts_of(gzip.compress(CLEAN.encode()), "casts.CSV.gz"))


def test_a_workbook_with_notes_and_a_sheet_for_each_cast(saved, tmp_path):
    table = pd.read_csv(saved(CLEAN), parse_dates=["time"])
    table = table.assign(date=table.time.dt.date, time=table.time.dt.time)
    with pd.ExcelWriter(tmp_path / "casts.xlsx") as book:
        pd.DataFrame({"Notes": ["Depth in metres"]}).to_excel(book, sheet_name="About")
        table[:2].to_excel(book, sheet_name="March", startrow=2, startcol=1, index=False)
        table[2:].to_excel(book, sheet_name="April")
    assert_clean(read_observed_casts([tmp_path / "casts.xlsx"]))


def test_the_user_names_columns_and_units(casts_of, saved):
    table = pd.read_csv(saved(CLEAN))
    table = table.assign(probe=table.temperature + 273.15, temperature=1).rename(
        columns={"depth": "Tiefgang", "time": "when"}
    )
    columns = {"temperature": "Probe", "depth": "Tiefgang", "time": "when"}
    assert_clean(casts_of(table, columns=columns, units={"temperature": "K"}))


def test_pressure_beside_the_depth_of_the_sea_floor(casts_of):
    woce = "DATE = 20240315\nTIME = 0630\nLATITUDE = 30\nLONGITUDE = -64\n"
    woce += "DEPTH,CTDPRS,CTDTMP,CTDTMP_FLAG_W\nMETERS,DBAR,ITS-90,\n"
    cast = casts_of(woce + "4000,10,20,2\n4000,500,9,4\n4000,1000,5,2\nEND_DATA\n").squeeze()
    np.testing.assert_allclose(cast.depth, -gsw.z_from_p([10, 1000], 30))
    assert cast.time == np.datetime64("2024-03-15T06:30")


def test_depth_beside_pressure_that_includes_the_air(casts_of):
    casts = casts_of("Pressure,Depth,Temperature\n11.1,1,20\n12.1,2,19\n13.1,3,18\n")
    assert casts.depth.values.tolist() == [1, 2, 3]


def test_depth_in_decibars_or_negative(casts_of):
    assert casts_of(CLEAN, units={"depth": "dbar"}).pressure.values.tolist() == [10, 1200]
    assert_clean(casts_of(CLEAN.replace(",10,", ",-10,").replace(",1200,", ",-1200,")))


def test_other_kinds_are_converted(casts_of):
    named = casts_of(CLEAN.replace("temperature", "Potential temperature"))
    xr.testing.assert_equal(named, casts_of(CLEAN, temperature_kind="potential"))
    pressure = gsw.p_from_z(-1200, -0.5)
    absolute = gsw.SA_from_SP(34.5, pressure, -64.25, -0.5)
    potential = gsw.pt0_from_t(absolute, named.temperature[0, 1].item(), pressure)
    assert potential == pytest.approx(4.125, abs=1e-4)
    practical = casts_of(CLEAN, salinity_kind="absolute").salinity[0, 1]
    assert practical == pytest.approx(gsw.SP_from_SA(34.5, pressure, -64.25, -0.5), abs=1e-3)


def test_a_log_with_a_time_on_each_row_is_split_at_its_pauses(casts_of):
    times = pd.Timestamp("2024-03-15") + pd.to_timedelta([0, 1, 2, 7200, 7201, 7202], "s")
    casts = casts_of(pd.DataFrame({"time": times, "depth": [1, 2, 3] * 2, "temp": 10}))
    assert dict(casts.sizes) == {"cast": 2, "depth": 3}


def test_a_raw_castaway_file(casts_of):
    heading = "% Cast time (UTC),2024-03-15 06:30:00\n% Cast time (local),2024-03-15 07:30:00\n"
    heading += "% Default latitude,32\n% Start latitude,-0.5\n% Start longitude,-0.25\n% \n"
    heading += "Time (Seconds),Pressure (Decibar),Temperature (Celsius),"
    heading += "Conductivity (MicroSiemens per Centimeter)\n"
    rows = "0.2,0.01,22,3\n0.4,1,15,42917\n0.6,2,15,42917\n0.8,3,15,42917\n1,2,16,42917\n"
    cast = casts_of(heading + rows).squeeze()
    assert (cast.time, cast.lat, cast.lon) == (np.datetime64("2024-03-15T06:30"), -0.5, -0.25)
    assert cast.pressure.values.tolist() == [1, 2, 3]
    np.testing.assert_allclose(cast.salinity, 35, atol=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "0 1500.5\n10 1501\n20 1499\n",
        "# my cast\n1500.5,0\n1501,10\n1499,20\n",
        "0,0;1500,5\n10;1501\n20;1499\n",
        "Depth (m)  Sound Speed (m/s)\n0 1500.5\n10 1501\n20 1499\n10 1490\n0 1491\n",
        "z,c\n20,1499\n0,1500.5\n10,1501\n",
    ],
)
def test_a_plain_profile(casts_of, text):
    cast = casts_of(text, "cast.txt").squeeze()
    assert cast.sound_speed.to_series().to_dict() == {0: 1500.5, 10: 1501, 20: 1499}
    assert np.isnat(cast.time.values)
    assert np.isnan(cast.lat)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (HEADER, "no rows"),
        (CLEAN.encode("utf-16"), "save it as CSV UTF-8"),
        ("a,b,c\n1,2,3\n", "--column depth=NAME"),
        ("date,depth,temp\n01/02/2024,1,20\n", "column 'date'.*--dates dmy"),
        ("date,depth,temp\nsoon,1,20\n", "column 'date' has 'soon'"),
        ("depth,Temp\n1,293\n2,292\n", "column 'Temp'.*--units temperature="),
        ("depth,Temp\n1,68\n2,66\n", "column 'Temp'.*--units temperature="),
        ("depth (ells),temp\n1,20\n", "unknown units 'ells'"),
        ("depth,temp\n1,warm\n2,cold\n", "'warm' where a number should be"),
        ("depth,temp\n1,5,20,5\n", "line 2 has 4 cells under 2 names"),
        ('depth,temp\n1,20\n2,"19\n', "not a regular table"),
    ],
)
def test_bad_tables_get_one_line_with_the_cause(casts_of, text, message):
    with pytest.raises(InputError, match=rf"^[^\n]*casts\.csv[^\n]*{message}[^\n]*$"):
        casts_of(text)


def test_the_real_calcofi_table_row_for_row(real_data):
    path = real_data / "raw/tables/calcofi_bottle_90_70.csv.gz"
    rows = pd.read_csv(path, parse_dates=["time"]).dropna(subset="temperature")
    expected = rows.groupby(["time", "profile", "lat", "lon", "depth_m"]).temperature.mean()
    found = read_observed_casts([path]).temperature.values
    np.testing.assert_allclose(np.sort(found[~np.isnan(found)]), np.sort(expected), rtol=1e-6)


@pytest.mark.parametrize("name", ["cast.xls", "cast.ods"])
def test_older_and_open_workbooks(name):
    cast = read_observed_casts([Path(__file__).with_name("workbooks") / name]).squeeze()
    assert (cast.time, cast.lat, cast.lon) == (np.datetime64("1965-01-05T06:30"), 30.5, -60)
    assert cast.temperature.values.tolist() == [20.5, 19.25]


def test_a_short_year_beside_a_month_name_is_not_in_the_future(casts_of):
    casts = casts_of("date,depth,temp\n5-Jan-65,0,20\n05FEB98 10:30,0,21\n")
    assert casts.time.dt.year.values.tolist() == [1965, 1998]


def test_the_end_position_stands_in_for_a_missing_start(casts_of):
    heading = "% Start latitude,\n% Start longitude,\n% End latitude,43.1\n% End longitude,-70.7\n"
    cast = casts_of(heading + "depth,temp\n1,15\n2,14\n").squeeze()
    assert (cast.lat, cast.lon) == (43.1, -70.7)
