import math
from dataclasses import replace

import numpy as np
import pytest
import torch

from roomsmith import Furnisher, InputError, Opening, Piece, Room, write_rooms
from roomsmith.layout.evaluate import category_kl, classifier_accuracy, describe, variety
from roomsmith.layout.floor import Floor
from roomsmith.layout.networks.store import load_network, new_network
from roomsmith.layout.training import loop
from roomsmith.layout.training.cleaning import cleaned
from roomsmith.layout.training.data import TrainingSet, training_prefix

CPU = torch.device("cpu")


@pytest.fixture(scope="module")
def rooms(taught):
    return TrainingSet.of(training_prefix(room) for room in taught if len(room.objects) < 15)


@pytest.mark.parametrize("model", ["default", "atiss"])
def test_a_few_steps_lower_the_loss(model, rooms, tmp_path):
    def loss(network):
        torch.manual_seed(0)
        return network.eval().loss(next(rooms.batches(10_000, np.random.default_rng(0), CPU))).item()

    torch.manual_seed(0)
    network = new_network(model)
    before = loss(network)
    loop.train(network, lambda: rooms, tmp_path / "w.safetensors", loop.Schedule(8, None, 150, 4e-3), CPU)
    assert loss(load_network(tmp_path / "w.safetensors")[0]) < before - 0.5
    assert [path.name for path in tmp_path.iterdir()] == ["w.safetensors"]


def test_a_stopped_run_goes_on_from_its_checkpoint(rooms, tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    out, schedule, passes = tmp_path / "w.safetensors", loop.Schedule(3, None, 10_000), []

    def data():
        passes.append(None)
        if len(passes) == 3:
            raise KeyboardInterrupt
        return rooms

    with pytest.raises(KeyboardInterrupt):
        loop.train(new_network("default"), data, out, schedule, CPU)
    assert not out.exists()
    with pytest.raises(InputError, match="another rate"):
        loop.train(new_network("default"), data, out, replace(schedule, rate=1.0), CPU)
    with pytest.raises(InputError, match="another dataset"):
        loop.train(new_network("default"), data, out, replace(schedule, dataset=rooms.digest()), CPU)
    assert loop.train(new_network("default"), data, out, schedule, CPU)["steps"] == 3
    assert len(passes) == 4  # one more pass, of one batch, was all that was left


def test_a_faulty_training_room_is_named(taught, run_cli, tmp_path):
    good = [replace(room, id=f"good-{n}") for n, room in enumerate(taught[:9])]
    bed = taught[0].objects[0]
    chair = Piece("chair", (*bed.center[:2], 0.45), (0.45, 0.5, 0.9))
    write_rooms([*good, replace(taught[0], id="bad-7", objects=(bed, chair))], tmp_path / "rooms.jsonl")
    done = run_cli(
        "train", "layout", tmp_path / "rooms.jsonl", "-o", tmp_path / "w.safetensors", "--steps", 1
    )
    assert done.returncode == 0 and "Trained on 9 rooms" in done.stdout
    assert "bad-7" in done.stderr and "good-" not in done.stderr


def test_a_few_faulty_pieces_cost_only_themselves(bedroom):
    stool = Piece("stool", (2, 2.4, 0.25), (0.4, 0.4, 0.5))
    sound = (
        Piece("double_bed", (2, 2.47, 0.45), (1.6, 2.05, 0.9)),
        Piece("wardrobe", (3, 0.31, 1), (1.2, 0.6, 2), yaw=3.1416),
        Piece("nightstand", (0.9, 3.28, 0.25), (0.45, 0.4, 0.5)),
        Piece("vase", (0.9, 3.28, 0.65), (0.15, 0.15, 0.3), on=2),
    )
    room = replace(bedroom, objects=(stool, *sound[:3], replace(sound[3], on=3)))
    kept, faults = cleaned(room, Floor(room))
    assert kept.objects == sound and len(faults) == 1 and "stool 0" in faults[0]
    through_the_wall = replace(room, objects=(replace(sound[0], center=(2, 2.6, 0.45)), *sound[1:]))
    with pytest.raises(InputError, match="double_bed 0"):
        cleaned(through_the_wall, Floor(room))


def test_the_figures_tell_good_rooms_from_bad(taught):
    def shifted(piece):
        return replace(piece, center=(piece.center[0] + 0.6, *piece.center[1:]))

    spoilt = [replace(room, objects=tuple(map(shifted, room.objects))) for room in taught]
    good, bad = describe(taught), describe(spoilt)
    assert (good["valid"], good["physcene"]["out_of_bounds"]) == (1, 0)
    assert bad["valid"] < 0.1 and bad["physcene"]["out_of_bounds"] > 0.1 < bad["objects_breaking"]["inside"]
    assert variety(taught, taught) == 0 and variety(taught, spoilt) > 0.7
    assert category_kl(taught, spoilt) == 0 and category_kl(taught[::6], taught[4::6]) > 1
    assert classifier_accuracy(taught, taught) == 0.5 and classifier_accuracy(taught, spoilt) > 0.75


def office(rng, furnished):
    """A floor whose window is on the east wall; the habit is a desk against the wall across from it."""
    width, depth = rng.uniform(3, 4.5, 2).tolist()
    openings = (
        Opening("door", (width - 1.1, 0), (width - 0.2, 0)),
        Opening("window", (width, 1), (width, 2.4)),
    )
    desk = Piece("desk", (0.365, 1.7, 0.375), (1.4, 0.7, 0.75), math.pi / 2)
    chair = Piece("office_chair", (1.03, 1.7, 0.5), (0.6, 0.6, 1.0), -math.pi / 2)
    floor = ((0, 0), (width, 0), (width, depth), (0, depth))
    return Room(floor, "office", openings=openings, objects=(desk, chair) if furnished else ())


@pytest.mark.slow
def test_fine_tuning_brings_out_a_planted_habit(furnisher, run_cli, tmp_path):
    rng = np.random.default_rng(0)
    write_rooms((office(rng, True) for _ in range(200)), tmp_path / "rooms.jsonl")
    done = run_cli("train", "layout", tmp_path / "rooms.jsonl", "-o", tmp_path / "w.safetensors")
    assert done.returncode == 0, done.stderr
    jobs = [(number, office(rng, False)) for number in range(50)]

    def share(model):
        desks = [room.objects[0] for room in model.furnish(jobs)]
        return np.mean([desk.center[0] < 0.5 and math.sin(desk.yaw) > 0.9 for desk in desks])

    before, after = share(furnisher), share(Furnisher(tmp_path / "w.safetensors", "cpu"))
    print(f"desks across from the window: {before:.0%} before, {after:.0%} after")
    assert before < 0.3 and after > 0.9
