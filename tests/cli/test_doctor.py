"""A machine's faults are staged with a program on the path or a module that stands in for a broken one."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import torch
from click.testing import CliRunner

from roomsmith.cli import doctor
from roomsmith.core.errors import InputError

needs_no_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="stages a card that goes unseen")


def program(path, body):
    path.write_text(f"#!{sys.executable}\n{body}\n")
    path.chmod(0o755)
    return path


@pytest.fixture
def card(tmp_path, monkeypatch):
    def install(driver, capability, torch_cuda=None):
        program(tmp_path / "nvidia-smi", f"print('{driver}, {capability}')")
        monkeypatch.setenv("PATH", str(tmp_path))
        monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
        monkeypatch.setattr(torch.version, "cuda", torch_cuda)

    return install


def hide(monkeypatch, *names):
    monkeypatch.setattr(doctor, "find_spec", lambda name: None if name in names else find_spec(name))


def test_a_whole_installation_passes_without_the_optional_packages(monkeypatch):
    hide(monkeypatch, "ray")
    result = CliRunner().invoke(doctor.command)
    assert result.exit_code == 0, result.output
    for text in (f"torch {torch.__version__} sees", "Cycles sees", "OpenImageDenoise", "pip install ray"):
        assert text in result.output


@needs_no_gpu
@pytest.mark.parametrize(
    ("driver", "capability", "torch_cuda", "cause", "ending"),
    [
        (
            "550.54.14",
            8.6,
            None,
            "the CPU alone",
            "torchvision --index-url https://download.pytorch.org/whl/cu126",
        ),
        ("570.86", 12.0, "13.0", "CUDA 13.0", "/cu128"),
        ("580.65", 9.0, None, "the CPU alone", "pip install torch torchvision"),
        ("470.82", 8.6, "13.0", "no build of torch", "`--gpus all`."),
    ],
)
def test_a_card_that_torch_cannot_use_gets_the_build_for_its_driver(
    card, driver, capability, torch_cuda, cause, ending
):
    card(driver, capability, torch_cuda)
    finding = doctor.examine_torch()
    assert "not the NVIDIA card" in finding.text and cause in finding.text
    assert finding.remedy[-1].endswith(ending)


@needs_no_gpu
def test_a_hidden_card_is_not_blamed_on_torch(card, monkeypatch):
    card("580.65", 9.0, "13.0")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert doctor.examine_torch().remedy == ("unset CUDA_VISIBLE_DEVICES",)


def test_a_torch_that_does_not_load_is_installed_again_and_the_rest_is_examined(run_cli, tmp_path):
    (tmp_path / "torch.py").write_text("raise OSError('libtorch_cpu.so: file too short')")
    done = run_cli("doctor", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert done.returncode == 1 and "file too short" in done.stdout and "Cycles sees" in done.stdout
    assert "uninstall torch torchvision" in done.stdout and " install torch torchvision" in done.stdout


@pytest.mark.parametrize(
    ("bpy", "cause", "remedy"),
    [
        ("raise ImportError('libXi.so.6: cannot open shared object file')", "libXi.so.6", "apt-get install"),
        ("import os; os._exit(9)", "status 9", "pip install bpy"),
    ],
)
def test_a_bpy_that_does_not_load(tmp_path, monkeypatch, bpy, cause, remedy):
    (tmp_path / "bpy.py").write_text(bpy)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (finding,) = doctor.examine_blender()
    assert cause in finding.text and remedy in finding.remedy[-1]


def test_the_system_libraries_are_those_that_set_up_installs():
    setup = Path(__file__).parents[2] / "scripts" / "setup.sh"
    assert f"apt_install {doctor.BPY_LIBRARIES}\n" in setup.read_text()


@pytest.mark.parametrize(
    ("version", "hidden", "remedy"),
    [
        ((3, 11), (), f'"{sys.executable}" -m pip install bpy'),
        ((3, 13), ("pip",), f'uv pip install bpy --python "{sys.executable}"'),
        ((3, 12), (), "bash scripts/setup.sh"),
    ],
)
def test_a_python_without_bpy(monkeypatch, version, hidden, remedy):
    with monkeypatch.context() as patch:
        hide(patch, "bpy", *hidden)
        patch.setattr(sys, "version_info", version)
        (finding,) = doctor.examine_blender()
    assert remedy in finding.remedy


@needs_no_gpu
def test_a_distributions_blender_without_a_denoiser_or_the_card(card, tmp_path):
    card("580.65", 9.0)
    body = "import sys, bpy, _cycles\n_cycles.with_openimagedenoise = False\nexec(sys.argv[-1])"
    devices, denoiser = doctor.examine_blender(program(tmp_path / "blender", body))
    assert "Cycles sees cpu, but not the NVIDIA card" in devices.text and "driver" in devices.remedy[0]
    assert "without a denoiser" in denoiser.text and "blender.org" in denoiser.remedy[0]


def test_a_blender_that_is_not_there_is_bad_input(tmp_path):
    with pytest.raises(InputError, match="blender: cannot be started"):
        doctor.examine_blender(tmp_path / "blender")


def test_problems_are_all_named_and_make_the_status_1(monkeypatch, tmp_path):
    hide(monkeypatch, "bpy")
    monkeypatch.setattr(doctor, "PACKAGE", tmp_path)
    result = CliRunner().invoke(doctor.command)
    assert result.exit_code == 1
    assert "PROBLEM   weights are missing" in result.output and "PROBLEM   there is no bpy" in result.output
