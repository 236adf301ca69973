import pytest

from sonocline.io.observations.tables.columns import recognise

USUAL = {
    "depth": ["Depth_m", "DEPTH (METERS)", "ADEPZZ01_ULAA [m]", "Depth_real", "z", "depth_ft"],
    "pressure": ["CTDPRS", "PRES [db]", "pres_adjusted", "Sea pressure", "press_dbar"],
    "temperature": ["T_degC", "sea_water_temperature", "Water Temp (°F)", "t090C", "Temp_CTD"],
    "salinity": [
        "Salnty",
        "CTD_S",
        "Salinity_bottles",
        "PSAL [psu]",
        "Practical Salinity [dmnless]",
    ],
    "sound_speed": ["Sound velocity (Meters per Second)", "SV", "sound_speed_m_s"],
    "lat": ["Lat_Dec", "latN", "Latitude [degrees_north]", "Start latitude", "decimalLatitude"],
    "time": ["ISO_DateTime_UTC", "yyyy-mm-ddThh:mm:ss.sss", "Sample date", "decy", "time_utc"],
    None: [
        *("Bottom_D", "Bot. Depth [m]", "Air temperature", "Sigma_t", "TPP", "pH", "O2Sat"),
        *("temperature_error", "sound_speed_lower", "Specific conductance", "STheta", "Wind speed"),
    ],
}


@pytest.mark.parametrize(("role", "names"), USUAL.items())
def test_usual_names(role, names):
    assert {name: getattr(recognise(name), "role", None) for name in names} == dict.fromkeys(
        names, role
    )
