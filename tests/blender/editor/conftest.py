"""These tests also run on other versions of bpy, where only pytest is installed beside it."""

import bpy
import pytest

QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Maker:
    def mesh(self, points, faces, edges=(), name="Plan", **attributes):
        mesh = bpy.data.meshes.new(name)
        mesh.from_pydata([(*point, 0)[:3] for point in points], edges, faces)
        return self.linked(name, mesh, **attributes)

    def polygon(self, points, **options):
        return self.mesh(points, [list(range(len(points)))], **options)

    def plane(self, width, depth, **options):
        return self.polygon([(0, 0), (width, 0), (width, depth), (0, depth)], **options)

    def boxes(self, *bounds, name="Box", **options):
        """Each as its x, y and z ranges."""
        points = [(x, y, z) for xs, ys, zs in bounds for x in xs for y in ys for z in zs]
        faces = [[8 * box + corner for corner in quad] for box in range(len(bounds)) for quad in QUADS]
        return self.mesh(points, faces, name=name, **options)

    def linked(self, name, data, **attributes):
        thing = bpy.data.objects.new(name, data)
        bpy.context.scene.collection.objects.link(thing)
        for key, value in attributes.items():
            setattr(thing, key, value)
        bpy.context.view_layer.update()
        return thing


@pytest.fixture
def make():
    """Makes objects in a new, empty file."""
    bpy.ops.wm.read_homefile(use_empty=True, use_factory_startup=True)
    return Maker()
