"""`sonocline thermocline`."""

from typing import Annotated, Any, Literal

import typer

from sonocline.cli import options
from sonocline.errors import InputError


@options.reads_data
def thermocline(
    data: options.Data,
    reading: options.Reading,
    output: options.OptionalOutput = None,
    time: Annotated[
        str | None, typer.Option(metavar="MONTH[:MONTH]", help="Such as 2016-02; all if unset.")
    ] = None,
    months: Annotated[
        int | None, typer.Option(min=1, max=120, help="Forecast this many months instead.")
    ] = None,
    variable: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="temperature if unset; salinity, density, sound_speed."),
    ] = None,
    method: Annotated[
        str,
        typer.Option(metavar="NAME", help="gradient, max-gradient, fiedler, or an isotherm: d20."),
    ] = "gradient",
    threshold: Annotated[
        float | None, typer.Option(help="The least gradient, per metre; 0.05 for temperature.")
    ] = None,
    isotherm: Annotated[
        float | None, typer.Option(help="The temperature for --method isotherm; 20 if unset.")
    ] = None,
    all_layers: Annotated[
        bool, typer.Option("--all-layers", help="Give every layer, not only the main one.")
    ] = False,
    mixed_layer: Annotated[
        Literal["temperature", "density"] | None,
        typer.Option(case_sensitive=False, help="Add the mixed layer's depth."),
    ] = None,
    refine: Annotated[
        float | None, typer.Option(metavar="DEGREES", help="Refine to this spacing, such as 0.01.")
    ] = None,
    metres: Annotated[
        float | None, typer.Option(help="Refine depth to this spacing; 5 with --refine.")
    ] = None,
    interpolation: Annotated[
        str | None, typer.Option(metavar="NAME", help="How to refine: svr if unset; linear, pchip.")
    ] = None,
    depths: Annotated[
        str | None,
        typer.Option(metavar="M[,M]", help="The depths that GeoJSON outlines; all if unset."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="auto if unset; a name, model file or module:Class."),
    ] = None,
    draws: Annotated[
        int | None, typer.Option(min=1, help="How many futures to search; 100 if unset.")
    ] = None,
    level: options.Level = 0.9,
    seed: options.Seed = 0,
    settings: options.Settings = None,
    device: options.Device = None,
    checkpoint: options.Checkpoint = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Find or forecast the thermocline, its lateral boundary, and the area and volume inside."""
    from sonocline.workflows import thermocline as workflow

    shared = _given(variable=variable, method=method, threshold=threshold, isotherm=isotherm)
    observing = _given(
        time=time,
        all_layers=all_layers or None,
        mixed_layer=mixed_layer,
        metres=metres,
        interpolation=interpolation,
    )
    forecasting = _given(months=months, model=model, draws=draws)
    forecasting |= options.model_settings(settings, device, checkpoint)
    if observing and forecasting:
        option = next(iter(observing)).replace("_", "-")
        raise InputError(f"--{option} is for observed months, not a forecast: ask for one of them")
    if interpolation and refine is None and metres is None:
        raise InputError("--interpolation is a way to refine: give --refine or --metres too")
    writing = _given(depths=_numbers(depths))
    if writing and not str(output).lower().endswith(".geojson"):
        raise InputError("--depths is for outlines: end the name of the output in .geojson")

    options.allow_local_models(model)
    with options.running(output, scheduler, keep=data):
        if forecasting:
            result = workflow.thermocline_forecast(
                options.history(data, reading, scheduler),
                refine=refine,
                level=level,
                seed=seed,
                **forecasting | shared,
            )
        else:
            profiles = workflow.read_profiles(data, **reading)
            profiles = profiles.chunk() if scheduler else profiles
            result = workflow.observed_thermocline(profiles, refine=refine, **observing | shared)
        options.deliver(result, output, **writing)


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _numbers(text: str | None) -> list[float] | None:
    try:
        return [float(part) for part in options.listed(text)] or None
    except ValueError:
        raise InputError(
            f"--depths {text}: write metres with commas between, as in 50,100"
        ) from None
