import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from PIL import Image

from roomsmith.core.errors import InputError, RoomsmithError
from roomsmith.segment import training
from roomsmith.segment.annotate import Annotator
from roomsmith.segment.batches import Batches
from roomsmith.segment.coco import open_coco
from roomsmith.segment.htc import HTC, IGNORED
from roomsmith.segment.settings import PRESETS, Schedule
from roomsmith.segment.training import Process, Trainer, starting_model, train
from roomsmith.segment.validation import evaluate
from roomsmith.segment.weights import load_model

CPU = Process(torch.device("cpu"))


@pytest.fixture(scope="module")
def shapes(tmp_path_factory, write_shapes):
    return open_coco(write_shapes(tmp_path_factory.mktemp("shapes"), semantic=True), "all")


def trainer_for(data, **schedule):
    torch.manual_seed(0)
    untrained = HTC(PRESETS["tiny"])
    model = starting_model(untrained.settings, data, untrained, seed=0)
    return Trainer(model, data, Schedule(batch=2, precision="fp32", **schedule), CPU)


@pytest.mark.parametrize("step", range(6))
def test_labels_follow_the_pixels_through_augmentation(shapes, step):
    settings = replace(PRESETS["tiny"], classes=shapes.classes)
    images, _, truth = Batches(shapes, settings, size=4, seed=0)[step].on(CPU.device)
    masks = iter(truth.masks.bool())
    for image, labels, boxes, semantic in zip(images, truth.labels, truth.boxes, truth.semantic, strict=True):
        for label, box in zip(labels[labels >= 0], boxes, strict=False):
            mask = next(masks)  # red, green and blue are classes 0, 1 and 2
            rows, columns = mask.nonzero(as_tuple=True)
            assert box.tolist() == [columns.min(), rows.min(), columns.max() + 1, rows.max() + 1]
            assert (image[label][mask] < 100).sum() <= 4
        for label, (category_id, _) in enumerate(shapes.classes):
            assert (image[label, 4::8, 4::8][semantic == category_id] < 50).sum() <= 1
        assert set(semantic.unique().tolist()) <= {0, 3, 17, 90, IGNORED}
    assert (images.amax(dim=1) > 200).sum() <= truth.masks.sum() + 50  # nothing coloured is unlabelled


def test_instances_alone_train_and_predictions_carry_their_ids(
    tmp_path, write_shapes, random_weights, run_cli
):
    data, out = write_shapes(tmp_path / "data"), shutil.copy(random_weights, tmp_path / "mine.safetensors")
    result = run_cli("train", "segmenter", data, "-o", out, "--weights", out, "--steps", 2, "--val", data)
    assert result.returncode == 0, result.stderr
    assert "no semantic loss" in result.stderr and "mask AP" in result.stdout
    assert Image.open(tmp_path / "mine-curves.png").width > 900
    found = Annotator(out, "cpu", threshold=0)(data / "images" / "1.png")
    assert found and {(d.category_id, d.category) for d in found} <= {(3, "red"), (17, "green"), (90, "blue")}


def test_a_stopped_run_resumes_to_the_same_weights(tmp_path, shapes, monkeypatch):
    whole, broken = tmp_path / "whole.safetensors", tmp_path / "broken.safetensors"
    train(trainer_for(shapes, steps=4), whole, None)

    def step_until_stopped(batch, number, progress):
        if number == 2:
            raise KeyboardInterrupt
        return Trainer.step(first, batch, number, progress)

    first = trainer_for(shapes, steps=4)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(first, "step", step_until_stopped)
        train(first, broken, None)
    assert not broken.exists()
    with pytest.raises(InputError, match="differs in steps"):
        train(trainer_for(shapes, steps=5), broken, None)
    other = trainer_for(shapes, steps=4)
    other.model.box_heads[0].fc1.bias.data += 1
    with pytest.raises(InputError, match="differs in starting weights"):
        train(other, broken, None)
    train(trainer_for(shapes, steps=4), broken, None)
    assert broken.read_bytes() == whole.read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))


def test_the_parts_of_a_batch_keep_their_masks(shapes):
    batch = Batches(shapes, replace(PRESETS["tiny"], classes=shapes.classes), size=5, seed=0)[0]
    parts = list(batch.split(2))
    assert [len(part.pixels) for part in parts] == [2, 2, 1]
    assert torch.equal(torch.cat([part.mask_bits[:-1] for part in parts]), batch.mask_bits[:-1])
    assert all(len(part.mask_bits) == (part.labels >= 0).sum() + 1 for part in parts)


def test_a_batch_that_memory_cannot_hold_is_trained_in_parts(shapes):
    trainer, tried, most = trainer_for(shapes), [], 1

    def within_memory(images, *rest):
        tried.append(len(images))
        if len(images) > most:
            raise RuntimeError("MPS backend out of memory")
        return trainer.model(images, *rest)

    batch, trainer.parallel = next(trainer.batches(0, workers=0)), within_memory
    in_parts, whole = trainer.step(batch, 0, 0.0), trainer_for(shapes).step(batch, 0, 0.0)
    assert tried == [2, 1, 1]
    assert in_parts["class0"].item() == pytest.approx(whole["class0"].item(), rel=0.05)
    most = 0
    with pytest.raises(RoomsmithError, match="too little free memory"):
        trainer.step(batch, 1, 0.1)


def test_known_classes_keep_what_was_learnt(shapes, tiny_model):
    earlier = tiny_model()
    earlier.settings = replace(earlier.settings, classes=((5, "Blue"), *earlier.settings.classes[1:]))
    new, old = starting_model(earlier.settings, shapes, earlier, 0).box_heads[2], earlier.box_heads[2]
    assert torch.equal(new.logits.weight[[2, 3]], old.logits.weight[[0, 80]])
    assert torch.equal(new.fc1.weight, old.fc1.weight)


def test_an_image_of_another_size_than_its_record_is_named(tmp_path, write_shapes):
    for path in (write_shapes(tmp_path) / "images").iterdir():
        Image.fromarray(np.zeros((120, 90, 3), np.uint8)).save(path)
    with pytest.raises(InputError, match="90x120 when upright"):
        train(trainer_for(open_coco(tmp_path, "all"), steps=1), tmp_path / "out.safetensors", None)
    assert not list(tmp_path.glob("*.safetensors"))


@pytest.mark.slow
def test_training_learns_to_find_the_shapes(tmp_path, shapes):
    train(trainer_for(shapes, steps=400, rate=2e-3), tmp_path / "out.safetensors", None)
    assert evaluate(Annotator(tmp_path / "out.safetensors", "cpu"), shapes)["mask"]["AP50"] > 50


@pytest.mark.slow
def test_two_processes_train_together(tmp_path, shapes, random_weights):
    out = tmp_path / "out.safetensors"
    launcher = ["torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2"]
    job = ["train", "segmenter", shapes.path, "-o", out, "--weights", random_weights, "--device", "cpu"]
    command = [sys.executable, "-m", *launcher, "-m", "roomsmith", *job, "--steps", "3", "--minutes", "9"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    assert result.stdout.count("Wrote") == 1
    assert load_model(out).settings.classes == shapes.classes
