"""Which build of torch suits this machine, and where it comes from."""

import platform
import shutil
import subprocess
import sys
from dataclasses import dataclass

_INDEX = "https://download.pytorch.org/whl/"


@dataclass(frozen=True, slots=True)
class TorchBuild:
    label: str
    index: str | None  # None: pip's own index
    megabytes: int  # about what the whole set-up downloads


def torch_builds(system: str = sys.platform) -> dict[str, TorchBuild]:
    # PyPI's torch is a CUDA build on Linux, runs on Metal on macOS, and is for the CPU on Windows.
    return {
        "pypi": TorchBuild("PyPI's build", None, 3000 if system == "linux" else 250),
        "cpu": TorchBuild("CPU", f"{_INDEX}cpu", 300),
        "cu126": TorchBuild("CUDA 12.6", f"{_INDEX}cu126", 3500),
        "cu128": TorchBuild("CUDA 12.8", f"{_INDEX}cu128", 4000),
        "cu130": TorchBuild("CUDA 13.0", f"{_INDEX}cu130", 3000),
    }


def suitable_build(system: str, gpu: tuple[float, float] | None) -> str:
    """`gpu` is the NVIDIA driver's release and the card's compute capability."""
    if gpu is None or gpu[0] < 525 or gpu[1] < 5:
        return "cpu" if system == "linux" else "pypi"
    driver, capability = gpu
    if driver >= 580 and capability >= 7.5:  # CUDA 13 dropped the cards before Turing
        return "pypi" if system == "linux" else "cu130"
    return "cu128" if capability >= 10 else "cu126"


def nvidia_gpu() -> tuple[float, float] | None:
    program = shutil.which("nvidia-smi")
    if program is None:
        return None
    try:
        answer = subprocess.check_output(
            [program, "--query-gpu=driver_version,compute_cap", "--format=csv,noheader"],
            text=True,
            timeout=5,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        driver, capability = answer.splitlines()[0].split(",")
        return float(driver.split(".")[0]), float(capability)
    except (OSError, subprocess.SubprocessError, ValueError, IndexError):
        return None  # the tool is there, but no card that works


def is_intel_mac() -> bool:
    return sys.platform == "darwin" and platform.machine() == "x86_64"
