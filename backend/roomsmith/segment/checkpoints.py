"""All that a stopped training run needs to go on as if it had not been."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from torch import nn

from ..core.errors import InputError
from ..optimiser import Optimiser
from ..weight_files import read_weights, write_weights
from .history import History

_KIND = "segmenter checkpoint"


@dataclass(frozen=True, slots=True)
class Checkpoint:
    path: Path
    run: dict[str, Any]  # what decides the result; another run's checkpoint is refused
    models: nn.Module
    optimiser: Optimiser

    def save(self, history: History) -> None:
        tensors = {f"model/{name}": tensor for name, tensor in self.models.state_dict().items()}
        tensors |= self.optimiser.moments()
        write_weights(self.path, _KIND, {"run": self.run, "history": asdict(history)}, tensors)

    def restore(self) -> History:
        if not self.path.exists():
            return History()
        header, tensors = read_weights(self.path, _KIND)
        run = json.loads(json.dumps(self.run))
        try:
            if changed := [name for name, value in run.items() if header["run"].get(name) != value]:
                raise InputError(
                    f"{self.path}: is from a run that differs in {', '.join(changed)}. "
                    "Repeat that run's command to go on with it, or delete the file to start anew."
                )
            self.models.load_state_dict(
                {name: tensors.pop(f"model/{name}") for name in self.models.state_dict()}
            )
            self.optimiser.restore(tensors)
            return History(**header["history"])
        except (AttributeError, LookupError, TypeError, ValueError, RuntimeError) as error:
            raise InputError(f"{self.path}: is damaged. Delete it to start anew.") from error
