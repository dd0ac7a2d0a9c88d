"""What a user installs: the wheel, and the repository by its URL."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True
    )
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_file_of_the_package_and_under_45_mb_of_weights(wheel):
    package = ROOT / "backend" / "roomsmith"
    files = {p.relative_to(package.parent).as_posix() for p in package.rglob("*.*") if p.suffix != ".pyc"}
    sizes = {entry.filename: entry.file_size for entry in zipfile.ZipFile(wheel).infolist()}
    weights = [size for name, size in sizes.items() if name.endswith(".safetensors")]
    assert files <= sizes.keys()
    assert len(weights) == 3 and sum(weights) < 45e6


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_in_a_new_environment(source, wheel, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    scripts = tmp_path / "env" / "bin"
    target = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    subprocess.run(
        [scripts / "python", "-m", "pip", "install", "--quiet", "--no-compile", target], check=True
    )
    subprocess.run([scripts / "roomsmith", "demo", "out"], cwd=tmp_path, check=True)
    assert (tmp_path / "out" / "plan.png").is_file()
    (predictions,) = (tmp_path / "out").rglob("htc.json")
    assert any(mask["score"] > 0.5 for mask in json.loads(predictions.read_text())["annotations"])
