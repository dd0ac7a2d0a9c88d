"""The training loop of both layout networks."""

import math
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from ...core.errors import InputError
from ...core.files import whole_file
from ...device import fast_products
from ...optimiser import Optimiser
from ...weight_files import read_weights, write_weights
from ..networks.scenes import Scenes
from ..networks.shrinking import ShrinkingBatch
from ..networks.store import Network, save_network
from .data import TrainingSet

_CHECKPOINT_SECONDS = 120


@dataclass(frozen=True)
class Schedule:
    steps: int = 2000
    minutes: float | None = None  # if given, training takes this long instead
    batch_tokens: int = 1500  # a room has about 35
    rate: float = 2e-3
    seed: int = 0
    start: str = ""  # these two name the first weights and the rooms, so that no other run is resumed
    dataset: str = ""

    def share_done(self, step: int, seconds: float) -> float:
        return seconds / 60 / self.minutes if self.minutes else step / self.steps


def train(
    network: Network, data: Callable[[], TrainingSet], out: Path, schedule: Schedule, device: torch.device
) -> dict[str, Any]:
    """Trains and writes the weights; returns the notes stored with them. `data` is called before each pass,
    so a set may grow meanwhile. An interrupted run goes on from `<out>.checkpoint`."""
    checkpoint = Path(f"{out}.checkpoint")
    with whole_file(out) as draft, fast_products(device):
        notes = _fit(network, data, checkpoint, schedule, device)
        save_network(network.eval(), draft, notes)
    checkpoint.unlink(missing_ok=True)
    return notes


def _fit(
    network: Network, data: Callable[[], TrainingSet], store: Path, schedule: Schedule, device: torch.device
) -> dict[str, Any]:
    network.to(device).train()
    linear = [layer.weight for layer in network.modules() if isinstance(layer, torch.nn.Linear)]
    optimiser = Optimiser(network, linear, {})
    checkpoint = _Checkpoint(store, network, optimiser, schedule)
    step, spent = checkpoint.restore()
    torch.manual_seed(schedule.seed + step)
    rng = np.random.default_rng([schedule.seed, step])
    rooms, recent = data(), torch.zeros((), device=device)
    started, saved = time.monotonic() - spent, spent
    batch, healthy = ShrinkingBatch(schedule.batch_tokens, "tokens"), True

    def learn(scenes: Scenes, done: float) -> bool:
        """The loss's graph ends with this call, so a step that runs out of memory frees all of it."""
        rate = min(1.0, done / 0.03 + 0.01) * (1 - math.sqrt(max(0.0, done - 0.3) / 0.7))
        loss = network.loss(scenes)
        if stepped := optimiser.step(loss, schedule.rate * rate):
            recent.lerp_(loss.detach(), max(0.02, 1 / (step + 1)))
        return stepped

    with tqdm(total=100, desc="Training", bar_format="{l_bar}{bar}| {elapsed}<{remaining}{postfix}") as bar:
        while (done := schedule.share_done(step, spent)) < 1:
            with batch.attempt():
                for scenes in rooms.batches(batch.size, rng, device):
                    healthy = learn(scenes, done)
                    step, spent = step + 1, time.monotonic() - started
                    if int(100 * done) > bar.n:
                        bar.set_postfix(
                            loss=f"{recent.item():.2f}", step=step, rooms=len(rooms), refresh=False
                        )
                        bar.update(int(100 * done) - bar.n)
                    if spent - saved > _CHECKPOINT_SECONDS:
                        checkpoint.store(step, saved := spent)
                    if (done := schedule.share_done(step, spent)) >= 1:
                        break
                else:
                    rooms = data()
        bar.update(100 - bar.n)
    if not healthy:
        checkpoint.path.unlink(missing_ok=True)
        raise InputError("training diverged. Lower --rate and run again.")
    return asdict(schedule) | {
        "steps": step,
        "seconds": round(spent),
        "rooms": len(rooms),
        "loss": recent.item(),
    }


@dataclass(frozen=True)
class _Checkpoint:
    path: Path
    network: Network
    optimiser: Optimiser
    schedule: Schedule

    @property
    def settings(self) -> dict[str, Any]:
        return asdict(self.schedule) | asdict(self.network.settings)

    def store(self, step: int, seconds: float) -> None:
        header = {"run": self.settings, "step": step, "seconds": seconds}
        write_weights(
            self.path, "layout checkpoint", header, self.network.state_dict() | self.optimiser.moments()
        )

    def restore(self) -> tuple[int, float]:
        if not self.path.exists():
            return 0, 0.0
        header, tensors = read_weights(self.path, "layout checkpoint")
        if changed := [key for key, value in self.settings.items() if header["run"].get(key) != value]:
            raise InputError(f"{self.path}: was made with another {changed[0]}. Use the same, or delete it.")
        self.network.load_state_dict({name: tensors.pop(name) for name in self.network.state_dict()})
        self.optimiser.restore(tensors)
        return header["step"], header["seconds"]
