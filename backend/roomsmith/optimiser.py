"""The optimiser of all three networks: Muon (Jordan et al., 2024) for hidden layers, AdamW for the rest."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor, nn

from .core.errors import InputError
from .device import has_bf16

_MOST_SKIPPED = 20  # steps in a row


class Optimiser:
    def __init__(
        self, network: nn.Module, hidden: Collection[Tensor], shares: Mapping[nn.Parameter, float]
    ) -> None:
        """`hidden` are weights of linear or channels-last layers; `shares` slow other parameters down."""
        self.parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        self._skipped = 0
        # Muon takes only matrices, so it gets a view of each kernel.
        self._matrices = {weight: _matrix(weight.detach()) for weight in hidden}
        groups = defaultdict(list)
        for parameter in self.parameters:
            if parameter not in self._matrices:
                groups[shares.get(parameter, 1.0)].append(parameter)
        self._parts = (
            torch.optim.Muon(self._matrices.values(), weight_decay=0.05, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(
                [{"params": own, "share": share} for share, own in groups.items()],
                betas=(0.9, 0.98),
                weight_decay=0.0,
                fused=self.parameters[0].device.type in ("cpu", "cuda"),
            ),
        )

    def step(self, loss: Tensor | Iterable[Tensor], rate: float) -> bool:
        """One clipped step down a loss, or down the sum of several that are computed one at a time.

        Gives False, and changes nothing, where the loss or its gradient is not finite.
        """
        for parameter in self.parameters:
            parameter.grad = None
        for share in [loss] if isinstance(loss, Tensor) else loss:
            # A loss that is not finite spoils its gradient, through which other processes learn of it.
            share.backward(1 + 0 * share.detach())
        if not nn.utils.clip_grad_norm_(self.parameters, 1.0).isfinite():  # the one wait for a GPU
            self._skipped += 1
            if self._skipped >= _MOST_SKIPPED:
                raise InputError(f"training diverged: {self._skipped} steps in a row failed. Lower --rate.")
            return False
        self._skipped = 0
        for weight, matrix in self._matrices.items():
            matrix.grad = None if weight.grad is None else _matrix(weight.grad)
        for part in self._parts:
            for group in part.param_groups:
                group["lr"] = rate * group.get("share", 1.0)
            with nullcontext() if has_bf16(self.parameters[0].device) else _WithoutBf16():
                part.step()
        return True

    def moments(self) -> dict[str, Tensor]:
        return {
            f"{number}/{index}/{name}": tensor
            for number, part in enumerate(self._parts)
            for index, state in part.state_dict()["state"].items()
            for name, tensor in state.items()
        }

    def restore(self, moments: Mapping[str, Tensor]) -> None:
        for number, part in enumerate(self._parts):
            parameters = [parameter for group in part.param_groups for parameter in group["params"]]
            state: dict[int, dict[str, Tensor]] = defaultdict(dict)
            for key, tensor in moments.items():
                owner, index, name = key.split("/")
                if int(owner) == number:
                    # Files hold plain strides, and fused AdamW needs a moment laid out as its parameter is.
                    like = parameters[int(index)]
                    state[int(index)][name] = torch.empty_like(like).copy_(tensor) if tensor.ndim else tensor
            part.load_state_dict(part.state_dict() | {"state": state})


class _WithoutBf16(torch.overrides.TorchFunctionMode):
    """torch's Muon always multiplies in bf16, which takes twenty times as long where it is emulated."""

    def __torch_function__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        return args[0].clone() if func is Tensor.bfloat16 else func(*args, **(kwargs or {}))


def _matrix(weight: Tensor) -> Tensor:
    return weight.movedim(1, -1).view(len(weight), -1)
