"""The paper's four-step ladder, each rung trained on the same batches for the same number of steps.

    python scripts/benchmarks/segmenter_ladder.py TRAIN.json TEST WORK [options of `train segmenter`]

The weights stay in WORK, so another TEST costs no training.
"""

import argparse
from pathlib import Path

from roomsmith.cli.train_segmenter import command
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.coco import open_coco
from roomsmith.segment.settings import LADDER
from roomsmith.segment.validation import evaluate

TRAINING = "--preset frozen --batch 4 --rate 0.0025"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("train", "test", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--steps", default="150")
    args, options = parser.parse_known_args()
    test = open_coco(args.test, "all")
    for rung in LADDER:
        weights = args.work / f"{rung}-{args.steps}.safetensors"
        if not weights.exists():
            job = [str(args.train), "-o", str(weights), "--ladder", rung, "--steps", args.steps]
            command([*job, *TRAINING.split(), *options], standalone_mode=False)
        result = evaluate(Annotator(weights), test)
        mask, box = result["mask"], result["box"]
        print(
            f"{rung:12} mask AP {mask['AP']:.1f}, AP50 {mask['AP50']:.1f}; box AP {box['AP']:.1f} "
            f"({result['images']} images, {result['instances']} instances)",
            flush=True,
        )


if __name__ == "__main__":
    main()
