import math

import numpy as np
import pytest
import trimesh

from roomsmith.furniture.kit import Kit
from roomsmith.furniture.materials import WHITE, timber

UNIT = (0, 1)
SHAPES = {
    "box": (lambda kit: kit.box(WHITE, (1, 0), UNIT, (0, 2), 0), 2),
    "bevelled box": (lambda kit: kit.box(WHITE, UNIT, UNIT, UNIT, 0.01), 1),
    "rod": (lambda kit: kit.rod(WHITE, (0, 0, 1), (0, 0, 0), 0.1), math.pi / 100),
    "bar": (lambda kit: kit.bar(WHITE, (0, 0, 0), (0, 2, 0), 0.1), 0.08),
    "tube": (lambda kit: kit.tube(WHITE, [(0, 0, 0), (1, 0, 0), (2, 0, 0)], 0.1), 0.0566),
    "lathe": (lambda kit: kit.lathe(WHITE, [(1, 0), (1, 1), (0.5, 1), (0.5, 0.5)]), 0.875 * math.pi),
    "slab": (lambda kit: kit.slab(WHITE, UNIT, UNIT, (0, 0.1), 0.02), 0.1),
    "soft": (lambda kit: kit.soft(WHITE, UNIT, UNIT, UNIT, 0.05), 1),
}


@pytest.mark.parametrize("name", SHAPES)
def test_shapes_are_closed_and_face_outwards(name):
    draw, volume = SHAPES[name]
    kit = Kit()
    with kit.at(1, 2, 3, yaw=0.3, tilt=1, roll=2):
        draw(kit)
    model = kit.model()
    mesh = trimesh.Trimesh(model.vertices, model.triangles)
    mesh.merge_vertices(digits_vertex=4)
    assert mesh.is_volume
    assert mesh.volume == pytest.approx(volume, rel=0.05)


def test_frames_nest_and_carry_bulbs():
    kit = Kit()
    kit.box(WHITE, UNIT, UNIT, UNIT)
    with kit.at(1, yaw=math.pi / 2), kit.at(2, tilt=math.pi / 2):
        kit.bulb((0, 0, 3), 10)
    assert kit.model().bulbs[0].position == pytest.approx((4, 2, 0))


@pytest.mark.parametrize("axis", range(3))
def test_grain_runs_along_a_board(axis):
    kit = Kit()
    kit.box(timber("b08a5a"), *[(0, 2 if i == axis else 0.05) for i in range(3)], 0)
    along, across = np.ptp(kit.model().uvs, axis=0)
    assert along > 5 * across
