"""Remakes the shipped HTC weights from generated rooms alone.

    python scripts/train_segmenter.py WORK [--stages rooms render pack train] [options of `train segmenter`]

Each stage goes on from where it was stopped. Only `render` needs Blender, and
`train` reads only WORK/packed, so that it can run on another machine with a GPU.
"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

STAGES = ("rooms", "render", "pack", "train")
ROOMS = 576
VIEWS = 3
SIZE = (512, 384)
CANDIDATES = 4  # rooms furnished for each one that is kept
RANDOM_STYLE_SHARE = 0.6
JPEG_QUALITY = 85
TRAINING = "--preset frozen --steps 2624 --batch 4 --rate 0.0025 --int8"


def make_rooms(work: Path, count: int) -> None:
    """Of each few candidates, keeps the room whose categories have been rarest so far."""
    from roomsmith.core.categories import ROOM_TYPES
    from roomsmith.core.room_files import read_rooms, write_rooms
    from roomsmith.dataset.settings import TRAINING_SEED
    from roomsmith.furniture.styles import style_name
    from roomsmith.layout.floors import random_floor
    from roomsmith.layout.teacher import teach
    from roomsmith.library.catalogue import Catalogue

    path, catalogue = work / "rooms.jsonl", Catalogue()
    rooms = read_rooms(path) if path.exists() else []
    seen = Counter(name for room in rooms for name in {piece.category for piece in room.objects})
    types = (*ROOM_TYPES, "bedroom", "living_room")  # these two hold the most categories
    for number in range(len(rooms), count):
        rng = np.random.default_rng([TRAINING_SEED, number])
        floors = [random_floor(rng, types[number % len(types)]) for _ in range(CANDIDATES)]
        candidates = [teach(floor, rng, catalogue) for floor in floors]
        contents = [{piece.category for piece in room.objects} for room in candidates]
        # In a large room, one view shows less of what is there.
        worth = [
            sum(1 / (1 + seen[name]) for name in sorted(names)) / (20 + len(room.objects))
            for room, names in zip(candidates, contents, strict=True)
        ]
        best = int(np.argmax(worth))
        seen.update(contents[best])
        style = style_name("random" if rng.random() < RANDOM_STYLE_SHARE else None, int(rng.integers(2**31)))
        rooms.append(replace(candidates[best], id=f"training-{number}", style=style))
    write_rooms(rooms, path)


def render(work: Path, count: int) -> None:
    from roomsmith.core.room_files import read_rooms
    from roomsmith.dataset.run import Settings, make_dataset
    from roomsmith.dataset.settings import TRAINING_SEED

    settings = Settings(
        seed=TRAINING_SEED,
        views=VIEWS,
        size=SIZE,
        quality="draft",
        labels="exact",
        as_is=True,
        val_share=0.03,
    )
    make_dataset(work / "frames", settings, read_rooms(work / "rooms.jsonl"), count=count)


def pack(work: Path) -> None:
    """What training reads, with the pictures as JPEG: smaller to move, and as most photos come."""
    from roomsmith.core.files import whole_file, write_whole
    from roomsmith.dataset.run import merge_dataset

    frames, packed = work / "frames", work / "packed"
    merge_dataset(frames)
    for split in ("train", "val"):
        content = json.loads((frames / "annotations" / f"{split}.json").read_bytes())
        for image in content["images"]:
            name = Path(image["file_name"])
            image["file_name"] = name.with_suffix(".jpg").name
            if (target := packed / "images" / image["file_name"]).exists():
                continue
            write_whole(packed / "semantic" / name, (frames / "semantic" / name).read_bytes())
            with Image.open(frames / "images" / name) as picture, whole_file(target) as draft:
                picture.save(draft, quality=JPEG_QUALITY, optimize=True)
        write_whole(packed / "annotations" / f"{split}.json", json.dumps(content))


def train(work: Path, options: list[str]) -> None:
    from roomsmith.cli.train_segmenter import command

    out = work / "segmenter.safetensors"
    if not out.exists():
        command([str(work / "packed"), "-o", str(out), *TRAINING.split(), *options], standalone_mode=False)
    print(f"Copy {out} to backend/roomsmith/weights/ to ship it.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    parser.add_argument("--rooms", type=int, default=ROOMS)
    args, training_options = parser.parse_known_args()
    if "rooms" in args.stages:
        make_rooms(args.work, args.rooms)
    if "render" in args.stages:
        render(args.work, args.rooms)
    if "pack" in args.stages:
        pack(args.work)
    if "train" in args.stages:
        train(args.work, training_options)


if __name__ == "__main__":
    main()
