"""One rendered frame as the files of the dataset folder."""

import io
import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from hotcoco import mask as coco_mask
from PIL import Image

from ..blender.frames import SHELL_CLASSES, Frame
from ..core.room import Room
from ..segment.detections import encode_mask
from .classes import STRUCTURE, Classes
from .folder import FORMAT, frame_name
from .settings import Settings

_PNG_LEVEL = 3  # higher levels take several times as long for a few per cent


@dataclass(frozen=True, slots=True)
class Job:
    """A furnished room, with all that its frames depend on."""

    number: int
    room: Room
    settings: Settings
    classes: Classes


@dataclass(frozen=True, slots=True)
class FrameFiles:
    view: int
    size: tuple[int, int]  # width, height
    files: dict[str, bytes]  # by path inside the dataset


def encode_frame(job: Job, view: int, frame: Frame) -> FrameFiles:
    name = frame_name(job.number, view)
    pictures = {"images": frame.image, "depth": _millimetres(frame.depth)}
    if job.settings.exact:
        pictures |= {"instances": frame.instances.astype(np.uint16), "semantic": _semantic(job, frame)}
    if frame.normals is not None:
        known = frame.normals.any(axis=2, keepdims=True)
        pictures["normals"] = (np.rint((frame.normals.clip(-1, 1) + 1) * 127.5) * known).astype(np.uint8)
    width, height = frame.view.size
    visible = np.flatnonzero(np.bincount(frame.instances.ravel())[1:]).tolist()
    by_columns = np.asfortranarray(frame.instances)  # the order in which RLE runs
    record = {
        "format": FORMAT,
        "frame": name,
        "room": job.number,
        "view": view,
        "width": width,
        "height": height,
        "K": frame.view.K.tolist(),
        "world_to_camera": frame.view.world_to_camera.tolist(),
        "objects": [_object(job, frame, index, by_columns == index + 1) for index in visible],
    }
    files = {f"{kind}/{name}.png": _png(pixels) for kind, pixels in pictures.items()}
    files[f"frames/{name}.json"] = json.dumps(record).encode()
    return FrameFiles(view, (width, height), files)


def _object(job: Job, frame: Frame, index: int, mask: np.ndarray) -> dict[str, Any]:
    piece = job.room.objects[index]
    record: dict[str, Any] = {
        "index": index,
        "instance_id": index + 1,
        "category": piece.category,
        "center": piece.center,
        "size": piece.size,
        "yaw": piece.yaw,
    }
    if not job.settings.exact:
        return record
    rle, area = encode_mask(mask), int(np.count_nonzero(mask))
    record |= {
        # None: --classes or --min-area keeps the object out of the annotations.
        "category_id": job.classes.annotated.get(piece.category) if area >= job.settings.min_area else None,
        "bbox": [int(number) for number in coco_mask.toBbox(rle)],
        "area": area,
        "segmentation": rle,
    }
    if frame.amodal and index in frame.amodal:
        whole = frame.amodal[index] | mask
        record["amodal_segmentation"] = encode_mask(whole)
        record["visible_share"] = round(area / int(np.count_nonzero(whole)), 4)
    return record


def _semantic(job: Job, frame: Frame) -> np.ndarray:
    objects = np.array([0, *(job.classes.semantic[piece.category] for piece in job.room.objects)], np.uint8)
    parts = np.array([0, *(STRUCTURE[name] for name in SHELL_CLASSES)], np.uint8)
    return np.where(frame.instances > 0, objects[frame.instances], parts[frame.shell])


def _millimetres(depth: np.ndarray) -> np.ndarray:
    rounded = np.rint(depth * 1000)
    return np.where((rounded > 0) & (rounded <= 0xFFFF), rounded, 0).astype(np.uint16)


def _png(pixels: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "PNG", compress_level=_PNG_LEVEL)
    return buffer.getvalue()
