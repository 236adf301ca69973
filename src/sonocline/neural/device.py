"""Where a network runs."""

import torch

from sonocline.errors import InputError


def find_device(name: str | None, *, or_cpu: bool = False) -> torch.device:
    """The device of this name; with none or "auto", a GPU if there is one.

    With `or_cpu`, the CPU stands in for a device that this machine lacks.
    """
    if name is None or str(name).lower() == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        device = torch.device(str(name).lower())
    except RuntimeError:
        raise InputError(f"unknown device {name!r}: give one such as cpu, cuda or cuda:1") from None
    gpu = torch.accelerator.current_accelerator(check_available=True)
    if gpu and gpu.type == device.type and (device.index or 0) < torch.accelerator.device_count():
        return device
    if device.type == "cpu" or or_cpu:
        return torch.device("cpu")
    raise InputError(f"PyTorch finds no device {name} on this machine: use the device cpu")
