import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from roomsmith.segment.htc import HTC
from roomsmith.segment.settings import LADDER, PRESETS, on_rung

ANSWERS = json.loads(Path(__file__).with_name("mmdet_answers.json").read_bytes())


@pytest.fixture(scope="module")
def r50(parity):
    return parity.reference_model()


def test_r50_has_mmdetections_parameters(r50):
    assert sum(parameter.numel() for parameter in r50.parameters()) == 80_258_293
    assert len(r50.state_dict()) == 426


def test_r50_finds_what_mmdetection_found(parity, r50):
    ours = parity.annotator_for(r50, parity.RECORDED_SIZE)(parity.recorded_image())
    differences = parity.differences(ours, ANSWERS["detections"])
    assert len(ours) == 100
    for kind in ("unmatched", "box", "score", "masks", "pixels"):
        assert differences[kind] <= parity.TOLERANCES[kind], kind


def test_r50_has_mmdetections_losses(parity, r50):
    with torch.no_grad():
        ours = {name: loss.item() for name, loss in parity.our_losses(r50, parity.recorded_batch()).items()}
    assert ours == pytest.approx(ANSWERS["losses"], abs=1e-4)


@pytest.mark.parametrize("rung", LADDER)
def test_every_rung_trains_all_of_its_layers(parity, rung):
    torch.manual_seed(0)
    model = HTC(on_rung(replace(PRESETS["tiny"], classes=((1, "thing"),) * 80), rung))
    losses = parity.our_losses(model, parity.recorded_batch())
    sum(losses.values()).backward()
    assert ("semantic" in losses) == (rung == "semantic")
    assert any("flow" in name for name in model.state_dict()) == (rung in ("mask_flow", "semantic"))
    for name, parameter in model.named_parameters():
        assert not parameter.requires_grad or parameter.grad.isfinite().all(), name
    assert all(head.convs[0].conv.weight.grad.any() for head in model.mask_heads)


def test_interleaving_changes_only_what_masks_learn_from(parity, tiny_model):
    plain, interleaved = (
        parity.our_losses(tiny_model(interleaved=setting), parity.recorded_batch())
        for setting in (False, True)
    )
    changed = {name for name in plain if plain[name] != interleaved[name]}
    assert changed and all(name.startswith("mask") for name in changed)


def test_a_batch_with_no_object_has_finite_losses(parity, tiny_model):
    batch = parity.recorded_batch()
    batch |= {"labels": np.full_like(batch["labels"], -1), "boxes": np.zeros_like(batch["boxes"])}
    losses = parity.our_losses(tiny_model(), batch)
    assert all(loss.isfinite() for loss in losses.values())
    assert losses["mask0"] == losses["box0"] == 0 < losses["class0"]


def test_an_image_gets_the_same_answer_in_a_batch(parity, tiny_model):
    model, batch = tiny_model(), parity.recorded_batch()
    images, sizes = torch.from_numpy(batch["images"]), torch.from_numpy(batch["sizes"])
    together, (alone,) = model.detect(images, sizes, 0.01)[1], model.detect(images[1:], sizes[1:], 0.01)
    assert len(alone.labels) and torch.equal(together.labels, alone.labels)
    torch.testing.assert_close(together.boxes, alone.boxes, atol=1e-2, rtol=0)
    torch.testing.assert_close(together.masks, alone.masks, atol=1e-3, rtol=0)
