"""The one place where torch's device and its mixed precision are chosen."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from .core.errors import InputError


def available_devices() -> list[str]:
    """The best first."""
    gpus = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    return [*gpus, *(["mps"] if torch.backends.mps.is_available() else []), "cpu"]


def choose_device(name: str = "auto") -> torch.device:
    """`name` is auto, cpu, cuda, cuda:N or mps."""
    name = name.strip().lower()
    if name == "cpu":
        return torch.device("cpu")
    devices = available_devices()
    wanted = devices[0] if name == "auto" else re.sub(r"^cuda$", "cuda:0", name)
    if wanted not in devices:
        raise InputError(f"there is no device {name!r} here. Use auto or one of: {', '.join(devices)}.")
    return torch.device(wanted)


@contextmanager
def one_thread() -> Iterator[None]:
    """For tiny operations. Their threads would wait for each other, for ages where a core is busy."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def autocast(device: torch.device, precision: str) -> torch.autocast:
    """`auto` is bf16 where the hardware does it natively, and fp32 elsewhere."""
    if device.type == "cuda":
        native = torch.cuda.get_device_capability(device) >= (8, 0)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    wanted = precision == "bf16" or (precision == "auto" and native)
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted)
