"""The training loop: a cosine schedule, and a moving average of the weights as the result."""

import copy
import hashlib
import itertools
import math
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, distributed, nn
from tqdm import tqdm

from ..core.errors import InputError, RoomsmithError
from ..core.files import whole_file
from ..device import autocast, choose_device, is_out_of_memory
from ..optimiser import Optimiser
from .annotate import Annotator
from .batches import Batch, Batches
from .checkpoints import Checkpoint
from .coco import CocoSet
from .history import History
from .htc import HTC, IGNORED
from .photometry import distort
from .pretrained import download_backbone, inherit, load_backbone
from .settings import Schedule, Settings
from .validation import evaluate, shared_classes
from .weights import save_model

_WARM_UP = 0.04  # share of the run
_OUTPUTS = ("logits.weight", "deltas.weight")
_REPORT_STEPS = 50
_CHECKPOINT_SECONDS = 300
_VALIDATIONS, _VALIDATION_IMAGES = 4, 200


@dataclass(frozen=True, slots=True)
class Process:
    """This process's place among those that torchrun started."""

    device: torch.device
    rank: int = 0
    count: int = 1


@contextmanager
def joined(device_name: str) -> Iterator[Process]:
    device = choose_device(device_name)
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield Process(device)
        return
    if device.type == "cuda":
        device = choose_device(f"cuda:{os.environ['LOCAL_RANK']}")
        torch.cuda.set_device(device)
    distributed.init_process_group("nccl" if device.type == "cuda" else "gloo")
    try:
        yield Process(device, distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()


def starting_model(settings: Settings, data: CocoSet, start: HTC | Path | None, seed: int) -> HTC:
    """For the data's classes. `start` is an earlier model, a backbone's file, or None to download that."""
    if not any(not found["iscrowd"] for found in data.content["annotations"]):
        raise InputError(f"{data.path}: has no annotated object to learn from. Name other data.")
    has_maps = settings.semantic and data.semantic is not None
    torch.manual_seed(seed % 2**64)
    model = HTC(replace(settings, classes=data.classes, semantic_classes=IGNORED if has_maps else 0))
    if isinstance(start, HTC):
        inherit(model, start)
    else:
        load_backbone(model, start or download_backbone(settings.backbone))
    return model


class Trainer:
    def __init__(self, model: HTC, data: CocoSet, schedule: Schedule, process: Process) -> None:
        if schedule.batch % process.count:
            raise InputError(
                f"{process.count} processes cannot share a batch of {schedule.batch}. Change --batch."
            )
        self.data, self.schedule, self.process = data, schedule, process
        device = process.device
        self.model = model.to(device).train()
        self.average = copy.deepcopy(model).eval()
        self.averaged = [parameter for parameter in self.average.parameters() if parameter.requires_grad]
        self.parallel = model if process.count == 1 else nn.parallel.DistributedDataParallel(model)
        self.at_once = schedule.batch // process.count  # images; fewer once memory has run out

        shares = model.backbone.pretrained_rates()
        hidden = [
            weight
            for name, weight in model.named_parameters()
            if weight.ndim > 1 and weight not in shares and not name.endswith(_OUTPUTS)
        ]
        self.optimiser = Optimiser(model, hidden, shares)

    def step(self, batch: Batch, number: int, progress: float) -> dict[str, Tensor]:
        """The losses, or none if the step was skipped. `progress` runs from 0 to 1 over the run."""
        seeds = np.random.SeedSequence([self.schedule.seed, self.process.rank, number])
        torch.manual_seed(int(seeds.generate_state(1)[0]))
        rate = min(1, 0.01 + progress / _WARM_UP) * (0.51 + 0.49 * math.cos(math.pi * progress))
        losses = self._descend(batch, self.schedule.rate * rate)
        if losses:
            decay = min(0.999, number / (number + 16))  # over about the last sixteenth of the steps so far
            torch.optim.swa_utils.get_ema_multi_avg_fn(decay)(self.averaged, self.optimiser.parameters, None)
        return losses

    def _descend(self, batch: Batch, rate: float) -> dict[str, Tensor]:
        """A batch that the GPU cannot hold is computed in parts, whose gradients add up."""
        while True:
            losses: dict[str, Tensor] = {}
            try:
                return losses if self.optimiser.step(self.part_losses(batch, losses), rate) else {}
            except RuntimeError as error:
                if not is_out_of_memory(error):
                    raise
                # One process cannot repeat a step that the others are waiting in.
                if self.at_once == 1 or self.process.count > 1:
                    raise RoomsmithError(
                        f"{self.process.device} has too little free memory for {self.at_once} of these "
                        "images at once. Free some, lower --batch, or choose a smaller --preset."
                    ) from error
                self.at_once = math.ceil(self.at_once / 2)

    def part_losses(self, batch: Batch, sums: dict[str, Tensor]) -> Iterator[Tensor]:
        """Each part's share of the batch's loss. Its terms are added to `sums`."""
        for part in batch.split(self.at_once):
            images, sizes, truth = part.on(self.process.device)
            images = distort(images)
            with autocast(self.process.device, self.schedule.precision):
                losses = self.parallel(images, sizes, truth)
            terms = torch.stack(list(losses.values())) * (len(images) / len(batch.pixels))
            for name, term in zip(losses, terms.detach(), strict=True):
                sums[name] = sums.get(name, 0) + term
            yield terms.sum()

    def batches(self, first: int, workers: int | None) -> Iterator[Batch]:
        device, count = self.process.device, self.process.count
        if workers is None:
            workers = 0 if device.type == "cpu" else min(15, ((os.cpu_count() or 1) - 1) // count)
        size = self.schedule.batch // count
        loader = torch.utils.data.DataLoader(
            Batches(self.data, self.model.settings, size, self.schedule.seed, self.process.rank),
            batch_size=None,
            sampler=itertools.count(first),
            num_workers=workers,
            pin_memory=device.type == "cuda",
        )
        for batch in loader:
            if isinstance(batch, InputError):
                raise batch
            yield batch

    def steps(self, history: History, workers: int | None = None) -> Iterator[float]:
        """Trains from where `history` stands to the end, and yields the progress after each step."""
        started, recent = 0.0, []
        progress = self.progress(history)
        for batch in self.batches(history.step, workers):
            if losses := self.step(batch, history.step, progress):
                recent.append(losses)
            # The clock starts after one step: a GPU's slow first one would use up the warm-up.
            started = started or time.monotonic() - history.seconds
            history.step, history.seconds = history.step + 1, time.monotonic() - started
            progress = self.progress(history)
            if recent and (history.step % _REPORT_STEPS == 0 or not history.losses or progress >= 1):
                means = {name: float(sum(step[name] for step in recent)) / len(recent) for name in recent[0]}
                history.add_losses(means)
                recent = []
            yield progress
            if progress >= 1:
                return

    def progress(self, history: History) -> float:
        progress = self.schedule.progress(history.step, history.seconds, len(self.data.content["images"]))
        if self.schedule.minutes and self.process.count > 1:  # the processes' clocks differ
            shared = torch.tensor(progress, device=self.process.device)
            distributed.broadcast(shared, 0)
            return float(shared)
        return progress

    def checkpoint(self, path: Path) -> Checkpoint:
        """Made before the first step."""
        start = hashlib.sha256()
        for weight in self.model.parameters():
            start.update(weight.detach().cpu().contiguous().numpy().data)
        run = {
            "starting weights": start.hexdigest()[:16],
            "data": hashlib.sha256(self.data.path.read_bytes()).hexdigest()[:16],
            "processes": self.process.count,
            **asdict(self.schedule),
            **asdict(self.model.settings),
        }
        return Checkpoint(path, run, nn.ModuleList([self.model, self.average]), self.optimiser)


def train(
    trainer: Trainer, out: Path, validation: CocoSet | None, workers: int | None = None, int8: bool = False
) -> History:
    """Writes the weights to `out` and the curves beside them. A stopped run goes on from its checkpoint."""
    checkpoint = trainer.checkpoint(out.with_name(f"{out.name}.checkpoint"))
    history = checkpoint.restore()
    done = trainer.progress(history)
    if trainer.process.rank:
        deque(trainer.steps(history, workers), maxlen=0)
        return history

    if validation:
        shared_classes(
            (name for _, name in trainer.model.settings.classes), validation
        )  # refuses now, not later
    layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
    with (
        whole_file(out) as draft,
        tqdm(total=1.0, initial=done, bar_format=layout, mininterval=2, miniters=0) as bar,
    ):
        if history.step:
            bar.write(f"Going on from step {history.step}.", file=sys.stderr)
        if trainer.model.settings.semantic and trainer.data.semantic is None:
            bar.write("The data has no semantic maps, so there is no semantic loss.", file=sys.stderr)
        saved = history.seconds
        for progress in trainer.steps(history, workers):
            if validation and int(progress * _VALIDATIONS) > history.validations:
                annotator = Annotator(trainer.average, str(trainer.process.device))
                history.add_scores(evaluate(annotator, validation, _VALIDATION_IMAGES))
                history.validations = int(progress * _VALIDATIONS)
            if progress < 1 and history.seconds - saved >= _CHECKPOINT_SECONDS:
                checkpoint.save(history)
                history.draw(curves_path(out))
                saved = history.seconds
            bar.set_postfix_str(history.summary(), refresh=False)
            bar.update(progress - bar.n)
        if not history.losses:
            raise InputError("no step of this run had a finite loss. Start from other weights.")
        images = len(trainer.data.content["images"])
        save_model(
            draft,
            trainer.average,
            int8,
            {**asdict(trainer.schedule), "steps": history.step, "images": images},
        )
    checkpoint.path.unlink(missing_ok=True)
    history.draw(curves_path(out))
    return history


def curves_path(weights: Path) -> Path:
    return weights.with_name(f"{weights.stem}-curves.png")
