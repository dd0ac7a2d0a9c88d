import itertools
import re
from dataclasses import replace

import bpy
import numpy as np
import pytest
import trimesh
from mathutils.bvhtree import BVHTree

from roomsmith.blender.export import export_room
from roomsmith.blender.meshes import placement
from roomsmith.core.errors import InputError
from roomsmith.core.room import Piece, Room
from roomsmith.layout.floors import random_floor

Z_UP = trimesh.transformations.rotation_matrix(np.pi / 2, (1, 0, 0))
TOUCH = 0.003  # metres: meshes that part when one moves this far only touch


def read_pieces(path):
    """The meshes of a .glb by object name, in the room's coordinates, as another reader sees them."""
    scene, parts = trimesh.load(path, process=False), {}
    for node in scene.graph.nodes_geometry:
        matrix, geometry = scene.graph[node]
        while node and not re.fullmatch(r"\d{3}_[a-z_]+", node):
            node = scene.graph.transforms.parents.get(node)
        if node:
            mesh = scene.geometry[geometry]
            parts.setdefault(node, []).append(trimesh.Trimesh(mesh.vertices, mesh.faces, process=False))
            parts[node][-1].apply_transform(Z_UP @ matrix)
    return {name: trimesh.util.concatenate(parts[name]) for name in sorted(parts)}


def box_error(mesh, piece):
    local = (mesh.vertices - piece.center) @ placement(0, 0, 0, piece.yaw)[:3, :3]
    half = np.array(piece.size) / 2
    return np.abs([local.min(axis=0) + half, local.max(axis=0) - half]).max()


def cut_into(a, b, yaw):
    if (a.bounds[0] >= b.bounds[1]).any() or (b.bounds[0] >= a.bounds[1]).any():
        return False
    fixed = BVHTree.FromPolygons(a.vertices.tolist(), a.faces.tolist())
    axes = TOUCH * placement(0, 0, 0, yaw)[:3, :3].T
    shifted = (b.vertices + nudge for nudge in [np.zeros(3), *axes, *-axes])
    return all(fixed.overlap(BVHTree.FromPolygons(points.tolist(), b.faces.tolist())) for points in shifted)


def collisions(room, meshes):
    solid = [index for index, piece in enumerate(room.objects) if piece.kind not in ("rug", "pillow")]
    return [
        (a, room.objects[a].category, b, room.objects[b].category)
        for a, b in itertools.combinations(solid, 2)
        if room.objects[a].on != b and room.objects[b].on != a
        if cut_into(meshes[a], meshes[b], room.objects[b].yaw)
    ]


@pytest.mark.parametrize("count", [3, pytest.param(100, marks=pytest.mark.slow)])
def test_exported_meshes_fill_their_boxes_and_do_not_cut_into_each_other(tmp_path, count):
    from roomsmith.layout.furnish import Furnisher

    floors = [(number, random_floor(np.random.default_rng(number))) for number in range(count)]
    found, errors = [], []
    for number, room in enumerate(Furnisher(device="cpu").furnish(floors)):
        export_room(room, tmp_path / "room.glb")
        pieces = read_pieces(tmp_path / "room.glb")
        assert list(pieces) == [f"{index:03}_{piece.category}" for index, piece in enumerate(room.objects)]
        errors += map(box_error, pieces.values(), room.objects)
        found += [(number, *pair) for pair in collisions(room, list(pieces.values()))]
    print(f"{len(errors)} meshes, at most {max(errors) * 1000:.2f} mm off their boxes")
    assert max(errors) < 0.01
    assert found == []


def test_the_collision_check_finds_a_chair_in_a_wardrobe(tmp_path, bedroom):
    objects = (Piece("wardrobe", (2, 3, 1), (1, 0.6, 2)), Piece("chair", (2, 2.5, 0.45), (0.45, 0.5, 0.9)))
    export_room(room := replace(bedroom, objects=objects), tmp_path / "room.glb")
    assert collisions(room, list(read_pieces(tmp_path / "room.glb").values())) == [
        (0, "wardrobe", 1, "chair")
    ]


def test_survey_coordinates_keep_their_millimetres(tmp_path):
    x, y = 4_500_000.123, 5_600_000.789
    chair = Piece("chair", (x + 1, y + 1, 0.45), (0.45, 0.5, 0.9), yaw=0.3)
    floor = ((x, y), (x + 3, y), (x + 3, y + 3), (x, y + 3))
    export_room(Room(floor, "office", objects=(chair,)), tmp_path / "far.glb")
    assert box_error(read_pieces(tmp_path / "far.glb")["000_chair"], chair) < 0.001


@pytest.mark.parametrize("name", ["방 1.glb", "방 1.blend", "ROOM.GLB", "ROOM.BLEND"])
def test_a_moved_file_opens_whole(tmp_path, furnished, name, capfd):
    room, written = furnished(0), tmp_path / "first" / name
    export_room(room, written)
    assert capfd.readouterr().out == ""
    assert list(written.parent.iterdir()) == [written]
    objects, images = sorted(thing.name for thing in bpy.data.objects), len(bpy.data.images)
    path = written.parent.rename(tmp_path / "second") / name

    bpy.ops.wm.read_homefile(use_empty=True)
    (bpy.ops.import_scene.gltf if "glb" in name.lower() else bpy.ops.wm.open_mainfile)(filepath=str(path))
    assert sorted(thing.name for thing in bpy.data.objects) == objects
    assert len(bpy.data.images) == images > 3
    assert all(image.packed_file and min(image.size) > 8 for image in bpy.data.images)
    assert [bpy.data.objects[objects[index]]["roomsmith_category"] for index in range(len(room.objects))] == [
        piece.category for piece in room.objects
    ]
    glass = next(
        material for material in bpy.data.objects["Window"].data.materials if "glass" in material.name
    )
    assert glass.node_tree.nodes["Principled BSDF"].inputs["Transmission Weight"].default_value == 1


def test_a_failed_export_leaves_the_old_file(tmp_path, bedroom):
    path = tmp_path / "room.glb"
    path.write_bytes(b"old")
    lost = Piece("chair", (1, 1, 0.45), (0.45, 0.5, 0.9), asset="user/lost")
    with pytest.raises(InputError, match="user/lost"):
        export_room(replace(bedroom, objects=(lost,)), path)
    assert [(file, file.read_bytes()) for file in tmp_path.iterdir()] == [(path, b"old")]
