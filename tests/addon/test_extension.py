"""The built zip. The files in `inside/` run within a Blender that has it installed."""

import io
import os
import runpy
import shutil
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

HERE = Path(__file__).parent
ROOT, INSIDE = HERE.parents[1], HERE / "inside"
QUICK = [INSIDE / f"{name}.py" for name in ("interface", "generating", "messy", "editing")]
# Interpreters that have pytest and other versions of bpy.
OTHER_PYTHONS = [path for path in os.environ.get("ROOMSMITH_TEST_BPY", "").split(os.pathsep) if path]


def wheels(extension):
    with zipfile.ZipFile(extension) as archive:
        names = [name for name in archive.namelist() if name.endswith(".whl")]
        return {name.split("/")[0]: zipfile.ZipFile(io.BytesIO(archive.read(name))) for name in names}


def metadata(wheel):
    return wheel.read(next(name for name in wheel.namelist() if name.endswith("METADATA"))).decode()


def test_blender_gets_no_weights_and_the_backend_no_bpy(extension):
    for_blender, for_backend = (wheels(extension)[folder] for folder in ("wheels", "backend"))
    assert not any(name.endswith(".safetensors") for name in for_blender.namelist())
    assert "roomsmith/weights/layout-default.safetensors" in for_backend.namelist()
    assert "Requires-Dist" not in metadata(for_blender)
    assert "Requires-Dist: torch" in metadata(for_backend) and "Requires-Dist: bpy" not in metadata(
        for_backend
    )
    manifest = tomllib.loads(zipfile.ZipFile(extension).read("blender_manifest.toml").decode())
    assert extension.name == f"{manifest['id']}-{manifest['version']}.zip" and len(manifest["wheels"]) == 1


def test_the_wheels_version_changes_with_its_content_and_only_then():
    wheel = runpy.run_path(ROOT / "scripts" / "build_addon.py")["wheel"]
    first, same, other = (wheel({"roomsmith/a.py": code}, "1.0", []) for code in (b"1", b"1", b"2"))
    assert first == same and first[0] != other[0]


def test_the_zip_passes_blenders_validation(extension):
    import bpy

    scripts = Path(bpy.utils.resource_path("LOCAL"), "scripts")
    tool = scripts / "addons_core" / "bl_pkg" / "cli" / "blender_ext.py"
    result = subprocess.run([sys.executable, tool, "validate", extension], capture_output=True, text=True)
    assert result.returncode == 0 and "Success" in result.stdout, result.stdout + result.stderr


def test_the_installed_extension_furnishes_and_edits_rooms(in_blender):
    in_blender(sys.executable, *QUICK)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["backend.py", "labelling.py"])
def test_the_installed_extension(in_blender, name):
    in_blender(sys.executable, INSIDE / name)


@pytest.mark.slow
@pytest.mark.parametrize("python", OTHER_PYTHONS)
def test_other_versions_of_blender(in_blender, python):
    in_blender(python, ROOT / "tests" / "blender" / "editor", PYTHONPATH=str(ROOT / "backend"))
    in_blender(python, *QUICK, INSIDE / "labelling.py", INSIDE / "backend.py")


@pytest.mark.slow
def test_from_the_set_up_button_to_a_furnished_room(in_blender, tmp_path):
    """Installs torch, which takes several GB. Another interpreter is better, as it has no Roomsmith yet."""
    try:
        in_blender([*OTHER_PYTHONS, sys.executable][0], INSIDE / "setting_up.py", ROOMSMITH_PYTHON="")
    finally:
        shutil.rmtree(tmp_path, ignore_errors=True)
