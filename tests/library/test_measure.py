import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from roomsmith.core.library_mesh import Finish, Mesh
from roomsmith.core.measure import measure


def filled(shape, point):
    x, y, z = point
    return any(s.x0 <= x <= s.x1 and s.y0 <= y <= s.y1 and s.z0 <= z <= s.z1 for s in shape.solids)


def test_a_bed_carries_things_on_its_mattress_not_on_its_box(shop, make):
    asset = shop.only("bed.glb", make.bed())
    (top,) = asset.shape_at(asset.size).surfaces
    assert top.z == pytest.approx(0.55, abs=0.001)
    assert 0.85 < top.y1 <= 0.97 and top.x1 - top.x0 > 1.5


def test_there_is_room_for_a_seat_between_a_tables_legs(shop, make):
    asset = shop.only("table.glb", make.table())
    shape = asset.shape_at(asset.size)
    assert [surface.z for surface in shape.surfaces] == pytest.approx([0.75])
    assert filled(shape, (0, 0, 0.73)) and filled(shape, (0.78, 0.43, 0.3))
    assert not any(filled(shape, point) for point in [(0, -0.44, 0.68), (0.79, 0, 0.68), (0, 0, 0.3)])


def test_a_round_top_carries_nothing_beyond_its_rim(shop):
    top = trimesh.creation.cylinder(radius=0.55, height=0.04, sections=48).apply_translation((0, 0, 0.73))
    foot = trimesh.creation.cylinder(radius=0.1, height=0.72).apply_translation((0, 0, 0.36))
    asset = shop.only("dining table.glb", top + foot)
    surfaces = asset.shape_at(asset.size).surfaces
    assert (surfaces[0].x1 - surfaces[0].x0) * (surfaces[0].y1 - surfaces[0].y0) > 0.5
    assert max(np.hypot(x, y) for s in surfaces for x in (s.x0, s.x1) for y in (s.y0, s.y1)) < 0.565


@given(seed=st.integers(0, 10_000))
def test_solids_hold_the_mesh_and_nothing_stands_above_a_surface(make, seed):
    rng = np.random.default_rng(seed)
    spans = np.sort(rng.uniform(0, 1, (5, 3, 2)), axis=-1) + np.array([0, 0.02])
    source = make.boxes(*spans.reshape(5, 6))
    mesh = Mesh(source.vertices, source.faces, np.zeros(len(source.faces), int), (Finish(),)).fitted(
        (1, 1, 1)
    )
    shape = measure(mesh, (1, 1, 1)).hard
    points = trimesh.sample.sample_surface(trimesh.Trimesh(mesh.vertices, mesh.triangles), 500, seed=seed)[0]
    solids = np.array(shape.solids)[:, None]
    assert ((points > solids[..., :3] - 0.005) & (points < solids[..., 3:] + 0.005)).all(-1).any(0).all()
    for s in shape.surfaces:
        over = ((points[:, :2] > (s.x0, s.y0)) & (points[:, :2] < (s.x1, s.y1))).all(axis=1)
        assert (points[over, 2] < s.z + 0.001).all()
