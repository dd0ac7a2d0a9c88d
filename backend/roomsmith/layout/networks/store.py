"""Making, saving and loading layout networks."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from ...core.errors import InputError
from ...weight_files import SHIPPED, read_weights, write_weights
from ..prefix import KINDS
from .anchored import AnchoredNetwork, AnchoredSettings
from .anchored_session import AnchoredSession
from .atiss import SHIPPED_SIZE, Atiss, AtissSession, AtissSettings
from .interface import Session

Network = AnchoredNetwork | Atiss
PRESETS: dict[str, AnchoredSettings | AtissSettings] = {
    "default": AnchoredSettings(),
    "atiss": SHIPPED_SIZE,
    "atiss-paper": AtissSettings(),
}
_ARCHITECTURES: dict[str, tuple[Any, Any]] = {
    "anchored": (AnchoredNetwork, AnchoredSettings),
    "atiss": (Atiss, AtissSettings),
}


def new_network(preset: str) -> Network:
    settings = PRESETS[preset]
    return Atiss(settings) if isinstance(settings, AtissSettings) else AnchoredNetwork(settings)


def open_session(network: Network, slots: int) -> Session:
    """For sampling up to `slots` rooms at once."""
    return AtissSession(network) if isinstance(network, Atiss) else AnchoredSession(network, slots)


def save_network(network: Network, path: Path, notes: dict[str, Any]) -> None:
    """`notes` say how it was trained."""
    architecture = "atiss" if isinstance(network, Atiss) else "anchored"
    settings = {
        "architecture": architecture,
        "size": asdict(network.settings),
        "kinds": KINDS,
        "notes": notes,
    }
    write_weights(
        path, "layout", settings, {name: value.half() for name, value in network.state_dict().items()}
    )


def load_network(model: str | Path) -> tuple[Network, dict[str, Any]]:
    """`model` is default, atiss or a file. Also returns the notes."""
    path = SHIPPED / f"layout-{model}.safetensors" if model in ("default", "atiss") else Path(model)
    settings, tensors = read_weights(path, "layout")
    try:
        if tuple(settings["kinds"]) != KINDS:
            raise ValueError("its categories differ")
        architecture, size = _ARCHITECTURES[settings["architecture"]]
        with torch.random.fork_rng(devices=[]):  # the caller's random state is not ours to advance
            network = architecture(size(**settings["size"]))
        network.load_state_dict(tensors)
        notes = settings["notes"]
    except (KeyError, TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{path}: does not fit this version's networks. Train it again.") from error
    return network.eval(), notes
