"""Reading mmdetection's HTC checkpoints, without running any code from them."""

import re
import zipfile
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..core.errors import InputError
from .heads import BOX_GRID
from .settings import Settings

# Applied in turn to mmdetection's names.
_RENAMES = (
    (r"^module\.|roi_head\.", ""),
    (r"neck\.lateral_convs\.(\d)\.conv", r"pyramid.laterals.\1"),
    (r"neck\.fpn_convs\.(\d)\.conv", r"pyramid.outputs.\1"),
    (r"rpn_head\.rpn_conv", "proposer.conv"),
    (r"rpn_head\.rpn_cls", "proposer.logits"),
    (r"rpn_head\.rpn_reg", "proposer.deltas"),
    ("semantic_head", "semantic"),
    ("lateral_convs", "laterals"),
    ("conv_embedding", "embedding"),
    ("bbox_head", "box_heads"),
    (r"shared_fcs\.0", "fc1"),
    (r"shared_fcs\.1", "fc2"),
    ("fc_cls|conv_logits", "logits"),
    ("fc_reg", "deltas"),
    ("mask_head", "mask_heads"),
    ("conv_res", "flow"),
    (r"\.upsample", ".enlarge"),
)
_UNUSED_COCO_IDS = (12, 26, 29, 30, 45, 66, 68, 69, 71, 83)
_MAX_BYTES = 2 << 30  # unpacked; an R50 with its optimiser's state has a third of this


def our_name(name: str) -> str:
    for pattern, replacement in _RENAMES:
        name = re.sub(pattern, replacement, name)
    return name


def read_checkpoint(path: Path) -> tuple[Settings, dict[str, Tensor]]:
    content = _unpickle(path)
    tensors = {our_name(name): tensor for name, tensor in content.get("state_dict", content).items()}
    if any(tensor.nbytes > tensor.untyped_storage().nbytes() for tensor in tensors.values()):
        raise ValueError("a tensor is larger than its data")
    for stage in range(3):
        # mmdetection flattens pooled features as (channel, y, x), and we as (y, x, channel).
        name = f"box_heads.{stage}.fc1.weight"
        tensors[name] = tensors[name].unflatten(1, (-1, BOX_GRID**2)).mT.flatten(1)
    for name in ("weight", "bias"):  # old releases gave the first stage a layer that never runs
        tensors.pop(f"mask_heads.0.flow.conv.{name}", None)

    meta = content.get("meta", {})
    count = len(tensors["box_heads.0.logits.bias"]) - 1
    described = meta.get("dataset_meta", {})
    names = described.get("classes") or described.get("CLASSES") or meta.get("CLASSES") or []
    if len(names) != count:
        names = [f"class_{number}" for number in range(1, count + 1)]
    is_coco = count == 80 and (names[0], names[-1]) == ("person", "toothbrush")
    ids = [n for n in range(1, 91) if n not in _UNUSED_COCO_IDS] if is_coco else range(1, count + 1)
    settings = Settings(
        classes=tuple(zip(ids, map(str, names), strict=True)),
        semantic="semantic.logits.bias" in tensors,
        semantic_classes=len(tensors.get("semantic.logits.bias", ())),
        mask_flow="mask_heads.1.flow.conv.bias" in tensors,
        average_masks="CLASSES" in meta,  # the mark of mmdetection 2, which averaged the stages
    )
    return settings, tensors


def _inert_class() -> type:
    """Stands in for whatever a checkpoint names beside its tensors, and does nothing."""

    class Inert:
        def __init__(self, *_args: Any, **_options: Any) -> None:
            pass

        def __setstate__(self, _state: Any) -> None:
            pass

    return Inert


def _unpacked_size(path: Path) -> int:
    with zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())


def _unpickle(path: Path) -> dict[str, Any]:
    remedy = "Name an HTC checkpoint from mmdetection, or a file from `roomsmith train segmenter`."
    try:
        with path.open("rb") as file:
            zipped = file.read(2) == b"PK"  # torch lists the names in no file of its older format
        if zipped and _unpacked_size(path) > _MAX_BYTES:
            raise InputError(f"{path}: unpacks to more than the limit of {_MAX_BYTES >> 30} GiB. {remedy}")
        foreign = torch.serialization.get_unsafe_globals_in_checkpoint(path) if zipped else []
        with torch.serialization.safe_globals([(_inert_class(), name) for name in foreign]):
            content = torch.load(path, map_location="cpu", weights_only=True)
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}. {remedy}") from error
    except Exception as error:  # a damaged pickle can fail with any error
        raise InputError(
            f"{path}: is cut short, is no checkpoint, or cannot be read without running code. {remedy}"
        ) from error
    if not isinstance(content, dict):
        raise InputError(f"{path}: holds no named tensors. {remedy}")
    return content
