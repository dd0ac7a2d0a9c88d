import shutil

import pytest
import torch

from roomsmith.core.errors import InputError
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
