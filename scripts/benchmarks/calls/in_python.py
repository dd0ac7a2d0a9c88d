"""Each feature as a Python program has it, from files to files."""

import json
import sys
from functools import cache
from typing import Any

import roomsmith

from . import FRAME, RATE, REGION, VIEWS, Job


def keep_models(job: Job) -> None:
    """Loading a network is start-up. After this, the command finds it loaded, as does Python."""
    loaders = (("layout.furnish", "load_network", "default"), ("segment.annotate", "load_model", None))
    for home, name, shipped in loaders:
        if module := sys.modules.get(f"roomsmith.{home}"):
            setattr(module, name, cache(getattr(module, name)))
            getattr(module, name)(shipped)


def furnished(job: Job) -> Any:
    return roomsmith.Furnisher().furnish(enumerate(roomsmith.read_rooms(job.rooms)), job.seed)


def furnish(job: Job) -> None:
    roomsmith.write_rooms(furnished(job), job.out)


def check(job: Job) -> None:
    reports = [roomsmith.check(room).to_json() for room in roomsmith.read_rooms(job.rooms)]
    job.out.write_text(json.dumps(reports))


def fix(job: Job) -> None:
    """The command also reports on the result, which counts against it."""
    furnisher = roomsmith.Furnisher()
    roomsmith.write_rooms((furnisher.fix(r, job.seed) for r in roomsmith.read_rooms(job.rooms)), job.out)


def suggest(job: Job) -> None:
    rooms = enumerate(roomsmith.read_rooms(job.rooms))
    roomsmith.write_rooms(roomsmith.Furnisher().add_to_each(rooms, None, job.seed, REGION), job.out)


def plan(job: Job) -> None:
    from roomsmith.layout.plan import draw_sheet

    draw_sheet(list(furnished(job))).save(job.out)


def export(job: Job) -> None:
    from roomsmith.blender.export import export_room

    for number, room in enumerate(furnished(job)):
        export_room(room, job.out.with_stem(f"{job.out.stem}_{number:04}"))


def library(job: Job) -> None:
    from roomsmith.library.indexing import add

    add([job.source], job.out)


def dataset(job: Job) -> None:
    from roomsmith.dataset.run import Settings, make_dataset

    make_dataset(job.out, Settings(job.seed, VIEWS, FRAME, "draft", labels="exact"), count=job.count)


def annotate(job: Job) -> None:
    """With overlays, since the operator always draws one."""
    from roomsmith.segment.images import read_image
    from roomsmith.segment.overlay import draw_detections
    from roomsmith.segment.settings import THRESHOLD

    images, records = [read_image(path) for path in job.images], []
    for number, (image, found) in enumerate(zip(images, roomsmith.annotate(images), strict=True)):
        records += [detection.to_coco(number) for detection in found]
        draw_detections(image, found, THRESHOLD).save(job.out.with_name(f"{number}.jpg"), quality=90)
    job.out.write_text(json.dumps({"annotations": records}))


def train_layout(job: Job) -> None:
    import torch

    from roomsmith.device import choose_device
    from roomsmith.layout.networks.store import load_network
    from roomsmith.layout.training.data import TrainingSet, training_prefix
    from roomsmith.layout.training.loop import Schedule, train

    torch.manual_seed(job.seed)
    network = load_network("default")[0]
    rooms = TrainingSet.of([training_prefix(room) for room in roomsmith.read_rooms(job.rooms)])
    train(
        network, lambda: rooms, job.out, Schedule(job.count, None, 600, RATE, job.seed), choose_device("auto")
    )


def evaluate_layout(job: Job) -> None:
    from roomsmith.layout.evaluate import evaluate

    job.out.write_text(json.dumps(evaluate(roomsmith.Furnisher(), roomsmith.read_rooms(job.rooms), job.seed)))


def train_segmenter(job: Job) -> None:
    from roomsmith.segment.coco import open_coco
    from roomsmith.segment.settings import Schedule
    from roomsmith.segment.training import Trainer, joined, starting_model, train
    from roomsmith.segment.weights import load_model

    data, shipped = open_coco(job.coco), load_model()
    model = starting_model(shipped.settings, data, shipped, job.seed)
    with joined("auto") as process:
        train(Trainer(model, data, Schedule(job.count, None, 1, RATE, seed=job.seed), process), job.out, None)


def evaluate_segmenter(job: Job) -> None:
    from roomsmith.segment.annotate import Annotator
    from roomsmith.segment.coco import open_coco
    from roomsmith.segment.validation import evaluate

    job.out.write_text(json.dumps(evaluate(Annotator(), open_coco(job.coco))))
