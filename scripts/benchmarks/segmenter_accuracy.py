"""Mask AP with a bootstrap interval over images, for a set too small to trust one figure.

python scripts/benchmarks/segmenter_accuracy.py COCO_DATA [--weights FILE] [--precision fp32]
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--precision", default="auto")
    args = parser.parse_args()
    data, annotator = open_coco(args.data, "all"), Annotator(args.weights, precision=args.precision)
    truth, images = data.content, data.content["images"]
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
    print(f"{result['images']} images, {result['instances']} instances")
    for figure in ("AP", "AP50"):
        low, high = np.percentile([draw[figure] for draw in draws], (2.5, 97.5))
        print(f"mask {figure} {result['mask'][figure]:.1f} (95%: {low:.1f} to {high:.1f})")
    print(f"box AP {result['box']['AP']:.1f}")
    print(", ".join(f"{name} {value:.0f}" for name, value in result["mask"]["by_class"].items()))


if __name__ == "__main__":
    main()
