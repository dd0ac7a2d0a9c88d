from dataclasses import replace

import bpy
import numpy as np
import pytest

from roomsmith.blender import devices, render
from roomsmith.blender.cameras import choose_views
from roomsmith.blender.devices import choose_device, gpus
from roomsmith.blender.frames import SHELL_CLASSES, RenderSettings, Rig
from roomsmith.blender.meshes import placement
from roomsmith.blender.scene import build_room, remove_room
from roomsmith.blender.studio import staged
from roomsmith.core.errors import InputError
from roomsmith.core.room import Opening, Piece, Room

HALL = Room(((-3.0, -1.0), (3.0, -1.0), (3.0, 3.0), (-3.0, 3.0)), "office", height=3.0)


def crate(x, y, side=0.5, z=None):
    return Piece("crate", (x, y, z or side / 2), (side, side, side))


def lifted(frame):
    """Each pixel as a point in the room."""
    pose = frame.view.world_to_camera
    return (frame.view.rays() * frame.depth[..., None] - pose[:3, 3]) @ pose[:3, :3]


def distance_to_boxes(frame, room):
    points, distances = lifted(frame), []
    for number in np.unique(frame.instances)[1:]:
        piece = room.objects[number - 1]
        local = (points[frame.instances == number] - piece.center) @ placement(0, 0, 0, piece.yaw)[:3, :3]
        distances.append(np.linalg.norm(np.maximum(np.abs(local) - np.array(piece.size) / 2, 0), axis=1))
    return np.concatenate(distances)


def moved(room, dx, dy):
    def shift(point):
        return (point[0] + dx, point[1] + dy, *point[2:])

    return replace(
        room,
        floor=tuple(map(shift, room.floor)),
        holes=tuple(tuple(map(shift, hole)) for hole in room.holes),
        openings=tuple(replace(opening, a=shift(opening.a), b=shift(opening.b)) for opening in room.openings),
        objects=tuple(replace(piece, center=shift(piece.center)) for piece in room.objects),
    )


def test_depth_is_planar_and_the_void_is_zero(empty, level_view, shoot):
    frame = shoot(build_room(HALL), level_view((0, 0, 1.5)))
    assert np.abs(frame.depth - 3).max() < 0.008  # a socket stands out by 7 mm
    assert np.median(frame.depth) == pytest.approx(3, abs=1e-4)
    assert (frame.shell == 1 + SHELL_CLASSES.index("wall")).all()

    frame = shoot(build_room(moved(HALL, 0, 50), shell=["floor"]), level_view((0, 49.2, 0.5)))
    floor = frame.shell == 1 + SHELL_CLASSES.index("floor")
    assert 0 < floor.mean() < 0.5
    assert np.abs(lifted(frame)[floor, 2]).max() < 0.001
    assert not frame.depth[~floor].any()


@pytest.mark.parametrize("intrinsics", [(40, 40, 31.5, 23.5), (45, 38, 25, 30), (38, 45, 40, 15.2)])
def test_masks_are_those_of_rays_through_pixel_centres(empty, level_view, shoot, intrinsics):
    view = level_view((0.013, 0, 1.507), intrinsics=intrinsics)
    frame = shoot(build_room(replace(HALL, objects=(crate(0, 2.5, 1.0, z=1.5),))), view)
    x, _, z = (view.position + 2 * view.rays() @ view.world_to_camera[:3, :3]).transpose(2, 0, 1)
    np.testing.assert_array_equal(frame.instances, (np.abs(x) < 0.5) & (np.abs(z - 1.5) < 0.5))


@pytest.mark.parametrize("offset", [(0, 0), (4_500_000.3, 5_600_000.7)])
def test_pixels_lift_onto_their_objects_also_in_survey_coordinates(empty, furnished, shoot, offset):
    room, rng = moved(furnished(1), *offset), np.random.default_rng(0)
    with staged(room, rng) as built:
        frames = [shoot(built, view) for view in choose_views(built, 2, rng, Rig((96, 72)))]
    assert len(frames) == 2
    for frame in frames:
        assert distance_to_boxes(frame, room).max() < 0.002
        assert ((frame.instances > 0) != (frame.shell > 0)).all()


def test_a_turned_scene_in_centimetres_gives_the_same_frame(empty, furnished, shoot):
    room = furnished(0)
    built = build_room(room, time="night")
    (view,) = choose_views(built, 1, np.random.default_rng(0), Rig((64, 48)))
    plain = shoot(built, view, normals=True)
    bpy.data.batch_remove(list(bpy.data.objects))
    matrix = placement(300, -200, 50, 0.5) @ np.diag([100, 100, 100, 1])
    scaled = shoot(build_room(room, time="night", matrix=matrix), view, normals=True)
    assert np.mean(plain.instances == scaled.instances) > 0.995
    assert np.median(np.abs(plain.depth - scaled.depth)) < 1e-4
    assert np.median(np.abs(plain.normals - scaled.normals)) < 1e-3
    assert np.abs(plain.image.astype(int) - scaled.image).mean() < 6


def test_labels_do_not_depend_on_threads_quality_or_earlier_frames(empty, furnished, shoot):
    built = build_room(furnished(4))
    first, view = choose_views(built, 2, np.random.default_rng(0), Rig((80, 60)))
    alone = shoot(built, view)
    with render.Renderer(built, RenderSettings("standard", normals=True, threads=3)) as renderer:
        renderer.render(first.resized((16, 16)))
        later = renderer.render(view)
    for name in ("instances", "shell", "depth"):
        assert getattr(alone, name).tobytes() == getattr(later, name).tobytes()


def test_normals_are_unit_vectors_in_the_cameras_frame(empty, level_view, shoot):
    room = replace(HALL, objects=(crate(0, 2),))
    frame = shoot(build_room(room), level_view((0, -0.5, 1)), normals=True)
    assert {tuple(normal) for normal in frame.normals[frame.instances == 1].round(3)} == {
        (0, 0, -1),
        (0, -1, 0),
    }
    np.testing.assert_allclose(np.linalg.norm(frame.normals, axis=-1), 1, atol=1e-5)


def test_an_amodal_mask_is_that_of_the_object_alone(empty, level_view, shoot):
    far, near, hidden = crate(0, 2.4, 1.0), crate(0.3, 1.2), crate(0, 2.95, 0.05, z=0.5)
    view = level_view((0, -0.5, 0.6))
    built = build_room(replace(HALL, objects=(far, near, hidden)))
    frame = shoot(built, view, amodal=True)
    assert set(frame.amodal) == {0, 1}
    assert frame.amodal[0].sum() > (frame.instances == 1).sum()
    assert all(piece.visible_camera for piece in built.pieces)
    built.pieces[1].hide_render = True
    np.testing.assert_array_equal(frame.amodal[0], shoot(built, view).instances == 1)


@pytest.mark.parametrize("time", ["day", "night"])
@pytest.mark.parametrize("window", [(), (Opening("window", (-1.0, 3.0), (1.0, 3.0)),)])
def test_no_view_is_black_or_burnt_out_even_without_lamps(empty, level_view, shoot, time, window):
    room = replace(HALL, openings=window, objects=(crate(0, 2),))
    image = shoot(build_room(room, time=time), level_view((0, -0.5, 1.2))).image
    assert 70 < image.mean() < 190
    assert np.mean(image.max(axis=-1) < 10) < 0.02
    assert np.mean(image.min(axis=-1) > 250) < 0.02


@pytest.mark.parametrize("quality", ["draft", "standard"])
def test_a_mirror_shows_what_is_behind_the_camera_and_keeps_its_own_label(empty, level_view, shoot, quality):
    mirror = Piece("mirror", (0, 2.98, 1.5), (1.2, 0.03, 1.6))
    built = build_room(replace(HALL, objects=(mirror, crate(0, 0.5, 1.0, z=1.5))))
    red = bpy.data.materials.new("red")
    red.diffuse_color = (0.8, 0.02, 0.02, 1)
    if red.node_tree:
        red.node_tree.nodes["Principled BSDF"].inputs["Base Color"].default_value = red.diffuse_color
    built.pieces[1].data.materials[0] = red
    frame = shoot(built, level_view((0, 1.8, 1.5)), quality=quality)
    assert frame.instances[24, 32] == 1
    assert frame.depth[24, 32] == pytest.approx(1.18, abs=0.02)
    assert frame.image[24, 32, 0] > 2 * int(frame.image[24, 32, 1])


@pytest.mark.parametrize("time", ["day", "night"])
def test_ending_bounces_on_the_shell_takes_noise_and_keeps_the_light(empty, level_view, time, monkeypatch):
    """Round a corner and behind a thin wall too, where the panorama sees nothing or the wrong side."""
    floor = ((0, 0), (5, 0), (5, 1.5), (3, 1.5), (3, 1.56), (5, 1.56), (5, 3), (2, 3), (2, 6), (0, 6))
    room = Room(
        floor, "office", openings=(Opening("window", (0, 0.5), (0, 2)),), objects=(crate(1, 2.5, 0.9),)
    )
    built = build_room(replace(room, style="random/3"), time=time, matrix=placement(3, 4, 5, 1))
    monkeypatch.setattr(render, "can_denoise", lambda: False)

    def light(view, shortcut, seed):
        with render.Renderer(built, RenderSettings(threads=1)) as renderer:
            return renderer.trace(view, render.Effort(4, shortcut, seed=seed))[0]

    for position in (1, 0.3, 1.2), (4, 0.2, 1.2), (4, 1.7, 1.2), (1, 4, 1.2):
        view = level_view(position, (32, 24))
        short, again, full, other = (light(view, cut, seed) for cut in (True, False) for seed in (1, 2))
        np.testing.assert_allclose(
            (short + again).mean(axis=(0, 1)), (full + other).mean(axis=(0, 1)), rtol=0.07
        )
        if position == (1, 0.3, 1.2):
            assert np.abs(short - again).mean() < 0.8 * np.abs(full - other).mean()


def test_a_linked_room_and_a_material_with_an_output_for_cycles_render(empty, level_view, shoot, tmp_path):
    other = build_room(moved(HALL, 20, 0)).collection
    name = other.name
    bpy.data.libraries.write(str(tmp_path / "other.blend"), {other})
    remove_room(other)
    with bpy.data.libraries.load(str(tmp_path / "other.blend"), link=True) as (_, wanted):
        wanted.collections = [name]
    empty.collection.children.link(wanted.collections[0])
    built = build_room(HALL)
    built.collection.objects["Wall"].active_material.node_tree.get_output_node("ALL").target = "CYCLES"
    assert 70 < shoot(built, level_view((0, 0, 1.5))).image.mean() < 190


def test_a_blender_without_a_denoiser_takes_more_samples(empty, level_view, shoot, monkeypatch):
    built, view = build_room(replace(HALL, objects=(crate(0, 2),))), level_view((0, -0.5, 1.2))
    smooth = shoot(built, view)
    monkeypatch.setattr(render, "can_denoise", lambda: False)
    grainy = shoot(built, view)
    assert 0 < np.abs(smooth.image.astype(int) - grainy.image).mean() < 8
    np.testing.assert_array_equal(smooth.instances, grainy.instances)


def test_rendering_leaves_the_users_scene_as_it_was(empty, level_view, shoot, block_counts, capfd):
    built = build_room(HALL)
    empty.render.filepath, empty.render.resolution_percentage, empty.render.use_border = "//mine", 30, True
    empty.render.border_max_x, empty.world = 0.5, bpy.data.worlds.new("mine")
    before = (empty.render.engine, empty.cycles.samples, block_counts())
    looks = {thing: (thing.visible_camera, thing.active_material) for thing in empty.objects}
    capfd.readouterr()
    assert shoot(built, level_view((0, 0, 1.5))).depth.all()
    assert (empty.render.engine, empty.cycles.samples, block_counts()) == before
    assert {thing: (thing.visible_camera, thing.active_material) for thing in empty.objects} == looks
    assert (empty.render.filepath, empty.camera, bpy.context.scene) == ("//mine", None, empty)
    assert capfd.readouterr().out == ""


def test_a_missing_gpu_is_refused_with_the_devices_that_there_are():
    assert choose_device("auto") == [*gpus(), "cpu"][0]
    with pytest.raises(InputError, match=r"'cuda:77'.*auto, cpu"):
        choose_device("cuda:77")


def test_workers_take_the_gpus_in_turn_unless_one_is_named(monkeypatch):
    monkeypatch.setattr(devices, "gpus", lambda: ["OPTIX:0", "OPTIX:1"])
    for name, numbers in ("auto", "010"), ("cuda", "010"), ("cuda:1", "111"):
        assert [choose_device(name, worker) for worker in range(3)] == [f"OPTIX:{n}" for n in numbers]
    with pytest.raises(InputError, match="cuda:0, cuda:1"):
        choose_device("cuda:7")


@pytest.mark.slow
def test_two_hundred_frames_are_exact_full_and_well_exposed(empty, furnished):
    distances, counts, means = [], [], []
    for number in range(50):
        room, rng = furnished(number), np.random.default_rng(number)
        with staged(room, rng) as built, render.Renderer(built, RenderSettings("draft")) as renderer:
            for frame in map(renderer.render, choose_views(built, 4, rng, Rig((128, 96)))):
                distances.append(distance_to_boxes(frame, room))
                counts.append(len(np.unique(frame.instances[frame.instances > 0])))
                means.append(frame.image.mean())
    within, full = np.mean(np.concatenate(distances) < 0.02), np.mean(np.array(counts) >= 3)
    print(
        f"{len(counts)} frames, {within:.4%} within 2 cm, {full:.1%} full, means {min(means)} to {max(means)}"
    )
    assert len(counts) >= 195
    assert min(counts) >= 1
    assert within >= 0.998
    assert full >= 0.95
    assert 50 < min(means) < max(means) < 200
