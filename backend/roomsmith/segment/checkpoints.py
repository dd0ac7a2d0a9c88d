"""All that a stopped training run needs to go on as if it had not been."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from torch import nn

from ..core.errors import InputError
from ..weight_files import read_weights, write_weights
from .history import History

_KIND = "segmenter checkpoint"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    path: Path
    run: dict[str, Any]  # what decides the result; another run's checkpoint is refused
    models: nn.Module
    optimizer: torch.optim.Optimizer

    def save(self, history: History) -> None:
        tensors = {f"model/{name}": tensor for name, tensor in self.models.state_dict().items()}
        for number, state in self.optimizer.state_dict()["state"].items():
            tensors |= {f"{number}/{name}": tensor for name, tensor in state.items()}
        write_weights(self.path, _KIND, {"run": self.run, "history": asdict(history)}, tensors)

    def restore(self) -> History:
        if not self.path.exists():
            return History()
        header, tensors = read_weights(self.path, _KIND)
        run = json.loads(json.dumps(self.run))
        if changed := [name for name, value in run.items() if header["run"].get(name) != value]:
            raise InputError(
                f"{self.path}: is from a run that differs in {', '.join(changed)}. "
                "Repeat that run's command to go on with it, or delete the file to start anew."
            )
        parts: dict[str, dict[str, torch.Tensor]] = {}
        for key, tensor in tensors.items():
            owner, name = key.split("/")
            parts.setdefault(owner, {})[name] = tensor
        self.models.load_state_dict(parts.pop("model"))
        parameters = [parameter for group in self.optimizer.param_groups for parameter in group["params"]]
        # Files hold plain strides, and the fused optimiser needs each moment laid out as its parameter is.
        state = {
            int(number): {
                name: torch.empty_like(parameters[int(number)]).copy_(tensor) if tensor.ndim else tensor
                for name, tensor in own.items()
            }
            for number, own in parts.items()
        }
        self.optimizer.load_state_dict({**self.optimizer.state_dict(), "state": state})
        return History(**header["history"])
