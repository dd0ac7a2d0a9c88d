"""Runs each page's shell and Python blocks, in order, in a folder that holds the inputs that they name."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

import roomsmith

ROOT = Path(__file__).parents[2]

# Blocks that cannot run as they stand: some words of each, and what covers it.
ELSEWHERE = {
    "bash scripts/demo.sh": "tests/test_install.py::test_the_demo_runs_in_a_new_environment",
    "bash scripts/test.sh -m slow": ".ci/run",
    "scripts/release.py": "tests/test_install.py::test_a_release_is_three_files",
    "#SBATCH": "tests/dataset/test_run.py::test_shards_in_one_folder_equal_one_run",
    "--ray ": "tests/dataset/test_cluster.py::test_a_cluster_that_loses_a_node_ends_as_if_undisturbed",
    "sweethome3d-furniture": "tests/library/test_classify.py::test_debians_furniture",
    'Path("3D-FRONT")': "tests/layout/sources/test_sources.py::test_a_house_gives_its_rooms",
    "peer/bin/pip": "scripts/benchmarks/blenderproc.py",
}
# Only counts, sizes and steps change. Of an option that is given twice, the last counts.
REST = r"[^#>\n]*"
SMALLER = {
    rf"roomsmith dataset (?!.*--merge){REST}": r"\g<0> --count 2 --views 2 --quality draft ",
    rf"roomsmith (?:dataset|demo) (?!.*--(?:merge|intrinsics)){REST}": r"\g<0> --size 96x72 ",
    rf"roomsmith train layout {REST}": r"\g<0> --steps 2 ",
    rf"roomsmith train segmenter {REST}": r"\g<0> --steps 2 --batch 2 ",
    r"--nproc-per-node \d+": "--nproc-per-node 2",
    rf"render_dataset\.py -- {REST}": r"\g<0> --views 1 --size 96 72 --quality draft ",
    r"\bSettings\(": 'Settings(size=(96, 72), quality="draft", ',
    r"\(640, 480\)": "(96, 72)",
    r"steps, device = 100": "steps, device = 10",
}
# What a fragment takes for granted: some words of it, and the code that goes before it.
GIVEN = {
    "bpy.ops.roomsmith.": "import bpy",
    "stream(frames)": "frames = ['room.jpg']",
    "k: Draft": "from roomsmith.furniture.designs.tables import *",
    "import torch": "import torch; torch.manual_seed(0)",
}


def test_each_block_that_is_left_out_exists_and_is_covered(pages):
    blocks = [code for page in pages.values() for _, code in page.blocks("sh", "python")]
    for words, cover in ELSEWHERE.items():
        file, _, test = cover.partition("::")
        assert sum(words in code for code in blocks) == 1, words
        assert test in (ROOT / file).read_text(encoding="utf-8"), cover


def save_model(path, *boxes):
    """Each box is its lower and upper corner, in metres with Y up."""
    path.parent.mkdir(exist_ok=True)
    trimesh.util.concatenate([trimesh.creation.box(bounds=np.reshape(b, (2, 3))) for b in boxes]).export(path)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, bedroom, run_cli):
    import bpy

    folder = tmp_path_factory.mktemp("inputs")
    for name in ("room.json", "rooms.json", "flat.json", "floors.jsonl"):
        roomsmith.write_rooms([bedroom], folder / name)
    roomsmith.write_rooms(roomsmith.Furnisher().furnish(enumerate([bedroom] * 50)), folder / "rooms.jsonl")

    small = ("--count", 2, "--views", 1, "--size", "96x72", "--quality", "draft", "--labels", "exact")
    run_cli("dataset", folder / "DATA", *small, check=True)
    for split, image in (("train", "000000_00.png"), ("val", "000001_00.png")):
        (folder / "photos" / split).mkdir(parents=True)
        for file in (f"images/{image}", f"annotations/{split}.json"):
            shutil.copy(folder / "DATA" / file, folder / "photos" / split)
    Image.open(folder / "DATA" / "images" / image).save(folder / "room.jpg")

    save_model(folder / "assets/green_sofa.glb", (0, 0, 0, 2, 0.45, 0.9), (0, 0.45, 0, 2, 0.85, 0.2))
    save_model(folder / "assets/double_bed.obj", (0, 0, 0, 1.6, 0.55, 2.1), (0, 0.55, 0, 1.6, 1.1, 0.1))
    save_model(folder / "espresso.glb", (0, 0, 0, 0.3, 0.35, 0.35))
    shutil.copytree(folder / "assets", folder / "models")

    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    bpy.ops.mesh.primitive_plane_add(size=4)
    bpy.context.object.name = "Floor"
    bpy.ops.wm.save_as_mainfile(filepath=str(folder / "flat.blend"), copy=True)
    shutil.copytree(ROOT / "scripts" / "examples", folder, dirs_exist_ok=True)
    return folder


@pytest.fixture(scope="module")
def variables(tmp_path_factory):
    """They put this environment on the path, with a `blender` that has the add-on."""
    tools = tmp_path_factory.mktemp("tools")
    built = subprocess.check_output([sys.executable, ROOT / "scripts/build_addon.py", "-o", tools], text=True)
    stand_in = Path(__file__).with_name("blender.py").read_text(encoding="utf-8")
    (tools / "blender").write_text(f"#!{sys.executable}\n{stand_in}", encoding="utf-8")
    (tools / "blender").chmod(0o755)
    return os.environ | {
        "PATH": os.pathsep.join([str(tools), sysconfig.get_path("scripts"), os.environ["PATH"]]),
        "ROOMSMITH_PYTHON": sys.executable,
        "ROOMSMITH_TEST_ZIP": built.strip(),
    }


def as_shell(language, code, folder):
    for pattern, replacement in SMALLER.items():
        code = re.sub(pattern, replacement, code)
    if language == "sh":
        return code
    if named := re.match(r"# (\w+\.py)\n", code):  # a later block runs it
        (folder / named[1]).write_text(code, encoding="utf-8")
        return ""
    given = [line for words, line in GIVEN.items() if words in code]
    (folder / "block.py").write_text("\n".join([*given, code]), encoding="utf-8")
    in_blender = "bpy.ops.roomsmith" in code
    return "blender --background --python-exit-code 1 --python block.py" if in_blender else "python block.py"


def run_blocks(blocks, folder, variables):
    """Gives all that they print. A backend that one of them starts ends after the last."""
    log = folder / "output.txt"
    variables = variables | {"HOME": str(folder), "BLENDER_USER_RESOURCES": str(folder / "profile")}
    with log.open("ab") as output, ExitStack() as backends:
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        for language, code in blocks:
            command = ["bash", "-exo", "pipefail", "-c", as_shell(language, code, folder)]
            shell = subprocess.Popen(command, cwd=folder, env=variables, process_group=0, **streams)
            assert shell.wait() == 0, code + log.read_text(errors="replace")[-3000:]
            if served := re.search(r"--connection-file (\S+) &$", code, re.MULTILINE):
                backends.callback(os.killpg, shell.pid, signal.SIGTERM)
                while not (folder / served[1]).exists():
                    os.killpg(shell.pid, 0)  # raises if the backend has died
                    time.sleep(0.2)
    return log.read_text(errors="replace")


def pieces_in(path):
    import bpy

    bpy.ops.wm.open_mainfile(filepath=str(path))
    pieces = [thing for thing in bpy.data.objects if "roomsmith_category" in thing]
    return {(p["roomsmith_category"], p["roomsmith_asset"], p.matrix_world.translation[:]) for p in pieces}


def check_flat(folder, output):
    first, last = pieces_in(folder / "first.blend"), pieces_in(folder / "flat.blend")
    kept = {piece for piece in first if piece[0] in ("sofa", "double_bed")}
    assert {piece[0] for piece in kept if piece[1].startswith("user/")} == {"sofa", "double_bed"}
    assert kept <= last and len(first & last) < len(first) / 2
    rooms = [roomsmith.read_rooms(path)[0] for path in (folder / "dataset" / "rooms").iterdir()]
    assert sorted(room.room_type for room in rooms) == ["bathroom", "bedroom", "kitchen", "living_room"]
    assert len(list((folder / "dataset" / "images").iterdir())) == 4


def check_mask_rcnn(folder, output):
    losses = [float(loss) for loss in re.findall(r"step \d+: loss (\S+)", output)]
    assert len(losses) == 10 and sum(losses[-3:]) < sum(losses[:3])


def check_fine_tuning(folder, output):
    shipped, mine = (json.loads((folder / f"layout-{name}.json").read_text()) for name in ("shipped", "mine"))
    assert shipped["rooms"] == mine["rooms"] == 10 and shipped["category_kl"] != mine["category_kl"]
    assert "weights shipped" in output and "weights segmenter.safetensors" in output


OUTCOMES = {
    "docs/guides/flat.md": check_flat,
    "docs/guides/mask-rcnn.md": check_mask_rcnn,
    "docs/guides/fine-tuning.md": check_fine_tuning,
}


@pytest.mark.slow
def test_the_blocks_run(page, inputs, variables, tmp_path):
    blocks = [block for block in page.blocks("sh", "python") if not any(w in block[1] for w in ELSEWHERE)]
    if not blocks:
        pytest.skip("the page has nothing to run")
    folder = shutil.copytree(inputs, tmp_path / "reader")
    output = run_blocks(blocks, folder, variables)
    if page.name.startswith("docs/guides/"):
        OUTCOMES[page.name](folder, output)
