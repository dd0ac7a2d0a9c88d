import subprocess
import sys

import bpy
import numpy as np


def test_set_up_makes_a_backend_without_bpy_and_leaves_blenders_python_alone(
    scene, addon, preferences, tmp_path
):
    numpy_file = np.__file__
    preferences.folder, preferences.torch_build = str(tmp_path / "backend"), "pypi"
    bpy.context.preferences.system.use_online_access = True
    assert bpy.ops.roomsmith.set_up() == {"FINISHED"}
    scene.floor()
    bpy.ops.roomsmith.generate_room()
    assert scene.pieces("_bed") and addon.state.python().is_relative_to(tmp_path)
    assert "torch" not in sys.modules and sys.modules["numpy"].__file__ == numpy_file
    assert subprocess.run([addon.state.python(), "-c", "import bpy"], capture_output=True).returncode == 1

    bpy.ops.roomsmith.add_cameras(views=1)
    for source in ("SCENE", "NEW"):
        options = {"source": source, "count": 1, "views": 1, "size": (64, 48), "labels": "exact"}
        bpy.ops.roomsmith.render_dataset(folder=str(tmp_path / source), quality="draft", **options)
        assert (tmp_path / source / "report.html").exists()
