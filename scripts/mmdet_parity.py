"""Shows that our HTC R50-FPN gives mmdetection's answers, with the same lively random weights.

    python scripts/mmdet_parity.py PEER/bin/python PHOTOS [--count 10] [--size 1333x800]
    python scripts/mmdet_parity.py PEER/bin/python --record tests/segment/mmdet_answers.json

The first exits with 1 unless all is within `TOLERANCES`. The second stores mmdetection's answers to a small
made-up batch, for the test that guards this without mmdetection. `mmdet_peer.py` says how to make PEER.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import torch
from PIL import Image
from torch import Tensor

from roomsmith.segment import matching
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.detections import Detection, decode_mask
from roomsmith.segment.htc import HTC, IGNORED, SIZE_STEP
from roomsmith.segment.images import find_images
from roomsmith.segment.settings import Settings
from roomsmith.segment.weights import lively_model, load_model

# One pixel whose probability is a rounding error from one half costs a small mask more than 0.001 of its
# IoU, so masks are judged together (`masks`: 1 - IoU), and each alone by the pixels that differ.
TOLERANCES = {"unmatched": 0, "box": 0.01, "score": 1e-4, "masks": 0.001, "pixels": 5, "loss": 1e-4}
THRESHOLD = 0.001  # mmdetection's
RECORDED_SIZE = (192, 128)

Arrays = dict[str, np.ndarray]


def reference_model() -> HTC:
    return lively_model(Settings(classes=tuple((number, str(number)) for number in range(80))))


def ask(peer: str, task: str, folder: Path, **job: Any) -> dict[str, Any]:
    (folder / "job.json").write_text(json.dumps(job))
    script = Path(__file__).with_name("mmdet_peer.py")
    subprocess.run([peer, script, task, folder], check=True, stdout=subprocess.DEVNULL)
    return json.loads((folder / "answer.json").read_bytes())


def write_checkpoint(peer: str, folder: Path) -> Path:
    torch.save(reference_model().state_dict(), folder / "ours.pt")
    ask(peer, "checkpoint", folder)
    return folder / "htc.pth"


def made_up_batch(sizes: Sequence[tuple[int, int]]) -> Arrays:
    """Noisy images of overlapping ellipses, with a different number of them in each."""
    rng = np.random.RandomState(0)  # numpy keeps this generator's stream the same for good
    width, height = (side + -side % SIZE_STEP for side in np.max(sizes, axis=0))
    y, x = np.mgrid[:height, :width] + 0.5
    images = rng.randint(0, 80, (len(sizes), 3, height, width)).astype(np.uint8)
    boxes, labels = np.zeros((len(sizes), 7, 4), np.float32), np.full((len(sizes), 7), -1)
    semantic, masks = np.full((len(sizes), height // 8, width // 8), IGNORED, np.uint8), []
    for row, size in enumerate(sizes):
        classes = rng.randint(0, 183, (size[1] // 8, size[0] // 8))
        semantic[row, : classes.shape[0], : classes.shape[1]] = classes
        for number in range(7 - row):
            half = rng.uniform(0.05, 0.4, 2) * size
            centre = rng.uniform(half, size - half)
            masks.append(np.hypot((x - centre[0]) / half[0], (y - centre[1]) / half[1]) < 1)
            images[row][:, masks[-1]] = rng.randint(0, 256, (3, 1))
            boxes[row, number], labels[row, number] = (*(centre - half), *(centre + half)), rng.randint(80)
    arrays: Arrays = {"images": images, "boxes": boxes, "labels": labels, "semantic": semantic}
    return arrays | {"sizes": np.array(sizes, np.float32), "masks": np.array(masks, np.uint8)}


def recorded_batch() -> Arrays:
    return made_up_batch([(192, 128), (150, 100)])


def recorded_image() -> np.ndarray:
    return made_up_batch([(171, 103)])["images"][0, :, :103, :171].transpose(1, 2, 0)


def our_losses(model: HTC, batch: Arrays) -> dict[str, Tensor]:
    """With the samples that the peer takes: the first ones."""

    def first_come(like: Tensor) -> Tensor:
        return torch.linspace(0.999, 0, like.shape[1], device=like.device).expand(like.shape)

    parts = {name: torch.from_numpy(array).to(model.mean.device) for name, array in batch.items()}
    truth = matching.Truth(parts["boxes"], parts["labels"], parts["masks"].float(), parts["semantic"])
    with mock.patch.object(matching, "priorities", first_come):
        return model(parts["images"], parts["sizes"], truth)


def annotator_for(model: HTC, size: tuple[int, int], precision: str = "fp32") -> Annotator:
    model.settings = replace(model.settings, image_size=size)
    return Annotator(model, "cpu", THRESHOLD, precision, keep_empty=True)


def differences(ours: list[Detection], theirs: list[Any]) -> dict[str, float]:
    """The largest of each kind. Near ties may swap ranks, so detections are paired by name and box."""
    worst = {"unmatched": float(abs(len(ours) - len(theirs))), "box": 0.0, "score": 0.0}
    pixels = []  # of each mask: those that differ, and those in either
    for name, score, (x1, y1, x2, y2), rle in theirs:
        pairs = [
            (np.abs([x - x1, y - y1, x + width - x2, y + height - y2]).max(), found)
            for found in ours
            for x, y, width, height in [found.box]
            if found.category == name
        ]
        gap, twin = min(pairs, key=lambda pair: pair[0], default=(np.inf, None))
        if twin is None or gap > 1:
            worst["unmatched"] += 1
            continue
        worst["box"], worst["score"] = max(worst["box"], gap), max(worst["score"], abs(twin.score - score))
        pixels.append(((twin.mask ^ decode_mask(rle)).sum(), (twin.mask | decode_mask(rle)).sum()))
    wrong, either = np.array(pixels or [(0, 1)]).T
    return worst | {
        "masks": wrong.sum() / max(1, either.sum()),
        "pixels": wrong.max(),
        "one mask": (wrong / either.clip(min=1)).max(),
    }


def compare(peer: str, folder: Path, photos: list[Path], size: tuple[int, int]) -> bool:
    model = load_model(write_checkpoint(peer, folder))
    answer = ask(peer, "detect", folder, images=[str(photo) for photo in photos], size=size)
    annotator, rows = annotator_for(model, size), []
    for photo, theirs in zip(photos, answer["images"], strict=True):
        rows.append(differences(annotator(photo), theirs))
        print(
            f"{photo.name}: {len(theirs)} detections;", ", ".join(f"{k} {v:.2g}" for k, v in rows[-1].items())
        )

    batch = made_up_batch([size, (size[0] * 3 // 4, size[1] * 7 // 8)])
    np.savez(folder / "batch.npz", **batch)
    with torch.no_grad():
        ours = our_losses(model, batch)
    for name, value in ask(peer, "losses", folder, steps=1)["losses"].items():
        rows.append({"loss": abs(ours[name].item() - value)})
        print(f"{name}: mmdetection {value:.6f}, ours {ours[name]:.6f}")
    worst = {kind: max(row.get(kind, 0) for row in rows) for kind in [*TOLERANCES, "one mask"]}
    print("Largest differences:", ", ".join(f"{kind} {value:.2g}" for kind, value in worst.items()))
    return all(worst[kind] <= limit for kind, limit in TOLERANCES.items())


def record(peer: str, folder: Path, out: Path) -> None:
    classes = load_model(write_checkpoint(peer, folder)).settings.classes
    labels = {name: str(label) for label, (_, name) in enumerate(classes)}
    Image.fromarray(recorded_image()).save(folder / "image.png")
    np.savez(folder / "batch.npz", **recorded_batch())
    (found,) = ask(peer, "detect", folder, images=[str(folder / "image.png")], size=RECORDED_SIZE)["images"]
    detections = [(labels[name], *rest) for name, *rest in found]
    losses = ask(peer, "losses", folder, steps=1)["losses"]
    out.write_text(json.dumps({"losses": losses, "detections": detections}) + "\n")


def parse_size(text: str) -> tuple[int, int]:
    width, height = text.split("x")
    return int(width), int(height)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("peer")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("photos", type=Path, nargs="?")
    source.add_argument("--record", type=Path)
    parser.add_argument("--count", type=int, default=10)
    parser.add_argument("--size", type=parse_size, default=(1333, 800))
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if args.record:
            record(args.peer, Path(folder), args.record)
        elif not compare(args.peer, Path(folder), find_images(args.photos)[: args.count], args.size):
            sys.exit(1)


if __name__ == "__main__":
    main()
