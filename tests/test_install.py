"""What a user installs: the release's three files, the repository, and the dependencies that they name."""

import ast
import json
import shutil
import subprocess
import sys
import tarfile
import time
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import numpy as np
import pytest
import requests
import trimesh
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from PIL import Image

from roomsmith import __version__

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "backend" / "roomsmith"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
NEEDS = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["all"]]
ARCHIVE, WHEEL, ZIP = (f"roomsmith-{__version__}{end}" for end in (".tar.gz", "-py3-none-any.whl", ".zip"))


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def by_name(lines, **machine):
    """The requirements that hold on this machine, or on one that differs from it so."""
    holding = (need for need in map(Requirement, lines) if not need.marker or need.marker.evaluate(machine))
    return {canonicalize_name(need.name): need for need in holding}


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, ROOT / "scripts" / "release.py", "-o", folder, cwd=folder)
    return folder


@pytest.fixture
def scratch(tmp_path):
    """An environment takes 7 GB, so it is not kept as pytest's other folders are."""
    yield tmp_path
    shutil.rmtree(tmp_path)


def test_a_release_is_three_files(release):
    assert {path.name for path in release.iterdir()} == {ARCHIVE, WHEEL, ZIP}
    assert f"## {__version__}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")


def test_the_wheel_from_the_source_archive_is_the_package_with_under_45_mb_of_weights(release):
    files = {p.relative_to(PACKAGE.parent).as_posix() for p in PACKAGE.rglob("*.*") if p.suffix != ".pyc"}
    sizes = {entry.filename: entry.file_size for entry in zipfile.ZipFile(release / WHEEL).infolist()}
    weights = [size for name, size in sizes.items() if name.endswith(".safetensors")]
    assert {name for name in sizes if ".dist-info/" not in name} == files
    assert len(weights) == 3 and sum(weights) < 45e6


def test_the_source_archive_holds_the_sources_and_nothing_stray(release):
    with tarfile.open(release / ARCHIVE) as archive:
        paths = [Path(name).parts[1:] for name in archive.getnames()]
    assert {parts[0] for parts in paths} == {
        *("backend", "blender_addon", "docs", "scripts", "tests"),
        *(
            "README.md",
            "CHANGELOG.md",
            "LICENSE",
            "pyproject.toml",
            "constraints.txt",
            "PKG-INFO",
            ".gitignore",
        ),
    }
    assert [
        parts for parts in paths if any(part.startswith((".", "__pycache__")) for part in parts[1:])
    ] == []


def test_the_dependencies_are_what_the_package_imports():
    modules = set()
    for node in (n for path in PACKAGE.rglob("*.py") for n in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module.partition(".")[0])
    modules -= {*sys.stdlib_module_names, "roomsmith", "mathutils", "bmesh", "bpy_extras", "_cycles"}
    providers = packages_distributions()
    imported = {canonicalize_name(providers.get(module, [module])[0]) for module in modules}
    assert imported == by_name(NEEDS, python_version="3.11").keys()


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_the_lock_pins_every_dependency_within_its_bounds_and_names_no_index(python, platform):
    machine = {"python_version": python, "python_full_version": f"{python}.1", "sys_platform": platform}
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert all("==" in line and "/" not in line for line in lines)
    pins = by_name(lines, **machine)
    for name, need in by_name([*PROJECT["optional-dependencies"]["dev"], *NEEDS], **machine).items():
        assert name in pins, "run scripts/lock.sh"
        assert next(iter(pins[name].specifier)).version in need.specifier, "run scripts/lock.sh"


def check_demo(folder):
    assert (folder / "plan.png").is_file()
    predictions = json.loads((folder / "annotations" / "htc.json").read_text())
    assert any(mask["score"] > 0.5 for mask in predictions["annotations"])


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git", "clone"])
def test_the_demo_runs_in_a_new_environment(source, release, scratch):
    if source == "clone":
        run("git", "clone", "--quiet", ROOT, scratch)
        run("bash", "scripts/demo.sh", cwd=scratch)
    else:
        run(sys.executable, "-m", "venv", scratch / "env")
        target = release / WHEEL if source == "wheel" else f"git+{ROOT.as_uri()}"
        run(scratch / "env/bin/python", "-m", "pip", "install", "--quiet", "--no-compile", target)
        run(scratch / "env/bin/roomsmith", "demo", cwd=scratch)
    check_demo(scratch / "roomsmith-demo")


@pytest.mark.slow
def test_the_lowest_versions_run_the_main_commands(release, scratch):
    uv, programs = (sys.executable, "-m", "uv"), scratch / "env" / "bin"
    run(*uv, "venv", "--python", sys.executable, programs.parent)
    install = (*uv, "pip", "install", "--python", programs / "python", "--only-binary", ":all:")
    run(*install, "--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml", "--extra", "all")
    run(*install, "--no-deps", release / WHEEL)

    def roomsmith(line):
        run(programs / "roomsmith", *line.split(), cwd=scratch)

    roomsmith("doctor")
    roomsmith("demo out --size 160x120 --quality draft")
    check_demo(scratch / "out")
    sofa = trimesh.creation.box((2, 0.8, 0.9))
    sofa.visual = trimesh.visual.TextureVisuals(np.zeros((8, 2)), image=Image.new("RGB", (4, 4), "red"))
    sofa.export(scratch / "sofa.glb")
    roomsmith("library add sofa.glb --library mine")
    small = "--count 2 --views 1 --size 96x72 --quality draft"
    roomsmith(f"dataset set --library mine --type living_room --format yolo {small}")
    assert "user/sofa" in (scratch / "set" / "rooms" / "000000.json").read_text()
    roomsmith("furnish set/rooms/000000.json --library mine -o room.glb --add plant")
    roomsmith("train layout set -o layout.safetensors --steps 1")
    roomsmith("evaluate layout set --model layout.safetensors")
    roomsmith("train segmenter set -o htc.safetensors --steps 1 --batch 1")
    roomsmith("train segmenter set -o tiny.safetensors --steps 1 --batch 1 --preset tiny")
    roomsmith("annotate set/images -o found.json --weights htc.safetensors --overlay overlays")
    check_backend(programs / "roomsmith", scratch)


def check_backend(program, folder):
    file, session = folder / "connection.json", requests.Session()
    session.trust_env = False
    with subprocess.Popen(
        [program, "serve", "--attached", "--connection-file", file], stdin=subprocess.PIPE
    ) as backend:
        while not file.exists():
            assert backend.poll() is None
            time.sleep(0.1)
        connection = json.loads(file.read_text())

        def post(route, **body):
            return session.post(f"{connection['url']}/v1/{route}", timeout=600, **body)

        rooms = [{"room_type": "bedroom", "floor": [[0, 0], [4, 0], [4, 3], [0, 3]]}]
        assert post("furnish", json={"rooms": rooms}).status_code == 401
        session.headers["Authorization"] = f"Bearer {connection['token']}"
        assert post("furnish", json={"rooms": rooms}).json()["rooms"][0]["objects"]
        assert post("furnish", json={"rooms": rooms, "seed": "one"}).status_code == 400
        assert post("annotate", data=(folder / "out/images/000000_00.png").read_bytes()).json()["annotations"]
