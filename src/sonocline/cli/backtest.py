"""`sonocline backtest`."""

from typing import Annotated

import typer

from sonocline.cli import options


@options.reads_data
def backtest(
    data: options.Data,
    reading: options.Reading,
    output: options.OptionalOutput = None,
    models: Annotated[
        str,
        typer.Option("--models", "--model", metavar="A,B", help="The baselines are always added."),
    ] = "auto",
    test_from: Annotated[
        str | None,
        typer.Option(
            metavar="YYYY-MM", help="The first held-back month; the last quarter if unset."
        ),
    ] = None,
    months: Annotated[
        int, typer.Option("--months", "--leads", min=1, max=120, help="How many months ahead.")
    ] = 12,
    variable: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to score; sound_speed if unset.")
    ] = None,
    thermocline: Annotated[
        bool, typer.Option("--thermocline", help="Score temperature, and its thermocline.")
    ] = False,
    level: options.Level = 0.9,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    device: options.Device = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Score models on held-back years, beside climatology and damped persistence."""
    import sonocline

    options.allow_local_models(models)
    with options.running(output, scheduler, keep=data):
        scores = sonocline.backtest(
            options.history(data, reading, scheduler),
            options.listed(models),
            test_from=test_from,
            leads=months,
            level=level,
            seed=seed,
            variable=variable,
            thermocline=thermocline,
            **options.model_settings(settings, device),
        )
        options.deliver(scores, output)
