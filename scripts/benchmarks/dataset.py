"""Measures `roomsmith dataset`: speed, memory, storage, the labels' exactness, and merging at scale.

    python scripts/benchmarks/dataset.py run OUT [options of roomsmith dataset]
    python scripts/benchmarks/dataset.py labels OUT
    python scripts/benchmarks/dataset.py merge OUT [--frames 100000]

`run` needs a new folder; the other two read the folder that it made. Linux only.
"""

import json
import os
import re
import shutil
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import click
import numpy as np
import psutil
from PIL import Image

from roomsmith.dataset.folder import Folder, frame_name, predictions_file
from roomsmith.dataset.pools import usable_cores

MB = 2**20
BOX_TOLERANCE = 0.02  # metres
FOLDER = click.Path(path_type=Path)


def peak_memory(pid: int | str = "self") -> float:
    """In MB: the kernel's high-water mark, which no sampling can miss."""
    match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(match[1]) / 1024 if match else 0.0


@dataclass
class Watch:
    seconds: float = 0.0
    own_peak: float = 0.0  # MB
    worker_peak: float = 0.0
    # When each frame count was first seen: seconds, CPU seconds, and MB of the command and of a worker.
    marks: dict[int, tuple[float, float, float, float]] = field(default_factory=dict)


def watch_dataset(out: Path, *options: object) -> Watch:
    """Runs the real command, and watches it from outside."""
    watch, start = Watch(), time.perf_counter()
    with tempfile.TemporaryDirectory() as scratch:
        progress = Path(scratch) / "progress.json"
        command = [sys.executable, "-m", "roomsmith", "dataset", out, *options, "--progress-file", progress]
        process = psutil.Popen(list(map(str, command)))
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                # A child that has just been forked still shows its parent's memory.
                workers = [child for child in process.children() if child.cmdline() != process.cmdline()]
                watch.own_peak = max(watch.own_peak, peak_memory(process.pid))
                watch.worker_peak = max([watch.worker_peak, *(peak_memory(child.pid) for child in workers)])
                largest = max((child.memory_info().rss for child in workers), default=0)
                cpu = sum(sum(each.cpu_times()[:4]) for each in (process, *workers))  # with ended workers'
                mark = (time.perf_counter() - start, cpu, process.memory_info().rss / MB, largest / MB)
                watch.marks.setdefault(json.loads(progress.read_text())["done"], mark)
            time.sleep(0.2)
    if process.returncode:
        raise SystemExit(f"the command ended with status {process.returncode}")
    watch.seconds = time.perf_counter() - start
    return watch


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command(context_settings={"ignore_unknown_options": True})
@click.argument("out", type=FOLDER)
@click.argument("options", nargs=-1, type=click.UNPROCESSED)
def run(out: Path, options: tuple[str, ...]) -> None:
    """Frames an hour, time by stage, storage, and time and memory along the run."""
    if out.exists():
        raise SystemExit(f"{out} exists: a resumed run would look faster than it is")
    watch = watch_dataset(out, *options)
    folder = Folder(out)
    receipts = list(folder.receipts(folder.finished()))
    frames = sum(len(receipt.sizes) for receipt in receipts)
    print(f"{frames} frames in {watch.seconds:.0f} s in all: {3600 * frames / watch.seconds:,.0f} an hour")
    print(f"peak memory: command {watch.own_peak:.0f} MB, largest worker {watch.worker_peak:.0f} MB")

    stages = {stage: sum(r.seconds[stage] for r in receipts) for stage in receipts[0].seconds}
    stages["htc"] = sum((folder.read(predictions_file(r.number)) or {}).get("seconds", 0) for r in receipts)
    for stage, seconds in stages.items():
        print(f"  {stage:<8}{seconds / frames:7.3f} s a frame{seconds / sum(stages.values()):7.1%}")
    rest = 1 - (stages["render"] + stages["htc"]) / sum(stages.values())
    ends = watch.marks[min(watch.marks)][0] + watch.seconds - watch.marks[max(watch.marks)][0]
    print(
        f"all but rendering and HTC: {rest:.1%} of the stages; start-up and merge, once a run: {ends:.1f} s"
    )

    sizes = {entry.name: _bytes_in(entry) for entry in sorted(out.iterdir()) if entry.is_dir()}
    parts = ", ".join(f"{name} {size / frames / 1000:.0f}" for name, size in sizes.items())
    print(f"storage: {sum(sizes.values()) / frames / 1000:.0f} kB a frame ({parts})")

    hours, gigabytes = (watch.seconds - ends) / frames * 1e6 / 3600, sum(sizes.values()) / frames / 1000
    print(
        f"a million frames: {hours:,.0f} hours on this machine ({usable_cores()} cores), {gigabytes:,.0f} GB"
    )

    counts = sorted(watch.marks)
    for part in np.array_split(counts, min(10, len(counts) // 2)):
        seconds, cpu, own, worker = np.array([watch.marks[count] for count in part]).T
        wall, busy = (np.ptp(times) / np.ptp(part) for times in (seconds, cpu))
        memory = f"command {np.median(own):.0f} MB, worker {np.median(worker):.0f} MB"
        print(f"  frames {part[0]:>5} to {part[-1]:>5}: {wall:.2f} s each ({busy:.2f} CPU), {memory}")


def _bytes_in(path: Path) -> int:
    return sum(file.stat().st_size for file in path.rglob("*") if file.is_file())


@main.command()
@click.argument("out", type=FOLDER)
def labels(out: Path) -> None:
    """Checks the labels with outside readers: pycocotools, and supervision for YOLO."""
    from pycocotools.coco import COCO

    coco = COCO(out / "annotations" / "instances.json")
    equal = near = labelled = crowded = 0
    overlaps = []
    for image in coco.imgs.values():
        name, annotations = Path(image["file_name"]).stem, coco.imgToAnns[image["id"]]
        ids = np.asarray(Image.open(out / "instances" / f"{name}.png"))
        masks = [coco.annToMask(annotation).astype(bool) for annotation in annotations]
        rebuilt = sum(mask * entry["instance_id"] for mask, entry in zip(masks, annotations, strict=True))
        equal += bool(np.all(ids == rebuilt))
        crowded += len(annotations) >= 3
        labelled += np.count_nonzero(ids)
        near += _pixels_near_their_box(out, name, ids)
        if (out / "labels").exists():
            read = _yolo_masks(out, name)
            overlaps += [(a & b).sum() / (a | b).sum() for a, b in zip(masks, read, strict=True)]
    print(f"COCO masks equal the id image in {equal} of {len(coco.imgs)} frames")
    print(f"labelled pixels within 2 cm of their object's box: {near / labelled:.3%}")
    print(f"frames with three objects or more: {crowded / len(coco.imgs):.1%}")
    if overlaps:
        print(f"YOLO masks against exact ones: mean IoU {np.mean(overlaps):.4f} over {len(overlaps)} objects")


def _pixels_near_their_box(out: Path, name: str, ids: np.ndarray) -> int:
    frame = json.loads((out / "frames" / f"{name}.json").read_text())
    depth = np.asarray(Image.open(out / "depth" / f"{name}.png")) / 1000
    to_world = np.linalg.inv(frame["world_to_camera"])
    count = 0
    for entry in frame["objects"]:
        rows, columns = np.nonzero(ids == entry["instance_id"])
        rays = np.linalg.solve(frame["K"], np.stack([columns, rows, np.ones_like(rows)]))
        points = (to_world[:3, :3] @ (rays * depth[rows, columns])).T + to_world[:3, 3] - entry["center"]
        cos, sin = np.cos(entry["yaw"]), np.sin(entry["yaw"])
        local = points @ np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        outside = np.maximum(np.abs(local) - np.array(entry["size"]) / 2, 0)
        count += np.count_nonzero(np.linalg.norm(outside, axis=1) <= BOX_TOLERANCE)
    return count


def _yolo_masks(out: Path, name: str) -> list[np.ndarray]:
    """The reader holds a whole folder's masks in memory, so it is shown one image at a time."""
    import supervision

    with tempfile.TemporaryDirectory() as images:
        shutil.copy(out / "images" / f"{name}.png", images)
        paths = (images, str(out / "labels"), str(out / "data.yaml"))
        (found,) = supervision.DetectionDataset.from_yolo(*paths, force_masks=True).annotations.values()
    return [] if found.mask is None else list(found.mask)


@main.command()
@click.argument("out", type=FOLDER)
@click.option("--frames", default=100_000, show_default=True)
def merge(out: Path, frames: int) -> None:
    """Repeats the rooms of OUT, as links, until they make that many frames, and merges them."""
    source = Folder(out)
    receipts = [receipt for receipt in source.receipts(source.finished()) if receipt.sizes]
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        large, number, made = Folder(Path(scratch)), 0, 0
        shutil.copy(out / "dataset.json", scratch)
        while made < frames:
            receipt = receipts[number % len(receipts)]
            copy = replace(receipt, number=number)
            for view, (_, name) in enumerate(receipt.frames()):
                for kind, suffix in ("frames", "json"), ("images", "png"), ("labels", "txt"):
                    if not (out / kind).exists():
                        continue
                    (large.path / kind).mkdir(exist_ok=True)
                    link = large.path / kind / f"{frame_name(number, view)}.{suffix}"
                    os.link(out / kind / f"{name}.{suffix}", link)
            if predictions := source.read(predictions_file(receipt.number)):
                for (image_id, _), frame in zip(copy.frames(), predictions["frames"], strict=True):
                    frame["annotations"] = [entry | {"image_id": image_id} for entry in frame["annotations"]]
                large.write(predictions_file(number), predictions)
            large.commit(copy)
            number, made = number + 1, made + len(receipt.sizes)
        watch = watch_dataset(large.path, "--merge")
        report = (large.path / "report.html").stat().st_size / MB
        print(f"{made:,} frames merged in {watch.seconds:.0f} s, peak {watch.own_peak:.0f} MB")
        print(f"annotations {_bytes_in(large.path / 'annotations') / MB:,.0f} MB, report {report:.1f} MB")


if __name__ == "__main__":
    main()
