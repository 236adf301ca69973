"""`sonocline compare`."""

from typing import Annotated

import typer

from sonocline.cli import options
from sonocline.cli.profile import Bottom, Draft


@options.reads_data
def compare(
    used: Annotated[str, typer.Argument(metavar="A", help="The profile in the sounder.")],
    truth: Annotated[str, typer.Argument(metavar="B", help="The water as it is, such as a cast.")],
    reading: options.Reading,
    output: options.OptionalOutput = None,
    bottom: Bottom = None,
    draft: Draft = 0.0,
) -> None:
    """Show the depth error of a sounder that is given profile A where the water is B."""
    import sonocline

    with options.running(output, keep=[used, truth]):
        result = sonocline.compare(used, truth, bottom=bottom, draft=draft, **reading)
        options.deliver(result, output)
