"""The process that holds Blender. It reads rooms from standard input and leaves raw frames in a folder.

It never writes to the dataset, so a worker that outlives its run cannot harm the next one.
"""

import errno
import json
import os
import queue
import shutil
import signal
import sys
import threading
import time
import traceback
from pathlib import Path
from typing import Any

from ..blender.frames import RenderSettings, Rig
from ..core.errors import InputError
from ..core.library import open_libraries
from ..core.memory import give_back
from ..core.room_json import room_from_json
from . import raw
from .settings import room_rng

MARK = "roomsmith-worker "  # starts our lines among Blender's own output


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent, which then ends us
    setup = json.loads(sys.stdin.readline())
    scratch = Path(setup["scratch"])
    jobs: queue.SimpleQueue[str] = queue.SimpleQueue()
    listener = threading.Thread(target=_listen, args=(jobs, scratch))
    listener.start()
    try:
        _serve(setup, jobs, scratch)
    except InputError as error:
        _say(error=str(error), cause="input")
    except Exception as error:  # Blender's state is now in doubt: the parent starts a new process
        traceback.print_exc()
        full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
        _say(error=f"{type(error).__name__}: {error}", cause="disk" if full else "fault")
    finally:
        listener.join()  # frames may still wait in the folder: the parent says when to go


def _serve(setup: dict[str, Any], jobs: queue.SimpleQueue[str], scratch: Path) -> None:
    try:
        import bpy
    except ImportError as error:
        raise InputError(
            f"rendering needs Blender, and bpy cannot be loaded: {error}. Run `roomsmith doctor`, "
            "or name an installed Blender with --blender."
        ) from error
    from ..blender.cameras import choose_views
    from ..blender.devices import choose_device, gpus
    from ..blender.render import Renderer
    from ..blender.studio import staged

    device = choose_device(setup["device"], setup["index"])
    assets = open_libraries(map(Path, setup["libraries"]))
    _say(blender=bpy.app.version_string, device=device, gpus=0 if device == "cpu" else len(gpus()))
    while True:
        job = json.loads(jobs.get())
        rng = room_rng(job["seed"], job["number"], "scene")
        rig = Rig(tuple(job["size"]), job["camera"], job["intrinsics"] and tuple(job["intrinsics"]))
        settings = RenderSettings(job["quality"], job["normals"], job["amodal"], job["threads"], device)
        clock = _Clock()
        with staged(room_from_json(job["room"]), rng, assets, job["time"]) as built:
            clock.lap("build")
            views = choose_views(built, job["views"], rng, rig)
            clock.lap("cameras")
            with Renderer(built, settings) as renderer:
                for number, view in enumerate(views):
                    frame = renderer.render(view)
                    clock.lap("render")
                    raw.save_frame(scratch, number, frame)
                    _say(view=number)
                    clock.lap("write")
        give_back()
        clock.lap("build")
        _say(seconds=clock.seconds)


class _Clock:
    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}
        self._last = time.perf_counter()

    def lap(self, stage: str) -> None:
        now = time.perf_counter()
        self.seconds[stage] = self.seconds.get(stage, 0.0) + now - self._last
        self._last = now


def _say(**message: Any) -> None:
    os.write(1, f"\n{MARK}{json.dumps(message)}\n".encode())


def _listen(jobs: queue.SimpleQueue[str], scratch: Path) -> None:
    for line in sys.stdin:
        jobs.put(line)
    # The parent is gone, perhaps killed outright. Blender's own shutdown is slow, and can hang.
    for _ in range(10):  # the rendering thread may be writing there meanwhile
        shutil.rmtree(scratch, ignore_errors=True)
        if not scratch.exists():
            break
    os._exit(0)
