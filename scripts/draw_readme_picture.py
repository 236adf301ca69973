"""Draw the README's picture from the simulated ocean: python scripts/draw_readme_picture.py."""

from io import BytesIO
from pathlib import Path

from PIL import Image

import sonocline
from sonocline.report.sheet import sheet

TARGET = Path(__file__).parents[1] / "docs/images/forecast.png"
SHOWN = ("sound_speed_profile", "sound_speed_series", "sound_speed_departure_map")


def main() -> None:
    """Forecast the sea off Japan, and set three of the report's figures side by side."""
    ocean = sonocline.simulate(lat=(26.5, 44.5), lon=(132.5, 154.5)).sel(depth=slice(1200))
    figures = sonocline.figures(sonocline.forecast(ocean))
    drawn = BytesIO()
    heading = "A year's forecast of sound speed, in the SIMULATED ocean"
    sheet([figures[name] for name in SHOWN], heading).savefig(drawn, format="png")
    TARGET.parent.mkdir(exist_ok=True)
    Image.open(drawn).convert("RGB").save(TARGET, optimize=True)
    print(f"{TARGET.name}: {TARGET.stat().st_size // 1000} kB")


if __name__ == "__main__":
    main()
