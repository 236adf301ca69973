"""Forecasts of the ocean's sound speed and thermocline, months ahead."""

import lazy_loader

# The public names are listed in __init__.pyi and imported on first use, so that a command pays
# only for the libraries that it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
