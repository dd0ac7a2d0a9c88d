"""Mask AP with a bootstrap interval over images, for a set too small to trust one figure.

python scripts/benchmarks/segmenter_accuracy.py COCO_DATA [--weights FILE] [--precision fp32] [--library-only]
"""

import argparse
import json
from collections import defaultdict
from pathlib import Path

import numpy as np

from roomsmith.core.room_files import read_rooms
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.coco import Json, open_coco
from roomsmith.segment.evaluate import matching_ids, score
from roomsmith.segment.validation import predict

DRAWS = 200


def by_image(annotations: list[Json]) -> dict[int, list[Json]]:
    groups = defaultdict(list)
    for found in annotations:
        groups[found["image_id"]].append(found)
    return groups


def ignore_built_in(folder: Path, annotations: list[Json]) -> None:
    """Makes a dataset's built-in pieces crowd regions, so that neither finding nor missing one counts."""
    content = json.loads((folder / "annotations" / "instances.json").read_bytes())
    rooms = {path.stem: read_rooms(path)[0] for path in (folder / "rooms").glob("*.json")}
    room_of = {image["id"]: rooms[image["file_name"].split("_")[0]] for image in content["images"]}
    for found, stored in zip(annotations, content["annotations"], strict=True):
        piece = room_of[stored["image_id"]].objects[stored["instance_id"] - 1]
        found["iscrowd"] = int((piece.asset or "builtin/").startswith("builtin/"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--precision", default="auto")
    parser.add_argument("--library-only", action="store_true", help="Count only meshes from libraries.")
    args = parser.parse_args()
    data, annotator = open_coco(args.data, "all"), Annotator(args.weights, precision=args.precision)
    truth, images = data.content, data.content["images"]
    if args.library_only:
        ignore_built_in(args.data, truth["annotations"])
    shared = set(matching_ids(annotator.categories.values(), truth).values())
    predictions = predict(annotator, data, images, progress=True)

    rng, draws = np.random.default_rng(0), []
    groups = by_image(truth["annotations"]), by_image(predictions)
    for _ in range(DRAWS):
        drawn = list(enumerate(images[index] for index in rng.integers(len(images), size=len(images))))
        true, found = (
            [{**one, "image_id": number} for number, image in drawn for one in group[image["id"]]]
            for group in groups
        )
        renumbered = [{**image, "id": number} for number, image in drawn]
        draws.append(score({**truth, "images": renumbered, "annotations": true}, found, shared)["mask"])

    result = score(truth, predictions, shared)
    classes = result["mask"]["by_class"]
    print(f"{result['images']} images, {result['instances']} instances, {len(classes)} classes")
    for figure in ("AP", "AP50"):
        low, high = np.percentile([draw[figure] for draw in draws], (2.5, 97.5))
        print(f"mask {figure} {result['mask'][figure]:.2f} (95%: {low:.1f} to {high:.1f})")
    print(f"box AP {result['box']['AP']:.1f}")
    print(", ".join(f"{name} {value:.0f}" for name, value in classes.items()))


if __name__ == "__main__":
    main()
