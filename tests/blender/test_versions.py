import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import roomsmith
from roomsmith.core.room import Piece
from roomsmith.core.room_files import write_rooms

OTHERS = [path for path in os.environ.get("ROOMSMITH_TEST_BPY", "").split(os.pathsep) if path]
OBJECTS = (
    Piece("double_bed", (2, 2.47, 0.45), (1.6, 2.05, 0.9)),
    Piece("floor_lamp", (3.5, 3.1, 0.8), (0.4, 0.4, 1.6)),
    Piece("mirror", (0.6, 3.48, 1.3), (0.6, 0.03, 1.2)),
)


@pytest.mark.slow
@pytest.mark.parametrize("python", OTHERS)
def test_another_blender_renders_the_same_frame(tmp_path, bedroom, python):
    def frame_from(interpreter):
        environment = {**os.environ, "PYTHONPATH": str(Path(roomsmith.__file__).parents[1])}
        subprocess.run(
            [interpreter, Path(__file__).with_name("one_frame.py"), tmp_path], env=environment, check=True
        )
        with np.load(tmp_path / "frame.npz") as file:
            return dict(file)

    write_rooms([replace(bedroom, objects=OBJECTS)], tmp_path / "room.json")
    ours, theirs = frame_from(sys.executable), frame_from(python)
    assert ours["instances"].any()
    assert np.mean(ours["instances"] == theirs["instances"]) > 0.999
    assert np.mean(np.abs(ours["depth"] - theirs["depth"]) < 0.001) > 0.999
    assert np.abs(ours["normals"] - theirs["normals"]).mean() < 0.01
    assert np.abs(ours["image"].astype(int) - theirs["image"]).mean() < 6
