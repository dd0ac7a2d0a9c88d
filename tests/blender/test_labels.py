from itertools import pairwise

import bpy
import numpy as np
import pytest

from roomsmith.blender.built import BuiltRoom
from roomsmith.blender.materials import add_node, node_material, set_surface
from roomsmith.core.room import Piece, Room


def sheet(x, y=3.0, half=0.3, mesh=None, collection=None):
    """An upright square that faces the camera."""
    if mesh is None:
        mesh = bpy.data.meshes.new("sheet")
        mesh.from_pydata(
            [(-half, 0, -half), (half, 0, -half), (half, 0, half), (-half, 0, half)], [], [range(4)]
        )
    thing = bpy.data.objects.new("sheet", mesh)
    thing.location = (x, y, 0)
    (collection or bpy.context.scene.collection).objects.link(thing)
    return thing


def instance(collection, x):
    holder = bpy.data.objects.new("instance", None)
    holder.instance_type, holder.instance_collection, holder.location = "COLLECTION", collection, (x, 0, 0)
    bpy.context.scene.collection.objects.link(holder)
    return holder


@pytest.fixture
def ids(empty, level_view, shoot):
    def render(pieces):
        boxes = tuple(Piece("chair", (0, 3, 0), (1, 1, 1)) for _ in pieces)
        room = Room(((-2.0, -1.0), (2.0, -1.0), (2.0, 4.0), (-2.0, 4.0)), "office", objects=boxes)
        return shoot(BuiltRoom(room, empty, pieces, np.eye(4)), level_view((0, 0, 0))).instances

    return render


def areas(instances):
    return dict(
        zip(
            *(values.tolist() for values in np.unique(instances[instances > 0], return_counts=True)),
            strict=True,
        )
    )


def test_copies_of_one_mesh_get_a_mask_each(ids):
    mesh = sheet(0, y=-5).data
    assert list(areas(ids([sheet(x, mesh=mesh) for x in (-1.05, -0.35, 0.35, 1.05)]))) == [1, 2, 3, 4]


def test_a_piece_of_five_objects_gets_one_mask(ids):
    parts = [sheet(x, half=0.2) for x in (-1, -0.5, 0, 0.5, 1)]
    separate = ids(parts)
    for parent, child in pairwise(parts):
        child.parent, child.location = parent, (0.5, 0, 0)
    np.testing.assert_array_equal(ids(parts[:1]), separate > 0)


def test_collection_instances_get_a_mask_each_and_stay_instances(ids, block_counts):
    source = bpy.data.collections.new("chair")
    sheet(0, collection=source)
    holders = [instance(source, x) for x in (-0.75, 0, 0.75)]
    before = block_counts()
    assert areas(ids(holders[:2])) == {1: 144, 2: 144}
    assert block_counts() == before
    assert not any(holder.hide_render for holder in holders)


def test_an_unlabelled_instance_of_a_piece_adds_nothing_to_its_mask(empty, ids):
    source = bpy.data.collections.new("chair")
    empty.collection.children.link(source)
    piece = sheet(0, collection=source)
    instance(source, 0.75)
    assert areas(ids([piece])) == {1: 144}


def test_the_users_object_hides_what_is_behind_it_and_keeps_its_index(ids):
    pieces = [sheet(x) for x in (-1, 0, 1)]
    before = areas(ids(pieces))
    cube = sheet(0.15, y=2, half=0.15)
    cube.pass_index, pieces[0].pass_index = 3, 9
    after = areas(ids(pieces))
    assert after[2] < before[2]
    assert after[3] == before[3]
    assert (cube.pass_index, pieces[0].pass_index, pieces[1].pass_index) == (3, 9, 0)


def test_ids_are_neither_blended_nor_cut_to_eight_bits(ids):
    assert set(np.unique(ids([sheet(0), *[None] * 298, sheet(0.3, y=2.5)]))) == {0, 1, 300}


@pytest.mark.parametrize("inputs", [{"Transmission Weight": 1.0}, {"Alpha": 0.2}])
def test_glass_and_sheer_cloth_are_solid_in_the_masks(ids, inputs):
    pieces = [sheet(0), sheet(0, y=4, half=1)]
    solid, material = ids(pieces), node_material("sheer")
    set_surface(material, add_node(material, "BsdfPrincipled", (0, 0), inputs))
    pieces[0].data.materials.append(material)
    np.testing.assert_array_equal(ids(pieces), solid)


@pytest.mark.parametrize("backed", [True, False])
def test_a_cut_out_leaf_is_no_rectangle(ids, backed):
    pieces = [sheet(0, half=0.6), *([sheet(0, y=4, half=1.2)] if backed else [])]
    whole, material = areas(ids(pieces))[1], node_material("leaf")
    position = add_node(material, "NewGeometry", (0, 0), {}).outputs["Position"]
    radius = add_node(material, "VectorMath", (0, 0), {0: position, 1: (0, 3, 0)})
    radius.operation = "DISTANCE"
    disc = add_node(material, "Math", (0, 0), {0: radius.outputs["Value"], 1: 0.6})
    disc.operation = "LESS_THAN"
    set_surface(material, add_node(material, "BsdfPrincipled", (0, 0), {"Alpha": disc.outputs[0]}))
    pieces[0].data.materials.append(material)
    assert areas(ids(pieces))[1] / whole == pytest.approx(np.pi / 4, abs=0.05)
