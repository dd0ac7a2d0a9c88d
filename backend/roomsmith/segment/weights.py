"""Saving and loading an HTC."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..core.errors import InputError
from ..weight_files import SHIPPED, check_finite, read_weights, write_weights
from .htc import HTC
from .mmdet_files import read_checkpoint
from .settings import PRESETS, Settings

SHIPPED_WEIGHTS = SHIPPED / "segmenter.safetensors"
_SCALE = ":scale"  # after the name of an int8 tensor: the value of one step, for each of its rows


def save_model(path: Path, model: HTC, int8: bool = False, training: dict[str, Any] | None = None) -> None:
    """With `int8`, the large tensors take a quarter of the space. `training` is a record for people."""
    tensors: dict[str, Tensor] = {}
    for name, tensor in model.state_dict().items():
        if int8 and tensor.ndim > 1 and tensor.numel() > 20_000:
            scale = tensor.abs().amax(dim=tuple(range(1, tensor.ndim)), keepdim=True).clamp(min=1e-12) / 127
            tensors[name], tensors[name + _SCALE] = (tensor / scale).round().to(torch.int8), scale
        else:
            tensors[name] = tensor
    write_weights(path, "segmenter", {"network": asdict(model.settings), "training": training}, tensors)


def load_model(path: Path | None = None) -> HTC:
    """From one of our files, the shipped one by default, or from an mmdetection checkpoint."""
    path = path or SHIPPED_WEIGHTS
    try:
        if path.suffix.lower() in (".pth", ".pt"):
            settings, tensors = read_checkpoint(path)
            check_finite(path, tensors)
        else:
            header, tensors = read_weights(path, "segmenter")
            settings = Settings.from_json(header["network"])
            for name in [name for name in tensors if name + _SCALE in tensors]:
                tensors[name] = tensors[name] * tensors.pop(name + _SCALE)
        with torch.device("meta"), _Uninitialised():  # no memory is taken on the settings' word alone
            model = HTC(settings)
        model.load_state_dict(tensors, assign=True)
        tensors.clear()
        model.float().to(memory_format=torch.channels_last)
    except (AttributeError, LookupError, TypeError, ValueError, RuntimeError) as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"{path}: holds no HTC that this release can build ({cause}). "
            "Name a file from `roomsmith train segmenter`, or an HTC R50-FPN checkpoint from mmdetection."
        ) from error
    return model.eval()


class _Uninitialised(torch.overrides.TorchFunctionMode):
    """Skips drawing weights, for which the meta device would spend seconds on imports."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        if func.__name__.endswith(("uniform_", "normal_")):
            return args[0] if args else kwargs["tensor"]
        return func(*args, **(kwargs or {}))


def lively_model(settings: Settings, seed: int = 0) -> HTC:
    """Random weights under which every layer matters. As initialised, all scores would be nearly equal."""
    model = HTC(settings).eval()
    generator = torch.Generator().manual_seed(seed)
    for name, tensor in model.state_dict().items():
        if tensor.ndim > 1:
            std = tensor[0].numel() ** -0.5 * (0.1 if name == "proposer.deltas.weight" else 1)
            tensor.copy_(std * torch.randn(tensor.shape, generator=generator))
        elif name.endswith(("weight", "running_var")):
            tensor.uniform_(0.5, 1.5, generator=generator)
        elif tensor.is_floating_point():
            tensor.normal_(std=0.1, generator=generator)
    return model


def write_random_weights(path: Path) -> None:
    """A small, quick and untrained model that still finds things, for testing what is built on it."""
    model = lively_model(PRESETS["tiny"])
    for name, tensor in model.state_dict().items():
        if name.startswith("box_heads") and name.endswith("logits.bias"):
            tensor[[0, 8, 13]] += 3
        elif name.startswith("mask_heads") and name.endswith("logits.bias"):
            tensor += 1
    save_model(path, model, int8=True)
