import pytest
import torch

from roomsmith.core.errors import InputError
from roomsmith.optimiser import Optimiser


def small_network():
    torch.manual_seed(0)
    network = torch.nn.Linear(3, 2)
    return network, Optimiser(network, [network.weight], {})


def state(network, optimiser):
    return {name: tensor.clone() for name, tensor in (network.state_dict() | optimiser.moments()).items()}


@pytest.mark.parametrize(
    "spoil",
    [lambda loss: loss * torch.nan, lambda loss: loss + torch.inf, lambda loss: (0 * loss).sqrt()],
    ids=["both", "the loss", "the gradient"],
)
def test_a_step_that_is_not_finite_changes_nothing(spoil):
    network, optimiser = small_network()
    assert optimiser.step(network(torch.ones(3)).sum(), 0.1)
    before = state(network, optimiser)
    assert not optimiser.step(spoil(network(torch.ones(3)).square().sum()), 0.1)
    torch.testing.assert_close(state(network, optimiser), before, atol=0, rtol=0)
    assert optimiser.step(network(torch.ones(3)).sum(), 0.1)
    assert not torch.equal(network.weight, before["weight"])


def test_a_run_of_such_steps_ends_the_training():
    network, optimiser = small_network()
    with pytest.raises(InputError, match="diverged"):
        for _ in range(20):
            optimiser.step(network(torch.full([3], torch.nan)).sum(), 0.1)


def test_hardware_without_bf16_takes_nearly_the_same_step_in_fp32(monkeypatch):
    weights = []
    for native in (True, False):
        monkeypatch.setattr("roomsmith.optimiser.has_bf16", lambda _device, native=native: native)
        network, optimiser = small_network()
        optimiser.step(network(torch.eye(3)).square().sum(), 0.1)
        weights.append(network.weight.detach())
    assert 0 < (weights[0] - weights[1]).abs().max() < 0.003


def test_a_loss_in_parts_gives_the_same_step():
    (whole, first), (parted, second) = small_network(), small_network()
    first.step(whole(torch.eye(3)).square().sum(), 0.1)
    second.step((parted(row).square().sum() for row in torch.eye(3)), 0.1)
    torch.testing.assert_close(state(parted, second), state(whole, first))
