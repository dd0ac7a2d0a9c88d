"""Weight files: safetensors with the network's settings inside."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor

from .core.errors import InputError
from .core.files import write_whole

FORMAT = 1
SHIPPED = Path(__file__).parent / "weights"


def write_weights(path: Path, kind: str, settings: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
    """`kind` is "layout" or "segmenter"; `settings` is whatever rebuilds the network, as JSON."""
    header = json.dumps({"format": FORMAT, "kind": kind, "settings": settings})
    stored = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    write_whole(path, safetensors.torch.save(stored, metadata={"roomsmith": header}))


def read_weights(path: Path, kind: str) -> tuple[dict[str, Any], dict[str, Tensor]]:
    """The settings and the tensors."""
    remedy = f"Name a file that `roomsmith train {kind}` wrote."
    if kind.endswith("checkpoint"):
        remedy = "Delete it to start anew."
    try:
        path.open("rb").close()  # safetensors does not say why it cannot
        with safetensors.safe_open(path, framework="pt") as file:
            header = json.loads((file.metadata() or {})["roomsmith"])
            if header["format"] > FORMAT:
                raise InputError(
                    f"{path}: format {header['format']} is newer than {FORMAT}. Update Roomsmith."
                )
            if header["kind"] != kind:
                raise InputError(f"{path}: holds {header['kind']} weights, not {kind} weights. {remedy}")
            # Copies, since the file's own pages change or vanish when someone writes over it.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118 (not a dict)
            settings = {**header["settings"]}
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}. {remedy}") from error
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{path}: is cut short, or is not a Roomsmith weight file. {remedy}") from error
    check_finite(path, tensors)
    return settings, tensors


def check_finite(path: Path, tensors: Mapping[str, Tensor]) -> None:
    """A network with such weights would run, and find or place nothing."""
    for name, tensor in tensors.items():
        if tensor.is_floating_point() and not tensor.float().sum().isfinite():
            raise InputError(f"{path}: is damaged: {name} holds NaN or infinity. Copy it or train it again.")
