"""Where a training run starts: a published backbone, or earlier weights."""

from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor

from ..core.errors import InputError
from ..core.names import plain_name
from .backbones import Dinov2
from .htc import HTC

# On the Hugging Face Hub, all under the Apache 2.0 licence
BACKBONES = {
    "resnet18": "timm/resnet18.a1_in1k",
    "resnet50": "timm/resnet50.a1_in1k",
    "dinov2_small": "facebook/dinov2-small",
}
_DINOV2_LAYERS = {
    "norm1": "norm1",
    "norm2": "norm2",
    "project": "attention.output.dense",
    "fc1": "mlp.fc1",
    "fc2": "mlp.fc2",
}


def download_backbone(name: str) -> Path:
    try:
        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(BACKBONES[name], "model.safetensors"))
    except Exception as error:  # no such package, or any of the ways in which a download fails
        raise InputError(
            f"the backbone {BACKBONES[name]} could not be fetched: {error}. Install huggingface-hub and go "
            "online, or pass its model.safetensors with --backbone."
        ) from error


def load_backbone(model: HTC, path: Path) -> None:
    """`path` is the model.safetensors of the backbone's entry in `BACKBONES`."""
    try:
        tensors = safetensors.torch.load_file(path)
        if isinstance(model.backbone, Dinov2):
            tensors = model.backbone.state_dict() | _from_dinov2(tensors)
        model.backbone.load_state_dict({k: v for k, v in tensors.items() if not k.startswith("fc.")})
    except (OSError, safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise InputError(
            f"{path}: cannot be read as a {model.settings.backbone} backbone. "
            f"Pass the model.safetensors of {BACKBONES[model.settings.backbone]}."
        ) from error


def _from_dinov2(theirs: dict[str, Tensor]) -> dict[str, Tensor]:
    positions = theirs["embeddings.position_embeddings"]
    ours = {"class_token": theirs["embeddings.cls_token"] + positions[:, :1], "positions": positions[0, 1:]}
    for part in ("weight", "bias"):
        ours[f"patches.{part}"] = theirs[f"embeddings.patch_embeddings.projection.{part}"]
    for number in range(Dinov2.DEPTH):
        block, layer = f"blocks.{number}", f"encoder.layer.{number}"
        for part in ("weight", "bias"):
            ours |= {f"{block}.{a}.{part}": theirs[f"{layer}.{b}.{part}"] for a, b in _DINOV2_LAYERS.items()}
            roles = [
                theirs[f"{layer}.attention.attention.{role}.{part}"] for role in ("query", "key", "value")
            ]
            ours[f"{block}.qkv.{part}"] = torch.cat(roles)
        ours |= {f"{block}.gain{n}": theirs[f"{layer}.layer_scale{n}.lambda1"] for n in (1, 2)}
    return ours


def inherit(model: HTC, earlier: HTC) -> None:
    """Copies all that fits. Classes of the same name keep what was learnt; new ones start afresh."""
    old, new = ([plain_name(name) for _, name in one.settings.classes] for one in (earlier, model))
    kept = {row: old.index(name) for row, name in enumerate(new) if name in old}
    source = earlier.state_dict()
    for name, tensor in model.state_dict().items():
        by_class = name.startswith("box_heads") or (
            name.startswith("mask_heads") and model.settings.class_masks
        )
        if by_class and ".logits." in name:
            tensor[list(kept)] = source[name][list(kept.values())]
            if name.startswith("box_heads"):
                tensor[-1] = source[name][-1]  # the background
        elif name in source and source[name].shape == tensor.shape:
            tensor.copy_(source[name])
