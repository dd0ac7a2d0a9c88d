"""`roomsmith doctor`"""

import json
import os
import platform
import subprocess
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import click

from .. import __version__
from ..core.errors import InputError
from ..core.launcher import blender_command
from ..core.torch_builds import nvidia_gpu, suitable_build, torch_builds
from . import options

PACKAGE = Path(__file__).parents[1]
BPY_LIBRARIES = "libxrender1 libxxf86vm1 libxfixes3 libxi6 libxkbcommon0 libsm6 libgl1 libegl1"
_EXTRAS = {"ray": "`dataset --ray`", "huggingface_hub": "`train segmenter --preset`"}
_MARK = "roomsmith-doctor "  # sets the answer apart from Blender's own output
_ASK_BLENDER = f"""
import json, sys, bpy
sys.path.append({str(PACKAGE.parent)!a})
from roomsmith.blender.cycles import can_denoise
from roomsmith.blender.devices import gpus
print({_MARK!r} + json.dumps([bpy.app.version_string, gpus(), can_denoise()]), flush=True)
"""
_NEWER_DRIVER = "Install NVIDIA's newest driver for the card. Start a container with `--gpus all`."


@dataclass(frozen=True, slots=True)
class Finding:
    text: str
    remedy: tuple[str, ...] = ()  # lines; none where all is well
    optional: bool = False

    def __str__(self) -> str:
        verdict = "ok" if not self.remedy else "optional" if self.optional else "PROBLEM"
        return "\n".join([f"{verdict:10}{self.text}", *(f"{'':12}{line}" for line in self.remedy)])


@click.command("doctor")
@click.option("--blender", type=options.PATH, help="Examine this Blender executable, in place of bpy.")
def command(blender: Path | None) -> None:
    """Say what is missing here, and the command that fixes it.

    Also lists the devices that torch and Cycles see. The exit status is 1 if there is a problem.
    """
    click.echo(f"Roomsmith {__version__} on Python {platform.python_version()}, {platform.platform()}")
    findings = [examine_torch(), _weights(), *examine_blender(blender), *_extras()]
    click.echo("\n".join(map(str, findings)))
    if any(finding.remedy and not finding.optional for finding in findings):
        sys.exit(1)


def _pip(arguments: str) -> str:
    """For this very environment. Those that uv makes have no pip."""
    if find_spec("pip"):
        return f'"{sys.executable}" -m pip {arguments}'
    return f'uv pip {arguments} --python "{sys.executable}"'


def _reinstall_torch(build: str) -> tuple[str, ...]:
    # Not --force-reinstall, which would also replace the numpy that bpy needs.
    index = torch_builds()[build].index
    source = f" --index-url {index}" if index else ""
    return _pip("uninstall torch torchvision"), _pip(f"install torch torchvision{source}")


def examine_torch() -> Finding:
    card = nvidia_gpu()
    build = suitable_build(sys.platform, card)
    try:
        import torch
        import torchvision.ops  # noqa: F401 (it fails beside a torch of another build)
    except (ImportError, OSError, RuntimeError) as error:
        return Finding(f"torch and torchvision do not load: {error}", _reinstall_torch(build))
    from ..device import available_devices

    devices = available_devices()
    names = [f"{name} ({torch.cuda.get_device_name(name)})" if "cuda" in name else name for name in devices]
    text = f"torch {torch.__version__} sees {', '.join(names)}"
    if card is None or devices != ["cpu"]:
        return Finding(text)
    text += f", but not the NVIDIA card (driver {card[0]:g}, compute capability {card[1]:g})"
    if "CUDA_VISIBLE_DEVICES" in os.environ and torch.version.cuda:
        return Finding(text, ("unset CUDA_VISIBLE_DEVICES",))
    if build == suitable_build(sys.platform, None):
        return Finding(f"{text}: no build of torch runs on these", (_NEWER_DRIVER,))
    kind = f"CUDA {torch.version.cuda}" if torch.version.cuda else "the CPU alone"
    return Finding(f"{text}: it is built for {kind}", _reinstall_torch(build))


def _weights() -> Finding:
    names = ("layout-default", "layout-atiss", "segmenter")
    if absent := [name for name in names if not (PACKAGE / f"weights/{name}.safetensors").is_file()]:
        again = _pip("install --force-reinstall --no-deps .")
        return Finding(f"weights are missing: {', '.join(absent)}", ("In a clone of Roomsmith:", again))
    return Finding(f"weights: {', '.join(names)}")


def examine_blender(program: Path | None = None) -> list[Finding]:
    """In a process of its own, since a broken graphics library can take the interpreter down."""
    if program is None and find_spec("bpy") is None:
        return [Finding("there is no bpy, which building and rendering need", _get_bpy())]
    name = str(program or "bpy")
    try:
        command = blender_command(program or sys.executable, _ASK_BLENDER)
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise InputError(f"{name}: cannot be started: {error.strerror}. Name Blender's program.") from error
    answers = [line.removeprefix(_MARK) for line in done.stdout.splitlines() if line.startswith(_MARK)]
    again = ("Take the build from blender.org.",) if program else (_pip("uninstall bpy"), _pip("install bpy"))
    if not answers:
        cause = (done.stderr.strip().splitlines() or [f"it ended with status {done.returncode}"])[-1]
        libraries = ("On Debian or Ubuntu:", f"sudo apt-get install {BPY_LIBRARIES}")
        return [Finding(f"{name} does not load: {cause}", libraries if "shared object" in cause else again)]
    version, gpus, denoises = json.loads(answers[0])
    text = f"{name} {version}: Cycles sees {', '.join([*gpus, 'cpu'])}"
    unseen = not gpus and nvidia_gpu()
    return [
        Finding(f"{text}, but not the NVIDIA card", (_NEWER_DRIVER,)) if unseen else Finding(text),
        Finding("denoiser: OpenImageDenoise")
        if denoises
        else Finding(f"{name} is built without a denoiser, so pictures are slow and grainy", again),
    ]


def _get_bpy() -> tuple[str, ...]:
    if sys.version_info[:2] in ((3, 11), (3, 13)):
        return (_pip("install bpy"),)
    return (
        "bpy exists for Python 3.11 and 3.13 alone. In a clone of Roomsmith, this obtains one, in .venv:",
        "bash scripts/setup.sh",
        "Or give `demo`, `dataset` and `library add` an installed Blender, with --blender.",
    )


def _extras() -> list[Finding]:
    return [
        Finding(f"{name}, for {use}", () if find_spec(name) else (_pip(f"install {name}"),), optional=True)
        for name, use in _EXTRAS.items()
    ]
