"""YOLO segmentation labels: one polygon for each object, whatever parts and holes its mask has."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import yaml
from contourpy import contour_generator

from ..core.files import whole_file, write_whole
from ..segment.detections import decode_mask
from .folder import Folder, Receipt

# Readers scale a polygon up, round or truncate it, and fill it with its outline. So outlines run through
# the mask's own edge pixels, a quarter of a pixel in, where rounding and truncating agree.
_INSET = 0.25
_ANCHORS = 64  # points of an outline among which a bridge's ends are sought


def write_labels(folder: Folder, receipt: Receipt, category_ids: Iterable[int]) -> None:
    """Writes the room's label files that are not there yet."""
    numbers = {category_id: number for number, category_id in enumerate(category_ids)}
    for _, name in receipt.frames():
        path = folder.path / "labels" / f"{name}.txt"
        if not path.exists():
            objects = [entry for entry in folder.frame(name)["objects"] if entry["category_id"]]
            write_whole(path, "".join(_line(numbers[entry["category_id"]], entry) for entry in objects))


def write_data_file(folder: Folder, numbers: Sequence[int], names: dict[int, str]) -> None:
    """data.yaml and its two lists of images, all with paths relative to the folder."""
    for split in ("train", "val"):
        with whole_file(folder.path / f"{split}.txt") as draft, draft.open("w", newline="\n") as file:
            for receipt in folder.receipts(numbers):
                if receipt.split == split:
                    write_labels(folder, receipt, names)  # an image without any would count as empty
                    file.writelines(f"./images/{name}.png\n" for _, name in receipt.frames())
    data = {"train": "train.txt", "val": "val.txt", "nc": len(names), "names": list(names.values())}
    write_whole(folder.path / "data.yaml", yaml.safe_dump(data, sort_keys=False))


def _line(number: int, entry: dict[str, Any]) -> str:
    mask = decode_mask(entry["segmentation"])
    x, y, width, height = entry["bbox"]
    points = polygon_of(mask[y : y + height, x : x + width]) + np.array([x, y]) + _INSET
    shares = (points / mask.shape[::-1]).ravel().tolist()
    return f"{number} {' '.join(f'{share:.6f}' for share in shares)}\n"


def polygon_of(mask: np.ndarray) -> np.ndarray:
    """(N, 2) pixels, x and y, N >= 3. Bridges, walked there and back, join parts and holes."""
    outlines = contour_generator(z=np.pad(mask, 1).astype(float), line_type="Separate").lines(0.999)
    rings = sorted((_pixels(np.asarray(line)) for line in outlines), key=len, reverse=True)
    points = _corners(_walk(rings, _bridges(rings, mask)))
    return np.concatenate([points, points[-1:].repeat(max(0, 3 - len(points)), axis=0)])


def _pixels(line: np.ndarray) -> np.ndarray:
    points = np.rint(line).astype(int) - 1
    moved = (points != np.roll(points, 1, axis=0)).any(axis=1)
    return points[moved] if moved.any() else points[:1]


def _bridges(rings: list[np.ndarray], mask: np.ndarray) -> dict[int, list[tuple[int, int, int]]]:
    """A shortest spanning tree from ring 0: ring -> (its point, the next ring, that ring's point)."""
    # A anchors on all rings.
    places = [np.arange(0, len(ring), -(-len(ring) // _ANCHORS)) for ring in rings]
    owner = np.repeat(np.arange(len(rings)), [len(chosen) for chosen in places])  # (A,)
    place = np.concatenate(places)
    anchors = np.concatenate([ring[chosen] for ring, chosen in zip(rings, places, strict=True)])  # (A, 2)
    gap, nearest = np.full(len(owner), np.inf), np.zeros(len(owner), int)
    waiting = owner != 0
    bridges = defaultdict(list)
    joined = np.flatnonzero(~waiting)
    while waiting.any():
        if len(joined):
            lengths = np.abs(anchors[:, None] - anchors[joined]).max(axis=2)  # (A, J), in pixels drawn
            nearer = lengths.min(axis=1) < gap
            gap[nearer], nearest[nearer] = lengths.min(axis=1)[nearer], joined[lengths.argmin(axis=1)][nearer]
        end = np.flatnonzero(waiting)[gap[waiting].argmin()]
        start, ring = nearest[end], int(owner[end])
        joined = np.flatnonzero(owner == ring)
        waiting[joined] = False
        # A bridge is drawn too. A speck is left out if its bridge would add more pixels than it has.
        x, y = np.rint(np.linspace(anchors[start], anchors[end], int(gap[end]) + 1)).astype(int).T
        if np.count_nonzero(~mask[y, x]) > _pixels_within(rings[ring]):
            joined = joined[:0]
        else:
            bridges[int(owner[start])].append((int(place[start]), ring, int(place[end])))
    return bridges


def _pixels_within(ring: np.ndarray) -> float:
    """By Pick's theorem."""
    x, y = ring.T
    return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 + len(ring) / 2 + 1


def _walk(rings: list[np.ndarray], bridges: dict[int, list[tuple[int, int, int]]]) -> np.ndarray:
    """Round ring 0, and at each bridge over it, round that ring, and back."""
    path: list[np.ndarray] = []
    steps: list[np.ndarray | tuple[int, int]] = [(0, 0)]  # points to add, or a ring and where it is entered
    while steps:
        step = steps.pop()
        if isinstance(step, np.ndarray):
            path.append(step)
            continue
        ring, entry = step
        count = len(rings[ring])
        loop = rings[ring][(entry + np.arange(count + 1)) % count]
        ahead: list[np.ndarray | tuple[int, int]] = []
        position = 0
        for at, other, there in sorted(((at - entry) % count, *rest) for at, *rest in bridges.get(ring, [])):
            ahead += [loop[position : at + 1], (other, there)]
            position = at
        steps += reversed([*ahead, loop[position:]])
    return np.concatenate(path)


def _corners(points: np.ndarray) -> np.ndarray:
    before, after = points - np.roll(points, 1, axis=0), np.roll(points, -1, axis=0) - points
    turns = (before != after).any(axis=1)
    return points[turns] if turns.any() else points[:1]
