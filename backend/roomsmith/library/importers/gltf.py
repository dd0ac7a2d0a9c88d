"""glTF and GLB, through trimesh."""

import base64
import io
import json
import struct
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

import numpy as np
import trimesh
from PIL import Image

from ...core.errors import InputError
from ...core.library_mesh import Finish, Mesh
from ..store import Store, check_pixels
from .files import Files
from .found import MAX_TRIANGLES, Y_UP_TO_Z_UP, Found, check_triangles, cleaned, joined

# trimesh would ignore these, and give a wrong mesh or look.
_BEYOND_TRIMESH = {
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
}


class GltfFile:
    def __init__(self, files: Files, path: str) -> None:
        """Checks that all that the file needs is at hand, and within limits."""
        self._data = files.read(path)
        self._binary = self._data[:4] == b"glTF"
        try:
            text = (
                self._data[20 : 20 + struct.unpack_from("<I", self._data, 12)[0]]
                if self._binary
                else self._data
            )
            self._header: dict[str, Any] = json.loads(text)
            self._about = self._header["asset"]
        except (ValueError, KeyError, TypeError, struct.error) as error:
            raise InputError("is not a glTF file, or is cut short. Export it again.") from error
        longest = max((accessor["count"] for accessor in self._header.get("accessors", ())), default=0)
        if longest > 3 * MAX_TRIANGLES:
            check_triangles(longest // 3 + 1)
        self._notes: list[str] = []
        self._beside: dict[str, bytes] = {}
        for kind in ("buffers", "images"):
            for uri in (entry.get("uri", "data:") for entry in self._header.get(kind, ())):
                if uri.startswith("data:"):
                    continue
                if found := files.find(unquote(uri), path):
                    self._beside[uri] = self._beside[unquote(uri)] = files.read(found)
                elif kind == "buffers":
                    raise InputError(
                        f"its data file {unquote(uri)[:200]} is missing. Put it beside the .gltf."
                    )
                else:
                    self._notes.append(f"{unquote(uri)[-80:]} is missing")
        self._check_pictures()

    def _check_pictures(self) -> None:
        """trimesh would drop a broken or huge texture without a word, and Blender would unpack it."""
        buffers = [self._content(buffer) for buffer in self._header.get("buffers", ())]
        for number, image in enumerate(self._header.get("images", ())):
            if "bufferView" in image:
                view = self._header["bufferViews"][image["bufferView"]]
                data = buffers[view["buffer"]][view.get("byteOffset", 0) :][: view["byteLength"]]
            else:
                data = self._content(image)
            try:
                if data:  # else it is noted as missing
                    check_pixels(Image.open(io.BytesIO(data)))
            except OSError:
                name = unquote(image["uri"]) if image.get("uri") in self._beside else f"texture {number}"
                self._notes.append(f"{name[-80:]} is not a readable picture")

    def _content(self, entry: dict[str, Any]) -> memoryview:
        """Of a buffer or an image. One with no address is a .glb's second chunk."""
        uri = entry.get("uri")
        if uri is None:
            return memoryview(self._data)[28 + struct.unpack_from("<I", self._data, 12)[0] :]
        inline = uri.startswith("data:")
        return memoryview(base64.b64decode(uri.partition(",")[2]) if inline else self._beside.get(uri, b""))

    @property
    def needs_blender(self) -> bool:
        return not _BEYOND_TRIMESH.isdisjoint(self._header.get("extensionsUsed", ()))

    def described(self, mesh: Mesh, name: str) -> Found:
        """The mesh with what the header says of it. Sketchfab keeps author and licence in `extras`."""
        extras = self._about.get("extras")
        said = (
            {k.lower(): v for k, v in extras.items() if isinstance(v, str)}
            if isinstance(extras, dict)
            else {}
        )
        return Found(
            mesh,
            name,
            frame="usual",
            tags=tuple(said[key] for key in ("title", "tags") if key in said),
            groups=tuple(said[key] for key in ("category",) if key in said),
            author=said.get("author") or str(self._about.get("copyright", "")),
            licence=said.get("license") or said.get("licence", ""),
            notes=tuple(self._notes),
        )

    def mesh(self, store: Store) -> Mesh:
        scene = trimesh.load_scene(
            io.BytesIO(self._data if self._binary else json.dumps(self._header).encode()),
            file_type="glb" if self._binary else "gltf",
            resolver=trimesh.resolvers.ZipResolver(self._beside),
        )
        surfaces = {name: g for name, g in scene.geometry.items() if isinstance(g, trimesh.Trimesh)}
        placed = [scene.graph[node] for node in sorted(scene.graph.nodes_geometry)]
        placed = [(m, name) for m, name in placed if name in surfaces and np.linalg.det(m[:3, :3]) != 0]
        check_triangles(sum(len(surfaces[name].faces) for _, name in placed))
        finishes = _Finishes(self._header, store)
        meshes = {name: _part(surface, finishes) for name, surface in surfaces.items()}
        parts = []
        for matrix, name in placed:
            part = meshes[name].transformed(matrix[:3, :3])
            parts.append(replace(part, vertices=part.vertices + matrix[:3, 3]))
        return cleaned(joined(parts)).transformed(Y_UP_TO_Z_UP)


class _Finishes:
    def __init__(self, header: dict[str, Any], store: Store) -> None:
        self._store = store
        self._stored: dict[int, str] = {}
        self._extensions = {m.get("name"): m.get("extensions", {}) for m in header.get("materials", ())}

    def _picture(self, picture: Image.Image | None) -> str | None:
        if picture is not None and id(picture) not in self._stored:
            self._stored[id(picture)] = self._store.put_picture(picture)
        return self._stored.get(id(picture))

    def of(self, material: Any) -> Finish:
        factor = (255,) * 4 if material.baseColorFactor is None else material.baseColorFactor.tolist()
        red, green, blue, alpha = (round(channel / 255, 4) for channel in factor)
        glass = self._extensions.get(material.name, {}).get("KHR_materials_transmission", {})
        picture = material.baseColorTexture
        return Finish(
            name=str(material.name or "")[:60],
            color=(red, green, blue),
            roughness=1.0 if material.roughnessFactor is None else float(material.roughnessFactor),
            metallic=1.0 if material.metallicFactor is None else float(material.metallicFactor),
            transmission=float(
                glass.get("transmissionFactor", 1 - alpha if material.alphaMode == "BLEND" else 0)
            ),
            texture=self._picture(picture),
            cutout=material.alphaMode in ("MASK", "BLEND")
            and picture is not None
            and picture.has_transparency_data,
            normal_map=self._picture(material.normalTexture),
            gloss_map=self._picture(material.metallicRoughnessTexture),
        )


def _part(surface: Any, finishes: _Finishes) -> Mesh:
    faces, visual = np.asarray(surface.faces), surface.visual
    if faces.size and faces.max() >= len(surface.vertices):
        raise InputError("a face names a vertex that is not there. Export it again.")
    mesh = Mesh(np.asarray(surface.vertices), faces, np.zeros(len(faces), dtype=int), (Finish(),))
    if "vertex_normals" in surface._cache:  # the file's own; the property would make some up
        mesh = replace(mesh, normals=surface.vertex_normals[faces])
    if visual.kind == "texture":
        mesh = replace(mesh, finishes=(finishes.of(visual.material),))
        mesh = mesh if visual.uv is None else replace(mesh, uvs=np.asarray(visual.uv)[faces])
        colors = visual.vertex_attributes.data.get("color")
    else:
        colors = visual.vertex_colors if visual.kind == "vertex" else None
    if colors is None or mesh.finishes[0].texture:
        return mesh
    tint = mesh.finishes[0].color if visual.kind == "texture" else 1.0
    shares = np.asarray(colors)[:, :3] / (np.iinfo(colors.dtype).max if colors.dtype.kind in "iu" else 1)
    return replace(mesh, colors=(shares * tint)[faces], finishes=(replace(mesh.finishes[0], painted=True),))
