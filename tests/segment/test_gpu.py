"""The GPU has its own ways to pool, suppress and pad. They must agree with the CPU's."""

import pytest
import torch

from roomsmith.segment.annotate import Annotator
from roomsmith.segment.coco import open_coco
from roomsmith.segment.settings import Schedule
from roomsmith.segment.training import Process, Trainer, starting_model

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")


@pytest.fixture(autouse=True)
def full_precision():
    with torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
        yield


@pytest.mark.parametrize("backbone", ["resnet18", "dinov2_small"])
def test_losses_equal_the_cpus(parity, tiny_model, backbone):
    model, batch = tiny_model(backbone=backbone), parity.recorded_batch()
    on_cpu = {name: loss.item() for name, loss in parity.our_losses(model, batch).items()}
    on_gpu = {name: loss.item() for name, loss in parity.our_losses(model.cuda(), batch).items()}
    assert on_gpu == pytest.approx(on_cpu, rel=5e-3, abs=1e-4)


def test_detections_equal_the_cpus(random_weights, picture):
    images = [picture, picture[::-1], picture[:, :40]]
    on_cpu, on_gpu = (
        list(Annotator(random_weights, d, precision="fp32").stream(images)) for d in ("cpu", "cuda")
    )
    for first, second in zip(on_cpu, on_gpu, strict=True):
        assert first and [found.category for found in first] == [found.category for found in second]
        for one, other in zip(first, second, strict=True):
            assert other.score == pytest.approx(one.score, abs=1e-4)
            assert other.box == pytest.approx(one.box, abs=0.01)
            assert (one.mask ^ other.mask).sum() <= 2


def test_a_training_step_never_waits_for_the_gpu(tmp_path, write_shapes, tiny_model):
    data, earlier = open_coco(write_shapes(tmp_path, semantic=True), "all"), tiny_model()
    model = starting_model(earlier.settings, data, earlier, seed=0)
    trainer = Trainer(model, data, Schedule(batch=2), Process(torch.device("cuda:0")))
    batches = trainer.batches(0, workers=0)
    trainer.step(next(batches), 0, 0.0)
    batch = next(batches)
    torch.cuda.set_sync_debug_mode("error")
    try:
        losses = trainer.step(batch, 1, 0.1)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert all(loss.isfinite() for loss in losses.values())
