"""`sonocline forecast`."""

from pathlib import Path
from typing import Annotated

import typer

from sonocline.cli import options


@options.reads_data
def forecast(
    data: options.Data,
    output: options.Output,
    reading: options.Reading,
    months: Annotated[
        int | None, typer.Option(min=1, max=120, help="How many months ahead; 12 if unset.")
    ] = None,
    variable: Annotated[
        str | None,
        typer.Option(metavar="NAME[,NAME]", help="sound_speed if unset; temperature, salinity."),
    ] = None,
    model: options.ModelName = "auto",
    model_class: Annotated[
        str | None,
        typer.Option(metavar="MODULE:CLASS", help="The class of a model file of your own."),
    ] = None,
    save_model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the fitted model.")
    ] = None,
    level: options.Level = 0.9,
    draws: Annotated[int, typer.Option(min=0, help="How many possible futures to draw.")] = 0,
    acoustics: Annotated[
        bool, typer.Option("--acoustics", help="Add ducts, channel axis and depth excess.")
    ] = False,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    device: options.Device = None,
    checkpoint: options.Checkpoint = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Forecast the coming months at a point or over a region, with an interval."""
    import sonocline

    options.allow_local_models(model, model_class)
    options.spare(data, save_model)
    with options.running(output, scheduler, keep=[*data, model, save_model]):
        result = sonocline.forecast(
            options.history(data, reading, scheduler),
            model=sonocline.load(model, model=model_class) if model_class else model,
            months=months,
            variable=options.listed(variable),
            level=level,
            draws=draws,
            acoustics=acoustics,
            seed=seed,
            save_model=save_model,
            **options.model_settings(settings, device, checkpoint),
        )
        options.deliver(result, output)
