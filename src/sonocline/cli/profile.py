"""`sonocline profile`."""

from pathlib import Path
from typing import Annotated

import typer

from sonocline.cli import options
from sonocline.errors import InputError

Bottom = Annotated[
    float | None, typer.Option(metavar="M", help="The depth of the floor; ETOPO's if unset.")
]
Draft = Annotated[float, typer.Option(metavar="M", help="The depth of the sounder's transducer.")]


@options.reads_data
def profile(
    reading: options.Reading,
    data: options.OptionalData = None,
    output: options.OptionalOutput = None,
    date: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="In UTC; the cast's if unset.")
    ] = None,
    cast: Annotated[
        str | None,
        typer.Option(metavar="FILE|M/S", help="A fresh cast, or the sound speed at the surface."),
    ] = None,
    bottom: Bottom = None,
    to: Annotated[
        str | None, typer.Option(metavar="LAT,LON", help="Make a section that ends here.")
    ] = None,
    atlas: Annotated[
        bool, typer.Option("--atlas", help="Use the atlas alone even on a shelf or near land.")
    ] = False,
    band: Annotated[
        str, typer.Option(metavar="cast|mean", help="The band of one cast, or of a monthly mean.")
    ] = "cast",
    level: options.Level = 0.9,
    draws: Annotated[int, typer.Option(min=0, help="How many possible profiles to export.")] = 0,
    frequency: Annotated[
        float | None, typer.Option(metavar="HZ", help="For absorption, and for Bellhop (200).")
    ] = None,
    source_depth: Annotated[
        float | None, typer.Option(metavar="M", help="The depth of Bellhop's source; 50 if unset.")
    ] = None,
    draft: Draft = 0.0,
    model: options.ModelName = "auto",
    settings: options.Settings = None,
    seed: options.Seed = 0,
) -> None:
    """Make a full-depth profile for a place and date, for a sounder or for Bellhop."""
    import sonocline
    from sonocline.export.formats import options_for, showing_draws

    options.allow_local_models(model)
    with options.running(output, keep=[*(data or []), cast]):
        export = options_for(output, draws=draws, frequency=frequency, source_depth=source_depth)
        result = sonocline.profile(
            data or None,
            date=date,
            cast=_file_or_number(cast),
            bottom=bottom,
            to=_place(to),
            atlas=atlas,
            band=band,
            level=level,
            draws=draws,
            frequency=frequency,
            draft=draft,
            model=model,
            settings=options.model_settings(settings),
            seed=seed,
            **reading,
        )
        options.deliver(showing_draws(result) if draws else result, output, **export)


def _file_or_number(text: str | None) -> str | float | None:
    if text and text.replace(".", "", 1).isdecimal() and not Path(text).exists():
        return float(text)
    return text


def _place(text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    parts = text.split(",")
    if len(parts) == 2:
        lat, lon = options.degrees(parts[0], "--to", "NS"), options.degrees(parts[1], "--to", "EW")
        if isinstance(lat, float) and isinstance(lon, float):
            return lat, lon
    raise InputError(f"--to {text}: write a latitude and a longitude, as in 47,-42.5")
