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
    try:
        with safetensors.safe_open(path, framework="pt") as file:
            header = json.loads((file.metadata() or {})["roomsmith"])
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
    except OSError as error:
        raise InputError(f"{path}: cannot be read. {remedy}") from error
    except (safetensors.SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path}: is not a Roomsmith weight file. {remedy}") from error
    if header["format"] > FORMAT:
        raise InputError(f"{path}: format {header['format']} is newer than {FORMAT}. Update Roomsmith.")
    if header["kind"] != kind:
        raise InputError(f"{path}: holds {header['kind']} weights, not {kind} weights. {remedy}")
    return header["settings"], tensors
