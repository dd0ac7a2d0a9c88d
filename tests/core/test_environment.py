import sys
import zipfile
from pathlib import Path

import pytest

from roomsmith.core.environment import Environment, check_length
from roomsmith.core.errors import InputError, RoomsmithError
from roomsmith.core.steps import finish
from roomsmith.core.torch_builds import TorchBuild, suitable_build

SMALL = TorchBuild("a test", None, 1)


@pytest.mark.parametrize(
    ("system", "gpu", "build"),
    [
        ("linux", None, "cpu"),
        ("win32", None, "pypi"),
        ("darwin", None, "pypi"),
        ("linux", (580, 9.0), "pypi"),
        ("win32", (581, 8.9), "cu130"),
        ("win32", (581, 6.1), "cu126"),
        ("linux", (550, 8.6), "cu126"),
        ("linux", (570, 12.0), "cu128"),
        ("linux", (470, 7.5), "cpu"),
    ],
)
def test_the_torch_build_follows_card_and_driver(system, gpu, build):
    assert suitable_build(system, gpu) == build


def test_a_folder_too_long_for_its_deepest_file_is_refused_before_any_download(tmp_path):
    check_length(Path(r"C:\Users\Someone With A Long Name\.roomsmith\py311"), "win32")
    with pytest.raises(InputError, match="shorter"):
        check_length(Path("C:/" + "x" * 80), "win32")
    folder = tmp_path.joinpath(*["x" * 200] * 5)
    with pytest.raises(InputError, match="shorter"):
        finish(Environment(folder, tmp_path / "a.whl").set_up(SMALL, tmp_path / "log"))
    assert list(tmp_path.iterdir()) == []


def test_the_users_files_and_a_full_disk_are_respected(tmp_path):
    environment = Environment(tmp_path, tmp_path / "a.whl")
    with pytest.raises(InputError, match="GB free"):
        finish(environment.set_up(TorchBuild("huge", None, 10**12), tmp_path / "log"))
    (environment.root / "thesis.txt").touch()
    with pytest.raises(InputError, match="not Roomsmith's"):
        finish(environment.set_up(SMALL, tmp_path / "log"))


def small_wheel(folder, version, name="roomsmith", needs=()):
    """Has the modules that set-up tries, and nothing in them."""
    folder.mkdir(parents=True, exist_ok=True)
    path, info = folder / f"{name}-{version}-py3-none-any.whl", f"{name}-{version}.dist-info"
    head = [f"Name: {name}", f"Version: {version}", *(f"Requires-Dist: {need}" for need in needs)]
    (folder / "index.html").write_text(f'<a href="{path.name}">{path.name}</a>')
    with zipfile.ZipFile(path, "w") as wheel:
        for module in ("server/app", "layout/furnish", "segment/annotate"):
            wheel.writestr(f"{name}/{module}.py", "")
        wheel.writestr(f"{info}/METADATA", "\n".join(["Metadata-Version: 2.1", *head, ""]))
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "".join(f"{n},,\n" for n in [*wheel.namelist(), f"{info}/RECORD"]))
    return path


@pytest.mark.slow
def test_set_up_survives_a_cancellation_a_failure_and_a_missing_index_and_then_updates(tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_CONFIG_FILE", "nul" if sys.platform == "win32" else "/dev/null")
    for name in ("PIP_FIND_LINKS", "PIP_EXTRA_INDEX_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PIP_INDEX_URL", (tmp_path / "pypi").as_uri())
    small_wheel(tmp_path / "pypi" / "torch", 1, "torch")
    folder, log = tmp_path / "방 데이터", tmp_path / "log"
    environment = Environment(folder, tmp_path / "roomsmith-1-py3-none-any.whl")
    steps = environment.set_up(SMALL, log)
    next(steps)
    steps.close()
    with pytest.raises(RoomsmithError, match=r"Set-up failed.*Set Up again.*log"):
        finish(environment.set_up(SMALL, log))
    assert environment.state() == "missing"

    small_wheel(tmp_path, 1, needs=["torch"])
    special = TorchBuild("a card", (tmp_path / "special").as_uri(), 1)
    assert finish(environment.set_up(special, log)).index is None  # its index is not there yet
    assert environment.state() == "ready" and any(folder.rglob("torch-1.dist-info"))
    for name in ("torch", "torchvision"):
        small_wheel(tmp_path / "special" / name, "1+card", name)
    newer = Environment(folder, small_wheel(tmp_path, 2))
    assert newer.state() == "outdated"
    assert finish(newer.set_up(special, log)) == special and any(folder.rglob("torch-1+card.dist-info"))
    assert newer.state() == "ready" and [path.name for path in folder.iterdir()] == [newer.root.name]
