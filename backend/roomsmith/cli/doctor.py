"""`roomsmith doctor`"""

import platform
import shutil
import subprocess
import sys
from importlib.util import find_spec

import click

from .. import __version__

_BPY_LIBRARIES = "libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libegl1"
_ASK_BLENDER = (
    "import bpy; from roomsmith.blender.devices import gpus;"
    "print('bpy', bpy.app.version_string + '; Cycles sees', ', '.join([*gpus(), 'cpu']))"
)


@click.command("doctor")
def command() -> None:
    """Say which devices torch and Cycles see, what is missing, and how to get it."""
    click.echo(f"Roomsmith {__version__} on Python {platform.python_version()}, {platform.platform()}")
    findings = [_torch(), _weights(), _blender()]
    for line, remedy in findings:
        click.echo(
            f"{'MISSING' if remedy else 'ok':8}{line}" + (f"\n        Fix: {remedy}" if remedy else "")
        )
    if any(remedy for _, remedy in findings):
        sys.exit(1)


def _torch() -> tuple[str, str | None]:
    import torch

    from ..device import available_devices

    devices = available_devices()
    names = [f"{name} ({torch.cuda.get_device_name(name)})" if "cuda" in name else name for name in devices]
    line = f"torch {torch.__version__} sees {', '.join(names)}"
    if devices == ["cpu"] and shutil.which("nvidia-smi") and _succeeds(["nvidia-smi"]):
        return (
            f"{line}, but not this machine's NVIDIA GPU",
            "install the CUDA build that pytorch.org offers for your driver",
        )
    return line, None


def _succeeds(arguments: list[str]) -> bool:
    return subprocess.run(arguments, capture_output=True).returncode == 0


def _weights() -> tuple[str, str | None]:
    from ..weight_files import SHIPPED

    names = ("layout-default", "layout-atiss", "segmenter")
    if absent := [name for name in names if not (SHIPPED / f"{name}.safetensors").is_file()]:
        return f"weights: {', '.join(absent)}", "install Roomsmith again"
    return f"weights: {', '.join(names)}", None


def _blender() -> tuple[str, str | None]:
    if find_spec("bpy") is None:
        has_wheel = sys.version_info[:2] in ((3, 11), (3, 13))
        remedy = (
            f'"{sys.executable}" -m pip install bpy'
            if has_wheel
            else "install Roomsmith on Python 3.11 or 3.13"
        )
        return "bpy, which building and rendering need", remedy
    # In a process of its own, since a broken graphics library can take the interpreter down.
    answer = subprocess.run([sys.executable, "-c", _ASK_BLENDER], capture_output=True, text=True)
    found = [line for line in answer.stdout.splitlines() if line.startswith("bpy ")]
    if answer.returncode or not found:
        cause = (answer.stderr.strip().splitlines() or ["it crashed"])[-1]
        return f"bpy does not load: {cause}", f"on Debian or Ubuntu, apt-get install {_BPY_LIBRARIES}"
    return found[0], None
