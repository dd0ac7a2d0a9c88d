"""HTC's speed and memory on this machine's processor. Each measurement has a process of its own.

    python scripts/benchmarks/segmenter.py shipped IMAGES [--count 1000]
    python scripts/benchmarks/segmenter.py mmdet IMAGES --peer PEER/bin/python [--count 4] [--size 640x480]

`shipped` annotates with the shipped weights. `mmdet` runs the R50-FPN beside mmdetection's, with the same
weights, images and batch; scripts/mmdet_peer.py says how to make PEER.
"""

import argparse
import itertools
import multiprocessing
import resource
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import torch

from roomsmith.device import autocast
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.images import find_images
from roomsmith.segment.weights import load_model

sys.path.insert(0, str(Path(__file__).parents[1]))
import mmdet_parity as parity

STEPS = 4


def peak_megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def alone(job: Callable[..., Any], *args: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(job, *args).result()


def timed(action: Callable[[Any], Any], inputs: Any) -> dict[str, Any]:
    seconds = []
    for one in inputs:
        start = time.perf_counter()
        action(one)
        seconds.append(time.perf_counter() - start)
    return {"seconds": seconds, "peak_megabytes": peak_megabytes()}


def show(name: str, ours: dict[str, Any], theirs: dict[str, Any] | None = None) -> None:
    """The median, without the first run."""
    median = statistics.median(ours["seconds"][1:])
    gain = f"  {statistics.median(theirs['seconds'][1:]) / median:.1f}x as fast" if theirs else ""
    print(f"{name:34}{median:7.2f} s{ours['peak_megabytes']:7.0f} MB{gain}", flush=True)


def shipped(images: list[Path], count: int, precision: str) -> None:
    annotator, endless = Annotator(device="cpu", precision=precision), itertools.cycle(images)
    first = max(2, count // 10)
    show(f"{precision}, first {first} images", timed(annotator, itertools.islice(endless, first)))
    if count > first + 1:
        show(f"{precision}, up to image {count}", timed(annotator, itertools.islice(endless, count - first)))


def detect(folder: Path, images: list[Path], size: tuple[int, int], precision: str) -> dict[str, Any]:
    annotator, found = parity.annotator_for(load_model(folder / "htc.pth"), size, precision), []
    return timed(lambda image: found.append(annotator(image)), images) | {"images": found}


def train(folder: Path, precision: str) -> dict[str, Any]:
    model, batch = load_model(folder / "htc.pth").train(), dict(np.load(folder / "batch.npz"))
    optimizer = torch.optim.SGD(model.parameters(), lr=0, momentum=0.9)

    def step(_number: int) -> None:
        with autocast(torch.device("cpu"), precision):
            losses = parity.our_losses(model, batch)
        optimizer.zero_grad()
        torch.stack(list(losses.values())).sum().backward()
        optimizer.step()

    return timed(step, range(STEPS))


def beside_mmdet(peer: str, folder: Path, images: list[Path], size: tuple[int, int]) -> None:
    alone(parity.write_checkpoint, peer, folder)
    theirs = parity.ask(peer, "detect", folder, images=[str(image) for image in images], size=size)
    print(f"mmdetection has {theirs['torch']}")
    show("one image, mmdetection", theirs)
    for precision in ("fp32", "bf16"):
        ours = alone(detect, folder, images, size, precision)
        show(f"one image, ours in {precision}", ours, theirs)
        pairs = list(zip(ours["images"], theirs["images"], strict=True))
        rows = [parity.differences(*pair) for pair in pairs]
        equal = all(row.get(kind, 0) <= limit for row in rows for kind, limit in parity.TOLERANCES.items())
        counts = ", ".join(f"{len(one)} and {len(other)}" for one, other in pairs)
        print(f"  {'equal' if equal else 'different'} output; detections: {counts}")
    np.savez(folder / "batch.npz", **parity.made_up_batch([size]))
    theirs = parity.ask(peer, "losses", folder, steps=STEPS)
    show("training step, mmdetection", theirs)
    for precision in ("fp32", "bf16"):
        show(f"training step, ours in {precision}", alone(train, folder, precision), theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("subject", choices=("shipped", "mmdet"))
    parser.add_argument("images", type=Path)
    parser.add_argument("--count", type=int)
    parser.add_argument("--peer")
    parser.add_argument("--size", type=parity.parse_size, default=(640, 480))
    args = parser.parse_args()
    images = find_images(args.images)
    print(f"torch {torch.__version__}, {torch.get_num_threads()} threads", flush=True)
    if args.subject == "shipped":
        alone(shipped, images, args.count or 1000, "auto")
        alone(shipped, images, 2, "fp32")
    elif not args.peer:
        parser.error("mmdet needs --peer")
    else:
        with tempfile.TemporaryDirectory() as folder:
            beside_mmdet(args.peer, Path(folder), images[: args.count or 4], args.size)


if __name__ == "__main__":
    main()
