import math
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from roomsmith import Furnisher, check
from roomsmith.core.assets import Fit, Shape
from roomsmith.core.room import Room
from roomsmith.layout.floor import Floor
from roomsmith.layout.networks import mixture
from roomsmith.layout.networks.interface import NOISE, Ask
from roomsmith.layout.networks.relations import placements
from roomsmith.layout.networks.scenes import Scenes
from roomsmith.layout.networks.store import load_network, new_network, open_session
from roomsmith.layout.prefix import END, Prefix, Proposal
from roomsmith.layout.sampling.settle import located
from roomsmith.layout.training.data import training_prefix

DOUBLE = torch.zeros((), dtype=torch.float64)


def test_paper_size_atiss_has_35_million_parameters():
    with torch.device("meta"):
        network = new_network("atiss-paper")
    assert sum(parameter.numel() for parameter in network.parameters()) / 1e6 == pytest.approx(35.0, abs=0.04)


def test_a_target_put_back_through_its_anchor_is_the_piece(taught):
    for room in taught:
        prefix = training_prefix(room)
        target = placements(Scenes.of([prefix], DOUBLE))
        for place in range(prefix.shell, len(prefix.boxes)):
            box, anchor = prefix.boxes[place], int(target.anchor[0, place])
            across, level = divmod(int(target.alignment[0, place]), 3)
            size, offset = target.size[0, place].tolist(), target.offset[0, place].tolist()
            proposal = Proposal(
                box.kind, anchor, *divmod(across, 5), level, offset, float(target.turn[0, place]), size
            )
            again = located(proposal, prefix.boxes[anchor], Fit("", box.kind, size, Shape()), room.ceiling)
            assert anchor < place
            assert (again.x, again.y, again.z0, again.z1) == pytest.approx(
                (box.x, box.y, box.z0, box.z1), abs=1e-6
            )
            assert again.agreement(box) == pytest.approx(1)


def test_cached_steps_propose_what_a_whole_reading_does(taught):
    torch.manual_seed(0)
    network, rng = new_network("default").double().eval(), np.random.default_rng(0)
    full = [training_prefix(room) for room in taught[:3]]
    growing = [prefix.with_pieces([]) for prefix in full]
    with torch.inference_mode():
        session = open_session(network, 3)
        for step in range(4):
            asks = [Ask(prefix, np.ones(END + 1, bool), False, rng.random((4, NOISE))) for prefix in growing]
            assert session.propose(asks) == [open_session(network, 1).propose([ask])[0] for ask in asks]
            for prefix, source in zip(growing[step % 2 :], full[step % 2 :], strict=True):
                for box in source.boxes[len(prefix.boxes) :][: 1 + (step == 2)]:  # once, two at a time
                    prefix.append(box)


def test_no_target_is_seen_by_its_own_prediction(taught):
    torch.manual_seed(0)
    network, whole = new_network("default").double().eval(), training_prefix(taught[1])
    cut = whole.with_pieces([])
    cut.tokens = whole.tokens[: whole.shell + 3]
    both = [Scenes.of([prefix], DOUBLE) for prefix in (whole, cut)]
    long, short = (
        torch.stack(network.log_likelihoods(scenes, scenes.pieces, scenes.pieces.nonzero(as_tuple=True)))
        for scenes in both
    )
    assert torch.allclose(long[:, :3], short)


def test_shuffling_keeps_each_support_before_what_it_carries(taught):
    scenes = Scenes.of([training_prefix(room) for room in taught], DOUBLE)
    shuffled, moved = scenes.shuffled(torch.rand(len(taught)) * 1.3)
    assert moved.any() and not torch.equal(shuffled.kinds, scenes.kinds)
    assert (shuffled.on < shuffled.places).all()

    def supports(each):
        return each.kinds.gather(1, each.on.clamp(min=0)).masked_fill(each.on < 0, -1).sort().values

    assert torch.equal(supports(shuffled), supports(scenes))


def test_atiss_draws_the_floor_as_its_mask():
    floor = Floor(Room(((0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)), "bedroom"))
    network, masks = new_network("atiss"), []
    network.layout_encoder.register_forward_pre_hook(lambda _, inputs: masks.append(inputs[0]))
    network.encode_floor(Scenes.of([Prefix(floor.polygon, floor, "bedroom", 0.5)], network.query))
    assert float(masks[0].sum()) * (6.2 / 64) ** 2 == pytest.approx(12, rel=0.02)


@given(st.integers(0, 1000))
def test_a_mixtures_bins_sum_to_one(seed):
    parameters = torch.randn(
        mixture.parameter_count(1), generator=torch.Generator().manual_seed(seed)
    ).double()
    values = torch.arange(-400, 400, 0.1, dtype=torch.float64)[:, None]
    assert math.isclose(mixture.log_likelihood(parameters, values, 0.05).exp().sum(), 1, abs_tol=1e-3)


def test_stored_weights_of_format_1_still_furnish(bedroom):
    network, notes = load_network(Path(__file__).with_name("format_1.safetensors"))
    (room,) = Furnisher(network, "cpu").furnish([(0, bedroom)])
    assert notes == {"steps": 0} and room.objects and check(room).valid
