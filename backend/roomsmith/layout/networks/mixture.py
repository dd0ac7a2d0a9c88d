"""Mixtures of discretised logistics, and sampling from given noise so that each room has its own stream."""

import torch
from torch import Tensor
from torch.nn import functional as F

COMPONENTS = 10
_LEAST_LOG_SCALE = -7.0
TEMPERATURE = 0.35  # narrows each component when sampling
SHARPNESS = 1.6  # favours the likelier components, anchors and alignments
_RARE = 0.006  # a less likely option is never drawn; under 1 / MAX_TOKENS, so that one is always left


def parameter_count(axes: int) -> int:
    return COMPONENTS * (1 + 2 * axes)


def _split(parameters: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    # (..., K) weight logits, then (..., K, A) means and log scales. The axes share their component.
    table = parameters.unflatten(-1, (COMPONENTS, -1))
    means, log_scales = table[..., 1:].chunk(2, -1)
    return table[..., 0], means, log_scales.clamp(min=_LEAST_LOG_SCALE)


def log_likelihood(parameters: Tensor, values: Tensor, half_bin: float) -> Tensor:
    """The log mass of the bin around `values` (..., A)."""
    logits, means, log_scales = _split(parameters)
    sharpness = (-log_scales).exp()
    centred, half = (values[..., None, :] - means) * sharpness, half_bin * sharpness
    # sigmoid(a) - sigmoid(b) = sigmoid(a) sigmoid(-b) (1 - exp(b - a)), which never underflows.
    mass = F.logsigmoid(centred + half) + F.logsigmoid(half - centred) + (-(-2 * half).expm1() + 1e-12).log()
    return (logits.log_softmax(-1) + mass.sum(-1)).logsumexp(-1)


def choose(logits: Tensor, noise: Tensor) -> Tensor:
    """An index along the last axis, for uniform `noise` (..., 1)."""
    steps = F.threshold(logits.softmax(-1), _RARE, 0.0).cumsum(-1)
    return (steps <= noise * steps[..., -1:]).sum(-1)


def sample(parameters: Tensor, noise: Tensor) -> Tensor:
    """Values (..., A) for uniform `noise` (..., 1 + A)."""
    table = parameters.unflatten(-1, (COMPONENTS, -1))
    component = choose(SHARPNESS * table[..., 0], noise[..., :1])
    means, log_scales = table.take_along_dim(component[..., None, None], -2)[..., 0, 1:].chunk(2, -1)
    spread = log_scales.clamp(min=_LEAST_LOG_SCALE).exp()
    return torch.addcmul(means, spread, noise[..., 1:].logit(0.01), value=TEMPERATURE)
