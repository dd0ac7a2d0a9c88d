"""A GPU has its own ways to pool, suppress, pad and batch. They must agree with the CPU's."""

from contextlib import contextmanager

import numpy as np
import pytest
import torch
from hotcoco import mask as run_lengths

from roomsmith.device import available_devices, without_tf32
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.coco import open_coco
from roomsmith.segment.images import find_images
from roomsmith.segment.settings import Schedule
from roomsmith.segment.training import Process, Trainer, starting_model, train
from roomsmith.segment.validation import evaluate
from roomsmith.segment.weights import load_model

GPU = available_devices()[0]
pytestmark = pytest.mark.skipif(GPU == "cpu", reason="needs a GPU")
on_cuda = pytest.mark.skipif(not GPU.startswith("cuda"), reason="needs a CUDA device")


@pytest.fixture
def shapes(tmp_path, write_shapes):
    return open_coco(write_shapes(tmp_path / "shapes", semantic=True), "all")


def trainer_for(data, earlier, **schedule):
    model = starting_model(earlier.settings, data, earlier, seed=0)
    return Trainer(model, data, Schedule(**schedule), Process(torch.device(GPU)))


@contextmanager
def half_the_memory_of(job):
    torch.cuda.reset_peak_memory_stats()
    job()
    torch.cuda.empty_cache()
    limit = (torch.cuda.memory_reserved() + torch.cuda.max_memory_allocated()) / 2
    torch.cuda.set_per_process_memory_fraction(limit / torch.cuda.get_device_properties(0).total_memory)
    try:
        yield
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@pytest.mark.parametrize("backbone", ["resnet18", "dinov2_small"])
def test_losses_and_gradients_equal_the_cpus(parity, tiny_model, backbone):
    values, gradients = [], []
    for device in ("cpu", GPU):
        model = tiny_model(backbone=backbone).to(device)
        with without_tf32():
            losses = parity.our_losses(model, parity.recorded_batch())
            sum(losses.values()).backward()
        values.append({name: loss.item() for name, loss in losses.items()})
        gradients.append(torch.cat([p.grad.flatten().cpu() for p in model.parameters() if p.requires_grad]))
    assert values[1] == pytest.approx(values[0], rel=5e-3, abs=1e-4)
    assert (gradients[1] - gradients[0]).norm() < 0.02 * gradients[0].norm()


def test_detections_equal_the_cpus(random_weights, picture):
    images = [picture, picture[::-1], picture[:, :40]]
    on_cpu, on_gpu = (
        list(Annotator(random_weights, d, precision="fp32").stream(images)) for d in ("cpu", GPU)
    )
    for first, second in zip(on_cpu, on_gpu, strict=True):
        assert first and [found.category for found in first] == [found.category for found in second]
        for one, other in zip(first, second, strict=True):
            assert other.score == pytest.approx(one.score, abs=1e-4)
            assert other.box == pytest.approx(one.box, abs=0.01)
            assert (one.mask ^ other.mask).sum() <= 2


def test_the_shipped_weights_find_by_default_what_the_cpu_finds_in_fp32(data_dir):
    photos = find_images(data_dir / "photos" / "images")[:12]
    exact, fast = Annotator(device="cpu", threshold=0.6, precision="fp32"), Annotator(device=GPU)
    matched = [
        any(
            other.category == one.category
            and abs(other.score - one.score) < 0.1
            and run_lengths.iou([one.rle], [other.rle], [False])[0, 0] > 0.8
            for other in others
        )
        for ones, others in zip(exact.stream(photos), fast.stream(photos), strict=True)
        for one in ones
    ]
    assert len(matched) >= 10 and np.mean(matched) >= 0.9


@on_cuda
def test_annotation_goes_on_in_smaller_batches_when_memory_runs_out(picture):
    annotator, images = Annotator(device=GPU, threshold=0), [picture] * 20
    annotator(picture)
    pixels = annotator.batch_pixels
    with half_the_memory_of(lambda: list(annotator.stream(images))):
        answers = list(annotator.stream(images))
    assert len(answers) == 20 and all(answers) and annotator.batch_pixels < pixels


@on_cuda
def test_training_goes_on_in_parts_when_memory_runs_out(shapes):
    trainer = trainer_for(shapes, load_model(), batch=32)
    batch = next(trainer.batches(0, workers=0))
    with half_the_memory_of(lambda: trainer.step(batch, 0, 0.0)):
        assert trainer.step(batch, 1, 0.1)
    assert trainer.at_once < 32


@on_cuda
def test_losses_and_gradients_never_wait_for_the_gpu(shapes, tiny_model):
    trainer = trainer_for(shapes, tiny_model(), batch=2)
    batches = trainer.batches(0, workers=0)
    trainer.step(next(batches), 0, 0.0)
    batch = next(batches)
    torch.cuda.set_sync_debug_mode("error")
    try:
        (loss,) = trainer.part_losses(batch, {})
        loss.backward()
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.isfinite()


def test_weights_that_were_trained_on_a_gpu_work_on_the_cpu(tmp_path, shapes):
    out = tmp_path / "out.safetensors"
    history = train(trainer_for(shapes, load_model(), steps=120, batch=4, rate=1e-3), out, shapes, workers=2)
    assert history.scores["mask AP"][-1][1] > 50
    assert evaluate(Annotator(out, "cpu"), shapes)["mask"]["AP"] > 50
