"""Measures building a room in Blender beside Blender's own import of it, and what each quality costs.

python scripts/benchmarks/scene.py build [--count 30]
python scripts/benchmarks/scene.py quality [--count 6] [--size 320 240]
"""

import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import bpy
import click
import numpy as np

from roomsmith.blender.cameras import choose_views
from roomsmith.blender.develop import develop, exposure
from roomsmith.blender.export import export_room
from roomsmith.blender.frames import QUALITIES, RenderSettings, Rig, View
from roomsmith.blender.quiet import quiet
from roomsmith.blender.render import Effort, Renderer
from roomsmith.blender.scene import BuiltRoom, build_room
from roomsmith.blender.studio import empty_scene, staged
from roomsmith.core.categories import ROOM_TYPES
from roomsmith.core.room import Room
from roomsmith.layout.floors import random_floor
from roomsmith.layout.furnish import Furnisher


def generated_rooms(count: int, seed: int = 0) -> Iterator[Room]:
    """The room types in turn, as the product furnishes them."""
    floors = (
        (number, random_floor(np.random.default_rng([seed, number]), ROOM_TYPES[number % len(ROOM_TYPES)]))
        for number in range(count)
    )
    for room in Furnisher(device="cpu").furnish(floors, seed):
        if isinstance(room, Exception):
            raise room
        yield room


def converged_image(built: BuiltRoom, view: View, samples: int) -> np.ndarray:
    with Renderer(built) as renderer:
        effort = Effort(samples, shortcut=False, firefly=0, seed=1)  # shares no sample with what it judges
        light = renderer.trace(view, effort)[0]
    return develop(light, exposure(light))


def psnr(image: np.ndarray, reference: np.ndarray) -> float:
    return float(10 * np.log10(255**2 / np.mean((image.astype(float) - reference) ** 2)))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--count", default=30)
def build(count: int) -> None:
    """Each room is built before it is exported, so its textures have yet to be drawn."""
    rows = []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "room.glb"
        for room in generated_rooms(count):
            empty_scene()
            start = time.perf_counter()
            build_room(room).depsgraph()
            building = time.perf_counter() - start
            triangles = sum(len(mesh.loop_triangles) for mesh in bpy.data.meshes)
            export_room(room, path)
            empty_scene()
            start = time.perf_counter()
            with quiet():
                bpy.ops.import_scene.gltf(filepath=str(path))
            bpy.context.view_layer.update()
            rows.append((building, time.perf_counter() - start, triangles))
    built, imported, sizes = np.array(rows).T
    print(f"{count} rooms, Blender {bpy.app.version_string}")
    print(f"build: median {np.median(built):.3f} s; import of the .glb: median {np.median(imported):.3f} s")
    ratios = built / imported
    print(f"build / import: {built.sum() / imported.sum():.2f} in all, {ratios.max():.2f} at worst")
    print(f"triangles: median {np.median(sizes):,.0f}, most {sizes.max():,.0f}")


@main.command()
@click.option("--count", default=6, help="Rooms, with one view each.")
@click.option("--size", default=(320, 240), type=(int, int))
@click.option("--samples", default=512, help="Of the converged render.")
@click.option("--quality", "names", multiple=True, default=QUALITIES, type=click.Choice(QUALITIES))
def quality(count: int, size: tuple[int, int], samples: int, names: list[str]) -> None:
    """PSNR in 8-bit sRGB against a fully traced render, each picture exposed on its own."""
    rows: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
    for number, room in enumerate(generated_rooms(count)):
        with staged(room, rng := np.random.default_rng(number)) as built:
            for view in choose_views(built, 1, rng, Rig(size)):
                reference = converged_image(built, view, samples)
                for name in names:
                    with Renderer(built, RenderSettings(name)) as renderer:
                        start = time.perf_counter()
                        image = renderer.render(view).image
                        rows[name].append((time.perf_counter() - start, psnr(image, reference)))
    for name, measured in rows.items():
        seconds, scores = np.array(measured).T
        print(f"{name}: {seconds.mean():.2f} s a frame, {scores.mean():.1f} dB, by view {scores.round(1)}")


if __name__ == "__main__":
    main()
