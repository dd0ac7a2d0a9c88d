import json
import lzma
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import safetensors.torch
import torch

from roomsmith.core.errors import InputError
from roomsmith.segment import mmdet_files
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.mmdet_files import read_checkpoint
from roomsmith.segment.weights import load_model, save_model


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return shutil.copy, (__file__, str(self.path))


def head_tensors(prefix=""):
    tensors = {f"roi_head.bbox_head.{n}.shared_fcs.0.weight": torch.arange(98.0)[None] for n in range(3)}
    tensors["roi_head.bbox_head.0.fc_cls.bias"] = torch.zeros(3)
    return {prefix + name: tensor for name, tensor in tensors.items()}


@pytest.mark.parametrize("int8", [False, True])
def test_weights_round_trip(tmp_path, tiny_model, int8):
    model = tiny_model(mask_flow=False)
    save_model(tmp_path / "model.safetensors", model, int8)
    loaded = load_model(tmp_path / "model.safetensors")
    assert loaded.settings == model.settings
    for (name, before), after in zip(model.state_dict().items(), loaded.state_dict().values(), strict=True):
        assert (before - after).abs().max() <= (before.abs().max() / 250 if int8 else 0), name


@pytest.fixture
def sample(tmp_path):
    """Format 1 of the preset `tiny`, with weights that repeat so that they pack small."""
    path = tmp_path / "sample.safetensors"
    path.write_bytes(lzma.decompress(Path(__file__).with_name("format_1.safetensors.xz").read_bytes()))
    return path


def test_the_first_format_still_opens(sample, picture):
    found = Annotator(sample, "cpu", precision="fp32")(picture)[0]
    assert (found.category_id, found.category, found.score) == (90, "blue", pytest.approx(0.9895, abs=1e-3))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda header, _: header.update(format=2), "format 2 is newer than 1"),
        (lambda header, _: header.update(format="one"), "not a Roomsmith weight file"),
        (lambda header, _: header.update(kind="layout"), "holds layout weights"),
        (lambda header, _: header["settings"]["network"].update(channels=8000), "size mismatch"),
        (lambda header, _: header["settings"]["network"].update(image_size=[10**6] * 2), "image_size"),
        (lambda header, _: header["settings"]["network"].update(proposals="many"), "proposals"),
        (lambda _, tensors: tensors["proposer.conv.bias"].fill_(torch.nan), "proposer.conv.bias holds NaN"),
        (lambda _, tensors: tensors.pop("proposer.conv.bias"), "proposer.conv.bias"),
    ],
)
def test_faults_in_a_weight_file_are_named(sample, damage, message):
    with safetensors.safe_open(sample, "pt") as file:
        header = json.loads(file.metadata()["roomsmith"])
    tensors = safetensors.torch.load(sample.read_bytes())
    damage(header, tensors)
    safetensors.torch.save_file(tensors, sample, {"roomsmith": json.dumps(header)})
    with pytest.raises(InputError, match=f"sample.safetensors: .*{message}"):
        load_model(sample)


def test_a_file_that_is_cut_short_is_refused_and_spares_a_loaded_model(sample):
    model = load_model(sample)
    before = model.proposer.conv.bias.clone()
    sample.write_bytes(sample.read_bytes()[:100_000])
    assert torch.equal(model.proposer.conv.bias, before)
    with pytest.raises(InputError, match="cut short"):
        load_model(sample)


def test_the_shipped_weights_load_without_torchs_slow_imports():
    code = (
        "import sys; from roomsmith.segment.annotate import Annotator; Annotator(device='cpu'); "
        "sys.exit(bool({'torchvision', 'torch._dynamo', 'sympy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_checkpoint_that_would_swell_is_refused(tmp_path, monkeypatch):
    torch.save(head_tensors() | {"bomb": torch.zeros(1).expand(10**12)}, tmp_path / "htc.pth")
    with pytest.raises(InputError, match="larger than its data"):
        load_model(tmp_path / "htc.pth")
    monkeypatch.setattr(mmdet_files, "_MAX_BYTES", 10**5)
    with zipfile.ZipFile(tmp_path / "htc.pth", "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("htc/data/9", bytes(10**5))
    with pytest.raises(InputError, match="unpacks to more than the limit"):
        load_model(tmp_path / "htc.pth")


def test_a_checkpoint_is_read_without_running_its_code(tmp_path):
    meta = {"dataset_meta": {"classes": ("cat", "dog")}, "hook": Trap(tmp_path / "sprung")}
    torch.save({"state_dict": head_tensors("module."), "meta": meta}, tmp_path / "htc.pth")
    settings, tensors = read_checkpoint(tmp_path / "htc.pth")
    assert not (tmp_path / "sprung").exists()
    assert settings.classes == ((1, "cat"), (2, "dog"))
    assert not (settings.semantic or settings.mask_flow or settings.average_masks)
    assert tensors["box_heads.0.fc1.weight"][0, :4].tolist() == [0, 49, 1, 50]


def test_the_older_format_is_read_but_never_run(tmp_path):
    content = {"state_dict": head_tensors(), "meta": {"CLASSES": ("cat", "dog")}}
    torch.save(content, tmp_path / "htc.pth", _use_new_zipfile_serialization=False)
    assert read_checkpoint(tmp_path / "htc.pth")[0].average_masks
    content["meta"]["hook"] = Trap(tmp_path / "sprung")
    torch.save(content, tmp_path / "htc.pth", _use_new_zipfile_serialization=False)
    with pytest.raises(InputError, match="without running code"):
        load_model(tmp_path / "htc.pth")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize("name", ["missing.pth", "text.pth", "text.safetensors", "other.pth", "list.pth"])
def test_other_files_are_refused_by_name(tmp_path, name):
    for suffix in ("pth", "safetensors"):
        (tmp_path / f"text.{suffix}").write_text("version https://git-lfs.github.com/spec/v1")
    torch.save({"fc.weight": torch.zeros(2)}, tmp_path / "other.pth")
    torch.save([1], tmp_path / "list.pth")
    with pytest.raises(InputError, match=name):
        load_model(tmp_path / name)
