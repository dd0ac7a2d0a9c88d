"""Imports run one way, and the part that enters Blender needs only what Blender bundles."""

import ast
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "backend" / "roomsmith"
BUNDLED = {
    *sys.stdlib_module_names,
    "numpy",
    "requests",
    "bpy",
    "bmesh",
    "mathutils",
    "bpy_extras",
    "_cycles",
}
MAY_USE = {
    "core": set(),
    "furniture": {"core"},
    "blender": {"core", "furniture"},
    "library": {"core", "furniture", "blender"},
    "layout": {"core", "furniture", "library"},
    "segment": {"core"},
    "dataset": {"core", "furniture", "blender", "library", "layout", "segment"},
    "server": {"core", "furniture", "library", "layout", "segment"},
}


def imports(folder):
    """The first name of each outside import, and the folder of each of our own, with the importing file."""
    for path in (PACKAGE / folder).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.name, "outside", alias.name.split(".")[0]) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield path.name, "outside", node.module.split(".")[0]
            elif isinstance(node, ast.ImportFrom) and path.parents[node.level - 1] == PACKAGE:
                names = [node.module.split(".")[0]] if node.module else [alias.name for alias in node.names]
                yield from ((path.name, "ours", name) for name in names if (PACKAGE / name).is_dir())


@pytest.mark.parametrize("folder", MAY_USE)
def test_imports_run_one_way(folder):
    allowed = MAY_USE[folder] | {folder}
    assert [entry for entry in imports(folder) if entry[1] == "ours" and entry[2] not in allowed] == []


@pytest.mark.parametrize("folder", ["core", "furniture", "blender"])
def test_what_enters_blender_needs_only_what_it_bundles(folder):
    found = [entry for entry in imports(folder) if entry[1] == "outside"]
    assert found and [entry for entry in found if entry[2] not in BUNDLED] == []


@pytest.mark.parametrize("folder", ["core", "furniture", "layout", "segment", "server"])
def test_the_backend_needs_no_bpy(folder):
    assert [entry for entry in imports(folder) if entry[2] in ("bpy", "bmesh", "mathutils")] == []
