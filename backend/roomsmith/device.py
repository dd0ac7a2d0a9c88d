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


def is_out_of_memory(error: RuntimeError) -> bool:
    """Of a GPU's memory. MPS, cuBLAS and cuDNN have no class of error for it."""
    return bool(re.search("out of memory|ALLOC(ATION)?_FAILED", str(error)))


def has_bf16(device: torch.device) -> bool:
    """Whether the hardware computes in it. Emulated, it is far slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def autocast(device: torch.device, precision: str) -> torch.autocast:
    """`auto` is bf16 where the hardware does it natively, and fp32 elsewhere."""
    wanted = precision == "bf16" or (precision == "auto" and has_bf16(device))
    return torch.autocast(device.type, torch.bfloat16, enabled=wanted)


@contextmanager
def without_tf32() -> Iterator[None]:
    """By default, cuDNN rounds the inputs of fp32 convolutions to 10 bits."""
    before, torch.backends.cudnn.allow_tf32 = torch.backends.cudnn.allow_tf32, False
    try:
        yield
    finally:
        torch.backends.cudnn.allow_tf32 = before


@contextmanager
def fast_products(device: torch.device) -> Iterator[None]:
    """TensorFloat-32 on CUDA, and not bf16, whose 8 bits cannot place to a centimetre."""
    before = torch.get_float32_matmul_precision()
    torch.set_float32_matmul_precision("high" if device.type == "cuda" else before)
    try:
        yield
    finally:
        torch.set_float32_matmul_precision(before)
