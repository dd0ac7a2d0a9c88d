"""A GPU must agree with the CPU, and a batch that does not fit must give way to a smaller one."""

import copy
import warnings
from dataclasses import replace

import numpy as np
import pytest
import torch

from roomsmith import Furnisher, Piece, RoomsmithError, check
from roomsmith.device import available_devices
from roomsmith.layout.floors import random_floor
from roomsmith.layout.networks.anchored_session import AnchoredSession
from roomsmith.layout.networks.interface import NOISE, Ask
from roomsmith.layout.networks.scenes import Scenes
from roomsmith.layout.networks.store import load_network, new_network, open_session
from roomsmith.layout.prefix import END
from roomsmith.layout.training import loop
from roomsmith.layout.training.data import TrainingSet, training_prefix

CPU, BEST = torch.device("cpu"), torch.device(available_devices()[0])
needs_gpu = pytest.mark.skipif(BEST.type == "cpu", reason="needs a GPU")
needs_cuda = pytest.mark.skipif(BEST.type != "cuda", reason="needs a CUDA device")
both_networks = pytest.mark.parametrize("model", ["default", "atiss"])
CUDA_FULL = torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 MiB")
MPS_FULL = RuntimeError("MPS backend out of memory (MPS allocated: 5.56 GB)")


def floors(count):
    rng = np.random.default_rng(3)
    return [(number, random_floor(rng)) for number in range(count)]


@pytest.fixture(scope="module")
def prefixes(taught):
    return [training_prefix(room) for room in taught if len(room.objects) < 25]


@pytest.fixture
def cap_memory():
    def cap(megabytes):
        torch.cuda.empty_cache()
        allowed = torch.cuda.memory_reserved() + megabytes * 2**20
        torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])

    yield cap
    torch.cuda.set_per_process_memory_fraction(1.0)


def waits(work):
    """How often torch makes the host wait for the GPU."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        torch.cuda.set_sync_debug_mode("warn")
        try:
            work()
        finally:
            torch.cuda.set_sync_debug_mode("default")
    return sum("called a synchronizing" in str(warning.message) for warning in caught)


@needs_gpu
def test_the_gpu_makes_the_cpus_rooms(furnisher):
    on_gpu = Furnisher()
    assert on_gpu.device == (BEST if BEST.type == "cuda" else CPU)
    assert list(on_gpu.furnish(floors(70))) == list(furnisher.furnish(floors(70)))


@needs_gpu
def test_atiss_makes_valid_rooms_and_the_same_again():
    furnisher = Furnisher("atiss")
    rooms = list(furnisher.furnish(floors(3)))
    assert furnisher.device == BEST and all(room.objects and check(room).valid for room in rooms)
    assert list(furnisher.furnish(floors(3)[1:])) == rooms[1:]


@needs_gpu
def test_the_gpu_judges_and_fixes_as_the_cpu_does(furnisher, bedroom):
    askew = replace(bedroom, objects=(Piece("double_bed", (2, 2.33, 0.5), (1.6, 2.05, 1.0), yaw=0.2),))
    on_gpu = Furnisher()
    assert on_gpu.check(askew) == furnisher.check(askew)
    assert on_gpu.fix(askew, likelihood=True) == furnisher.fix(askew, likelihood=True) != askew


@needs_gpu
@both_networks
def test_likelihoods_equal_the_cpus(model, prefixes):
    def likelihoods(network):
        with torch.inference_mode(), torch.backends.cudnn.flags(enabled=True, allow_tf32=False):
            return network.last_likelihood(Scenes.of(prefixes, next(network.parameters()))).cpu()

    network = load_network(model)[0]
    on_gpu = copy.deepcopy(network).to(BEST)
    torch.testing.assert_close(likelihoods(on_gpu), likelihoods(network), rtol=1e-3, atol=0.02)


@needs_gpu
@both_networks
def test_training_gains_about_what_it_does_on_the_cpu(model, prefixes, tmp_path):
    rooms = TrainingSet.of(prefixes)

    def loss(network):
        torch.manual_seed(0)
        return network.eval().loss(next(rooms.batches(10_000, np.random.default_rng(0), CPU))).item()

    def gain(device):
        torch.manual_seed(0)
        network, out = new_network(model), tmp_path / "w.safetensors"
        before = loss(network)
        loop.train(network, lambda: rooms, out, loop.Schedule(20, None, 600, 4e-3), device)
        return before - loss(load_network(out)[0])

    assert gain(BEST) == pytest.approx(gain(CPU), rel=0.35)  # the two draw different random numbers
    assert torch.get_float32_matmul_precision() == "highest"


@needs_gpu
def test_a_run_stopped_on_the_cpu_goes_on_on_the_gpu(prefixes, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    rooms, out, schedule = TrainingSet.of(prefixes[:4]), tmp_path / "w.safetensors", loop.Schedule(3)
    with pytest.raises(IndexError):
        loop.train(new_network("default"), [rooms].pop, out, schedule, CPU)
    assert loop.train(new_network("default"), [rooms, rooms].pop, out, schedule, BEST)["steps"] == 3


@needs_cuda
def test_a_step_waits_for_the_gpu_only_where_it_must(prefixes):
    network = load_network("default")[0].to(BEST).train()
    scenes = next(TrainingSet.of(prefixes).batches(600, np.random.default_rng(0), BEST))
    network.loss(scenes).backward()
    assert waits(lambda: network.loss(scenes)) == 1  # for the number of targets

    prefix, rng = prefixes[0].with_pieces([]), np.random.default_rng(0)
    ask = Ask(prefix, np.ones(END + 1, bool), False, rng.random((4, NOISE)))
    with torch.inference_mode():
        session = open_session(network.double().eval(), 1)
        session.propose([ask])
        prefix.append(prefixes[0].boxes[prefix.shell])
        assert 1 <= waits(lambda: session.propose([ask])) <= 4  # three copies in, and one out


@needs_cuda
def test_sampling_fits_itself_to_a_full_gpu(furnisher, cap_memory, caplog):
    on_gpu = Furnisher()
    list(on_gpu.furnish(floors(2)))
    cap_memory(50)
    assert list(on_gpu.furnish(floors(64))) == list(furnisher.furnish(floors(64)))
    assert "ran out of memory" in caplog.text


@needs_cuda
def test_training_fits_itself_to_a_full_gpu(prefixes, cap_memory, caplog, tmp_path):
    rooms, schedule = TrainingSet.of(prefixes * 100), loop.Schedule(4, None, 100_000)
    cap_memory(600)
    notes = loop.train(new_network("default"), lambda: rooms, tmp_path / "w.safetensors", schedule, BEST)
    assert notes["steps"] == 4 and "ran out of memory" in caplog.text


@pytest.mark.parametrize(("error", "room_for"), [(CUDA_FULL, 2), (MPS_FULL, 1), (CUDA_FULL, 0)])
def test_a_smaller_batch_makes_the_same_rooms(furnisher, monkeypatch, error, room_for):
    expected, draw = list(furnisher.furnish(floors(5))), AnchoredSession._draw

    def cramped(session, state, *rest):
        if len(state) > room_for:
            raise error
        return draw(session, state, *rest)

    monkeypatch.setattr(AnchoredSession, "_draw", cramped)
    if room_for:
        assert list(furnisher.furnish(floors(5))) == expected
    else:
        with pytest.raises(RoomsmithError, match="--device cpu"):
            list(furnisher.furnish(floors(5)))


def test_training_goes_on_with_a_smaller_batch(prefixes, tmp_path, monkeypatch, caplog):
    network, rooms = new_network("default"), TrainingSet.of(prefixes)
    loss = network.loss

    def cramped(scenes):
        if len(scenes.kinds) > 6:
            raise CUDA_FULL
        return loss(scenes)

    monkeypatch.setattr(network, "loss", cramped)
    notes = loop.train(network, lambda: rooms, tmp_path / "w.safetensors", loop.Schedule(2, None, 4000), CPU)
    assert notes["steps"] == 2 and "ran out of memory" in caplog.text
