"""Frames an hour with masks, depth and COCO, beside BlenderProc on the same rooms and views.

    python scripts/benchmarks/blenderproc.py PEER_PYTHON WORK [--count 3] [--size 320 240] [--defaults]

PEER_PYTHON is the interpreter of an environment with BlenderProc; docs/rendering.md says how to make one.
Each side is timed as one whole process. Ours includes building the rooms and choosing the views, which
BlenderProc is given. Both sides' light goes through the same exposure and tone curve, and is scored against
one converged render of each view. WORK keeps all pictures; the converged ones serve a later run too.
"""

import hashlib
import json
import math
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import bpy
import click
import numpy as np
from PIL import Image
from scene import converged_image, generated_rooms, psnr

from roomsmith.blender.frames import View
from roomsmith.blender.optics import FLIP
from roomsmith.blender.quiet import quiet
from roomsmith.blender.render import EFFORTS
from roomsmith.blender.studio import staged
from roomsmith.core.room_files import read_rooms, write_rooms
from roomsmith.dataset.folder import frame_name
from roomsmith.dataset.settings import room_rng

PEER = Path(__file__).with_name("blenderproc_peer.py")
MOST_SAMPLES = 256


def timed(*command: object) -> float:
    start = time.perf_counter()
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(done.stderr[-2000:])
    return time.perf_counter() - start


def mean_psnr(folder: Path, references: dict[str, np.ndarray]) -> float:
    pictures = {path.stem: np.array(Image.open(path)) for path in folder.glob("*.png")}
    return float(np.mean([psnr(picture, references[name]) for name, picture in pictures.items()]))


def prepare(work: Path, size: tuple[int, int], samples: int) -> dict[str, np.ndarray]:
    """Writes the rooms and views of our run for BlenderProc. Returns the converged pictures by frame."""
    references, jobs = {}, []
    for path in sorted((work / "ours" / "rooms").glob("*.json")):
        number = int(path.stem)
        poses: dict[str, object] = {}
        with staged(read_rooms(path)[0], room_rng(0, number, "scene")) as built:
            while (file := work / "ours" / "frames" / f"{frame_name(number, len(poses))}.json").exists():
                frame = json.loads(file.read_text())
                view = View(size, np.array(frame["K"]), np.array(frame["world_to_camera"]))
                poses[file.stem] = (built.matrix @ np.linalg.inv(view.world_to_camera) @ FLIP).tolist()
                key = hashlib.sha256(path.read_bytes() + file.read_bytes()).hexdigest()[:8]
                if not (kept := work.parent / f"{file.stem}-{key}-{samples}.png").exists():
                    Image.fromarray(converged_image(built, view, samples)).save(kept)
                references[file.stem] = np.array(Image.open(kept))
            with quiet():
                bpy.ops.wm.save_as_mainfile(filepath=str(work / f"{number}.blend"), copy=True)
        jobs.append(
            {"file": str(work / f"{number}.blend"), "poses": poses, "K": view.K.tolist(), "size": size}
        )
    (work / "jobs.json").write_text(json.dumps(jobs))
    return references


@click.command(help=__doc__)
@click.argument("peer_python")
@click.argument("folder", metavar="WORK", type=click.Path(path_type=Path))
@click.option("--count", default=3, help="Rooms.")
@click.option("--views", default=4)
@click.option("--size", default=(320, 240), type=(int, int))
@click.option("--samples", default=256, help="Of the converged renders.")
@click.option("--defaults", is_flag=True, help="Also render one frame at BlenderProc's default settings.")
def main(
    peer_python: str,
    folder: Path,
    count: int,
    views: int,
    size: tuple[int, int],
    samples: int,
    defaults: bool,
) -> None:
    folder.mkdir(exist_ok=True)
    work, (width, height) = Path(tempfile.mkdtemp(prefix="run-", dir=folder.resolve())), size
    write_rooms(generated_rooms(count), work / "rooms.jsonl")
    # BlenderProc has one lens for all views of a room.
    lens = f"{0.7 * width},{0.7 * width},{(width - 1) / 2},{(height - 1) / 2}"
    options = f"--views {views} --size {width}x{height} --intrinsics {lens} --labels exact --workers 1"
    command = [
        sys.executable,
        "-m",
        "roomsmith",
        "dataset",
        work / "ours",
        "--rooms",
        work / "rooms.jsonl",
    ]
    seconds = timed(*command, *options.split())
    references = prepare(work, size, samples)
    ours, goal = seconds / len(references), mean_psnr(work / "ours" / "images", references)
    print(f"{len(references)} frames of {width}x{height}")
    print(f"Roomsmith, standard: {3600 / ours:,.0f} frames an hour, {goal:.1f} dB", flush=True)

    def peer(setting: object) -> tuple[float, float]:
        out = work / f"peer-{setting}"
        # -P keeps this folder off the path, where this script would hide the package of its name.
        seconds = timed(peer_python, "-P", PEER, work / "jobs.json", out, setting)
        each, score = seconds / len(list(out.glob("*.png"))), mean_psnr(out, references)
        print(
            f"BlenderProc, {setting} samples: {3600 / each:,.0f} frames an hour, {score:.1f} dB",
            flush=True,
        )
        return each, score

    # From our own sample count, doubled or halved until two counts enclose our PSNR.
    rung = EFFORTS["standard"].samples
    rungs = [peer(rung)]
    behind = rungs[0][1] < goal
    while (rungs[-1][1] < goal) == behind:
        rung = rung * 2 if behind else rung // 2
        if not 1 <= rung <= MOST_SAMPLES:
            raise click.ClickException("no sample count gives BlenderProc that PSNR")
        rungs.append(peer(rung))
    times, scores = np.array(sorted(rungs[-2:])).T
    equal = math.exp(np.interp(goal, scores, np.log(times)))
    print(f"At equal PSNR, interpolated: Roomsmith is {equal / ours:.2f} times as fast")
    if defaults:
        print(f"Against its defaults: Roomsmith is {peer('default')[0] / ours:.1f} times as fast")


if __name__ == "__main__":
    main()
