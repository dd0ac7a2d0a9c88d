import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch
from PIL import Image
from pycocotools.coco import COCO

import roomsmith
from roomsmith.core.errors import InputError, RoomsmithError
from roomsmith.segment.annotate import Annotator


@pytest.fixture(scope="module")
def annotator(random_weights):
    return Annotator(random_weights, "cpu")


def test_files_folders_and_arrays_give_the_same(tmp_path, picture, random_weights, annotator):
    Image.fromarray(picture).save(tmp_path / "a.PNG")
    expected = annotator(picture)
    assert expected and [d.score for d in expected] == sorted((d.score for d in expected), reverse=True)
    sources = [tmp_path, str(tmp_path / "a.PNG"), Image.fromarray(picture), (tmp_path / "a.PNG").read_bytes()]
    assert roomsmith.annotate(sources, random_weights, "cpu", 0.05) == [expected] * 4
    assert roomsmith.annotate(picture, random_weights, "cpu", 0.05) == [expected]


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (900, 2), (700, 500)])
def test_masks_fit_an_image_of_any_shape(annotator, picture, shape):
    for found in annotator(Image.fromarray(picture).resize(shape[::-1])):
        x, y, width, height = found.box
        assert found.mask.shape == shape and found.mask.sum() == found.area > 0
        assert min(x, y) >= 0 and x + width <= shape[1] + 0.01 and y + height <= shape[0] + 0.01


def test_a_stream_keeps_its_order_past_a_bad_image(annotator, picture):
    first, error, last = annotator.stream([picture, b"junk", picture[:40]])
    assert isinstance(error, InputError)
    assert (first, last) == (annotator(picture), annotator(picture[:40]))


def test_a_batch_shrinks_until_it_fits_in_memory(random_weights, picture, monkeypatch):
    annotator, tried, most = Annotator(random_weights, "cpu", precision="fp32"), [], 2
    images = [np.roll(picture, shift, axis=1) for shift in range(0, 60, 10)]
    expected, detect = [annotator(image)[0].score for image in images], annotator.model.detect

    def within_memory(pixels, *rest):
        tried.append(len(pixels))
        if len(pixels) > most:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return detect(pixels, *rest)

    monkeypatch.setattr(annotator.model, "detect", within_memory)
    annotator.batch_pixels = 4 * 160 * 128
    assert [found[0].score for found in annotator.stream(images)] == pytest.approx(expected, abs=1e-4)
    assert tried == [4, 2, 2, 2]
    most = 0
    with pytest.raises(RoomsmithError, match="too little free memory"):
        annotator(picture)


def test_threads_get_the_answers_that_they_would_get_alone(annotator, picture):
    images = [np.roll(picture, shift, axis=1) for shift in range(0, 40, 10)]
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(annotator, images)) == [annotator(image) for image in images]


def test_the_command_writes_coco_and_names_what_it_cannot_read(tmp_path, picture, random_weights, run_cli):
    photos, out = tmp_path / "방 사진", tmp_path / "out.json"
    (photos / "more").mkdir(parents=True)
    for name in ("a.jpg", "a.png", "more/b.webp"):
        Image.fromarray(picture).save(photos / name)
    (photos / "broken.jpg").write_text("no picture")
    (photos / "._a.jpg").write_text("a Mac's notes")
    options = ("--weights", random_weights, "--threshold", 0.1, "--overlay", tmp_path / "seen")
    result = run_cli("annotate", photos, "-o", out, *options)
    assert result.returncode == 2 and result.stderr.count("Error") == 1 and "broken.jpg" in result.stderr
    coco = COCO(out)
    assert [image["file_name"] for image in coco.imgs.values()] == ["a.jpg", "a.png", "more/b.webp"]
    assert len(list((tmp_path / "seen").rglob("*.jpg"))) == 3
    assert min(coco.anns) == 1
    for found in coco.anns.values():
        assert found["score"] >= 0.1 and coco.annToMask(found).sum() == found["area"]


def test_a_lone_bad_image_is_refused_before_torch_loads(tmp_path, run_cli):
    (tmp_path / "a.png").write_text("no picture")
    listing_imports = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    result = run_cli("annotate", tmp_path / "a.png", "--out", tmp_path / "out.json", env=listing_imports)
    assert result.returncode == 2 and "a.png: is not an image" in result.stderr
    assert "PIL" in result.stderr and "torch" not in result.stderr.replace(str(tmp_path), "")


def test_bad_input_writes_nothing(tmp_path, run_cli):
    result = run_cli("annotate", tmp_path / "nowhere", "-o", tmp_path / "out.json")
    assert result.returncode == 2 and "nowhere" in result.stderr and "Traceback" not in result.stderr
    assert not list(tmp_path.iterdir())
