"""`sonocline inspect`."""

from sonocline.cli.options import Data, Reading, deliver, reads_data


@reads_data
def inspect(data: Data, reading: Reading) -> None:
    """Say what the data hold, how they are read, and what can be done with them."""
    from sonocline.workflows.inspect import inspect as describe

    deliver(describe(data, **reading), None)
