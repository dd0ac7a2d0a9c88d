import math

import bpy
import numpy as np
import pytest

from roomsmith.blender.editor.floors import read_floors
from roomsmith.core.errors import InputError

RECTANGLE = (((0, 0), (4, 0), (4, 3), (0, 3)),)
L = [(0, 0), (4, 0), (4, 2), (2, 2), (2, 4), (0, 4)]


def tiles(cells):
    """Loose quads, each given as x0, y0, x1, y1."""
    points = [point for a, b, c, d in cells for point in ((a, b), (c, b), (c, d), (a, d))]
    return points, [list(range(4 * index, 4 * index + 4)) for index in range(len(cells))]


def rings(thing):
    (site,) = read_floors(thing)
    return site.rings


def test_scene_units_are_applied(make):
    bpy.context.scene.unit_settings.scale_length = 0.01
    assert rings(make.plane(400, 300)) == RECTANGLE


def test_a_floor_in_millimetres_is_refused_with_the_remedy(make):
    with pytest.raises(InputError, match=r"millimetres.*Unit Scale.*0\.001"):
        read_floors(make.plane(4000, 3000))


@pytest.mark.parametrize("scale", [(2, 1.5, 1), (-2, 1.5, 1), (2, 1.5, 0), (2, -1.5, -3)])
def test_unapplied_scale_counts(make, scale):
    assert rings(make.plane(2, 2, scale=scale)) == RECTANGLE


def test_parents_and_modifiers_count(make):
    half = make.plane(1, 1.5, parent=make.linked("Parent", None, scale=(2, 2, 2)))
    half.modifiers.new("Mirror", "MIRROR")
    assert rings(half) == RECTANGLE


def test_a_turned_and_distant_floor_is_the_same_floor(make):
    floor = make.plane(4, 3, location=(100, -50, 3), rotation_euler=(0, 0, math.radians(30)))
    (site,) = read_floors(floor)
    assert site.rings == RECTANGLE
    assert site.matrix == pytest.approx(np.array(floor.matrix_world), abs=1e-5)


def test_a_floor_imported_with_y_up_is_read(make):
    floor = make.polygon([(0, 0, 0), (4, 0, 0), (4, 0, -3), (0, 0, -3)], rotation_euler=(math.pi / 2, 0, 0))
    assert rings(floor) == RECTANGLE


@pytest.mark.parametrize("start", range(6))
def test_a_concave_face_is_not_fanned(make, start):
    assert rings(make.polygon(L[start:] + L[:start])) == (tuple(L),)


def test_a_column_is_a_hole(make):
    (site,) = read_floors(make.mesh(*tiles([(0, 0, 5, 1), (0, 2, 5, 4), (0, 1, 2, 2), (3, 1, 5, 2)])))
    assert site.area == 19 and [len(ring) for ring in site.rings] == [4, 4]


def test_islands_are_rooms_even_if_they_touch_at_a_corner(make):
    sites = read_floors(make.mesh(*tiles([(0, 0, 4, 3), (4, 3, 6, 5), (7, 0, 10, 3)])))
    assert [(site.name, site.area) for site in sites] == [("Plan 1", 12), ("Plan 2", 4), ("Plan 3", 9)]


def test_a_slab_is_read_at_its_top_and_a_shell_at_its_bottom(make):
    for height, level in ((0.2, 0.2), (2.6, 0)):
        (site,) = read_floors(make.boxes(((0, 4), (0, 3), (0, height))))
        assert site.rings == RECTANGLE and site.matrix[2, 3] == pytest.approx(level)


def test_a_slab_under_several_rooms_is_read_at_its_top(make):
    points, faces = tiles([(0, 0, 15, 3), *((3 * n, 0, 3 * n + 2.8, 3) for n in range(5))])
    floor = make.mesh([(x, y, 0.2 * (index > 3)) for index, (x, y) in enumerate(points)], faces)
    assert [site.matrix[2, 3] for site in read_floors(floor)] == pytest.approx([0.2] * 5)


def test_flipped_loose_doubled_and_overlapping_faces_give_four_corners(make):
    loose = [(0, 0), (4, 0), (4, 3), (0, 0.0002), (0, 3), (4, 3.0001)]
    assert rings(make.polygon(RECTANGLE[0][::-1])) == RECTANGLE
    assert np.array(rings(make.mesh(loose, [(0, 1, 2), (3, 4, 5)]))) == pytest.approx(
        np.array(RECTANGLE), abs=1e-3
    )
    assert rings(make.mesh(*tiles([(0, 0, 4, 3)] * 2))) == RECTANGLE
    assert rings(make.mesh(*tiles([(0, 0, 3, 3), (2, 0, 4, 3), (1, 1, 2.5, 2)]))) == RECTANGLE


@pytest.mark.parametrize("seed", range(6))
def test_repeated_points_and_slivers_do_not_fill_a_concave_corner(make, seed):
    rng, corners = np.random.default_rng(seed), []
    for a, b in zip(L, L[1:] + L[:1], strict=True):
        for point in np.linspace(a, b, rng.integers(1, 4), endpoint=False):
            corners += [point + rng.uniform(-1e-4, 1e-4, 2) * (seed % 2) for _ in range(rng.integers(1, 4))]
    ((outline, *holes),) = [site.rings for site in read_floors(make.polygon(corners))]
    assert sorted(np.round(outline, 2).tolist()) == sorted(map(list, L)) and not holes


def test_a_round_floor_that_is_a_little_uneven_is_whole(make):
    turns, heights = np.linspace(0, math.tau, 2000, endpoint=False), np.random.default_rng(0).random(2000)
    (site,) = read_floors(
        make.polygon(np.column_stack([3 * np.cos(turns), 3 * np.sin(turns), heights / 3000]))
    )
    assert len(site.rings) == 1 and site.area == pytest.approx(9 * math.pi, rel=0.002)


@pytest.mark.parametrize("seed", range(12))
def test_any_heap_of_turned_tiles_reads_as_their_union(make, seed):
    rng = np.random.default_rng(seed)
    cells = [
        (x, y, x + w, y + d) for x, y, w, d in rng.integers((0, 0, 1, 1), (8, 8, 4, 4), (14, 4)).tolist()
    ]
    covered = {(x, y) for a, b, c, d in cells for x in range(a, c) for y in range(b, d)}
    points, faces = tiles(cells)
    turn = np.exp(1j * rng.uniform(0, math.tau))
    turned = [(z.real, z.imag) for z in (complex(*point) * 1.5 * turn for point in points)]
    assert sum(site.area for site in read_floors(make.mesh(turned, faces))) == pytest.approx(
        2.25 * len(covered), abs=0.01
    )


@pytest.mark.parametrize("dimensions", ["2D", "3D"])
def test_closed_curves_are_floors(make, dimensions):
    curve = bpy.data.curves.new("Outline", "CURVE")
    curve.dimensions = dimensions
    curve.fill_mode = "BOTH" if dimensions == "2D" else "FULL"
    for corners in (L, [(0.5, 0.5), (1.5, 0.5), (1.5, 1.5), (0.5, 1.5)]):
        spline = curve.splines.new("POLY")
        spline.points.add(len(corners) - 1)
        spline.points.foreach_set("co", [value for x, y in corners for value in (x, y, 0, 1)])
        spline.use_cyclic_u = True
    assert [site.area for site in read_floors(make.linked("Outline", curve))] == [11]


def test_edit_mode_gives_the_selected_faces(make):
    floor = make.mesh(*tiles([(0, 0, 4, 3), (4, 0, 9, 3)]))
    bpy.context.view_layer.objects.active = floor
    bpy.ops.object.mode_set(mode="EDIT")
    import bmesh

    bpy.ops.mesh.select_all(action="DESELECT")
    with pytest.raises(InputError, match="none of its faces"):
        read_floors(floor)
    edited = bmesh.from_edit_mesh(floor.data)
    next(iter(edited.faces)).select_set(True)
    (site,) = read_floors(floor)
    assert site.rings == RECTANGLE and site.partial and floor.mode == "EDIT"


def test_what_is_no_floor_is_refused_by_name(make):
    cases = {
        "no level face": make.plane(4, 3, name="Wall", rotation_euler=(1, 0, 0)),
        "not closed": make.mesh(L, [], [(0, 1), (1, 2), (2, 3)], name="Line"),
        "crosses itself": make.polygon([(0, 0), (6, 0), (6, 4), (9, 2), (0, 3)]),
        "outline crosses": make.mesh([(0, 0), (4, 3), (4, 0), (0, 3)], [], [(0, 1), (1, 2), (2, 3), (3, 0)]),
        "NaN": make.polygon([(0, 0), (4, 0), (4, 3), (math.nan, 3), (0, 3)], name="Broken"),
        "no faces": make.mesh([], [], name="Nothing"),
        "under the limit": make.plane(0.4, 0.3, name="Tile"),
        "no mesh": make.linked("Empty", None),
        "level face": make.plane(4, 3, name="Squashed", scale=(0, 0, 0)),
    }
    for cause, thing in cases.items():
        with pytest.raises(InputError, match=f"'{thing.name}' is not a floor.*{cause}"):
            read_floors(thing)
