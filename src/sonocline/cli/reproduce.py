"""`sonocline reproduce`."""

from pathlib import Path
from typing import Annotated

import typer

from sonocline.cli import options
from sonocline.errors import InputError


@options.reads_data
def reproduce(
    study: Annotated[
        str,
        typer.Argument(
            metavar="STUDY", help="sta-convlstm, cnn-bilstm-attention or svr-thermocline."
        ),
    ],
    data: options.Data,
    reading: options.Reading,
    output: Annotated[
        Path,
        typer.Option("-o", "--output", metavar="DIR", help="The folder to fill, or to resume."),
    ],
    models: Annotated[
        str | None,
        typer.Option(
            "--models", "--model", metavar="A,B", help="In place of the paper's model and rivals."
        ),
    ] = None,
    seeds: Annotated[
        str, typer.Option(metavar="N|A,B", help="How many seeds, or which; several give a spread.")
    ] = "1",
    quick: Annotated[
        bool, typer.Option("--quick", help="A small form, which takes about a minute.")
    ] = False,
    device: options.Device = None,
    settings: options.Settings = None,
) -> None:
    """Run a paper's whole study, beside climatology and damped persistence."""
    import sonocline

    options.allow_local_models(models)
    result = sonocline.reproduce(
        study,
        data,
        output,
        models=options.listed(models),
        seeds=_seeds(seeds),
        quick=quick,
        device=device,
        settings=options.model_settings(settings),
        **reading,
    )
    print(f"{result.attrs['summary']}\n\nWrote {output}")


def _seeds(text: str) -> int | list[int]:
    try:
        return [int(seed) for seed in options.listed(text)] if "," in text else int(text)
    except ValueError:
        raise InputError(f"--seeds {text}: give a count such as 5, or a list such as 0,1") from None
