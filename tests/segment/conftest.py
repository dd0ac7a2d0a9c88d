import importlib.util
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw

from roomsmith.segment.detections import encode_mask
from roomsmith.segment.settings import PRESETS
from roomsmith.segment.weights import lively_model, write_random_weights


@pytest.fixture(scope="session")
def parity():
    path = Path(__file__).parents[2] / "scripts" / "mmdet_parity.py"
    spec = importlib.util.spec_from_file_location("mmdet_parity", path)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="session")
def random_weights(tmp_path_factory):
    path = tmp_path_factory.mktemp("weights") / "tiny.safetensors"
    write_random_weights(path)
    return path


@pytest.fixture(scope="session")
def tiny_model():
    def build(**changes):
        classes = tuple((number, str(number)) for number in range(80))
        return lively_model(replace(PRESETS["tiny"], classes=classes, **changes))

    return build


@pytest.fixture(scope="session")
def picture():
    """(60, 90, 3), smooth enough to survive JPEG."""
    coarse = np.random.default_rng(0).integers(0, 256, (4, 6, 3), dtype=np.uint8)
    return np.array(Image.fromarray(coarse).resize((90, 60), Image.Resampling.BICUBIC))


@pytest.fixture(scope="session")
def write_shapes():
    """Four images, one of them empty, with polygons, both kinds of RLE, a crowd, and ids with gaps."""

    def write(folder, semantic=False):
        (folder / "images").mkdir(parents=True)
        colours = {3: (255, 0, 0), 17: (0, 255, 0), 90: (0, 0, 255)}
        images, annotations = [], []
        for number in range(4):
            image, classes = Image.new("RGB", (120, 90)), Image.new("L", (120, 90))
            for slot, category in enumerate(colours if number else ()):
                x, y = 5 + 38 * ((slot + number) % 3), 8 + 14 * ((2 * slot + number) % 3)
                mask = np.zeros((90, 120), bool)
                mask[y : y + 40, x : x + 30] = True
                ImageDraw.Draw(image).rectangle((x, y, x + 29, y + 39), colours[category])
                ImageDraw.Draw(classes).rectangle((x, y, x + 29, y + 39), category)
                edges = np.flatnonzero(np.diff(mask.ravel(order="F"))) + 1
                forms = (
                    [[x, y, x + 30, y, x + 30, y + 40, x, y + 40]],
                    encode_mask(mask),
                    {"size": [90, 120], "counts": np.diff([0, *edges, mask.size]).tolist()},
                )
                annotations.append({"image_id": number, "category_id": category, "segmentation": forms[slot]})
            image.save(folder / "images" / f"{number}.png")
            if semantic:
                (folder / "semantic").mkdir(exist_ok=True)
                classes.save(folder / "semantic" / f"{number}.png")
            images.append({"id": number, "file_name": f"{number}.png", "width": 120, "height": 90})
        crowd = [[0, 85, 20, 85, 20, 90, 0, 90]]
        annotations.append({"image_id": 1, "category_id": 3, "segmentation": crowd, "iscrowd": 1})
        categories = [{"id": 90, "name": "blue"}, {"id": 3, "name": "red"}, {"id": 17, "name": "green"}]
        content = {"images": images, "annotations": annotations, "categories": categories}
        (folder / "instances.json").write_text(json.dumps(content))
        return folder

    return write
