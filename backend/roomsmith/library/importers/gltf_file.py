"""A glTF or GLB file, with all that it names at hand and within limits."""

import base64
import json
import struct
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

from ...core.errors import InputError
from ...core.library_mesh import Mesh
from ..store import Store
from .files import MAX_FILE_BYTES, Files
from .found import Found
from .meshes import MAX_TRIANGLES, check_triangles
from .textures import RECENT, Textures

# trimesh would ignore these, and give a wrong mesh or look.
_BEYOND_TRIMESH = {
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
}
_ABOUT_LOOKS = ("KHR_materials_", "KHR_lights_", "KHR_texture_basisu", "EXT_texture_")
TRIANGLES, _FAN = 4, 6  # modes of a primitive; points and lines come before, strips between
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}
_MAX_NUMBERS = 50 * MAX_TRIANGLES
_MAX_PARTS, _MAX_NESTING = 50_000, 200


class GltfFile:
    def __init__(self, files: Files, path: str, store: Store) -> None:
        self._path, self.textures = path, Textures(files, store)
        self.header, self._chunk = _unpacked(files.read(path))
        self._check_work()
        self.picture = lru_cache(RECENT)(self._picture)
        self.buffers: list[bytes] = []
        for number, buffer in enumerate(self.header.get("buffers", ())):
            self.buffers.append(self._buffer(buffer.get("uri"), number))
            if sum(map(len, self.buffers)) > MAX_FILE_BYTES:
                raise InputError(f"its data is over the limit of {MAX_FILE_BYTES >> 20} MiB. Decimate it.")
        views = self.header.get("bufferViews", ())
        if not self.needs_blender and any(len(self._view(view)) != view["byteLength"] for view in views):
            raise InputError("its data is cut short. Export it again.")

    def _buffer(self, uri: str | None, number: int) -> bytes:
        if uri is None:
            return b"" if number else self._chunk
        if uri.startswith("data:"):
            return base64.b64decode(uri.partition(",")[2])
        if found := self.textures.files.find(self._reference(uri), self._path):
            return self.textures.files.read(found)
        raise InputError(f"its data file {unquote(uri)[:200]} is missing. Put it beside the .gltf.")

    def _reference(self, uri: str) -> str:
        """Addresses should be escaped, but not all exporters do so."""
        return uri if "%" in uri and self.textures.files.find(uri, self._path) else unquote(uri)

    def _view(self, view: dict[str, Any]) -> memoryview:
        return memoryview(self.buffers[view["buffer"]])[view.get("byteOffset", 0) :][: view["byteLength"]]

    def _picture(self, number: int) -> tuple[str, bytes | None]:
        """Its name and its file. One that is missing is noted."""
        image = self.header["images"][number]
        if "bufferView" in image:
            return f"texture {number}", bytes(self._view(self.header["bufferViews"][image["bufferView"]]))
        if image["uri"].startswith("data:"):
            return f"texture {number}", base64.b64decode(image["uri"].partition(",")[2])
        name = self._reference(image["uri"])
        return name, self.textures.read(name, self._path)

    def _check_work(self) -> None:
        """A few bytes of header can ask for gigabytes, or for ever."""
        accessors = self.header.get("accessors", [])
        numbers = [abs(accessor["count"]) * _WIDTHS[accessor.get("type", "SCALAR")] for accessor in accessors]
        primitives = list(self.primitives())
        read = [number for p in primitives for number in (*p["attributes"].values(), p.get("indices"))]
        viewed = sum(abs(view["byteLength"]) for view in self.header.get("bufferViews", ())) // 4
        if max(sum(numbers), sum(numbers[n] for n in read if n is not None), viewed) > _MAX_NUMBERS:
            raise InputError(f"its data is over the limit of {MAX_TRIANGLES:,} triangles. Decimate it.")
        triangles, parts = 0, len(primitives)
        for node in self._shown_nodes():
            shown = self.header["meshes"][node["mesh"]]["primitives"] if "mesh" in node else ()
            if (parts := parts + 1 + len(shown)) > _MAX_PARTS:
                raise InputError(f"has over {_MAX_PARTS:,} parts. Join them, and export it again.")
            for primitive in shown:
                corners = abs(
                    accessors[primitive.get("indices", primitive["attributes"]["POSITION"])]["count"]
                )
                mode = primitive.get("mode", TRIANGLES)
                triangles += corners // 3 if mode == TRIANGLES else corners * (mode > TRIANGLES)
        check_triangles(triangles)

    def _shown_nodes(self) -> Iterator[dict[str, Any]]:
        nodes = self.header.get("nodes", [])
        if not self.header.get("scenes"):
            children = {child for node in nodes for child in node.get("children", ())}
            self.header |= {"scene": 0, "scenes": [{"nodes": sorted(set(range(len(nodes))) - children)}]}
        level, seen = self.header["scenes"][self.header.get("scene", 0)].get("nodes", []), set()
        for _ in range(_MAX_NESTING):
            for number in level:
                if number in seen or number < 0:
                    raise InputError("its nodes form a loop, or share a child. Export it again.")
                seen.add(number)
                yield nodes[number]
            level = [child for number in level for child in nodes[number].get("children", ())]
        if level:
            raise InputError(
                f"its nodes are nested over {_MAX_NESTING} deep. Join them, and export it again."
            )

    def primitives(self) -> Iterator[dict[str, Any]]:
        return (primitive for mesh in self.header.get("meshes", ()) for primitive in mesh["primitives"])

    @property
    def needs_blender(self) -> bool:
        """Whether it uses a feature that trimesh would misread in silence."""
        header = self.header
        read = [
            (name, header["accessors"][number])
            for primitive in self.primitives()
            for name, number in (*primitive["attributes"].items(), ("indices", primitive.get("indices")))
            if number is not None
        ]
        return (
            not _BEYOND_TRIMESH.isdisjoint(header.get("extensionsUsed", ()))
            or any(not name.startswith(_ABOUT_LOOKS) for name in header.get("extensionsRequired", ()))
            or any("sparse" in a or (a.get("normalized") and "COLOR" not in name) for name, a in read)
            or any(primitive.get("mode") == _FAN for primitive in self.primitives())
            or any("skin" in node for node in header.get("nodes", ()))
            or any(any(e.get("weights", ())) for kind in ("meshes", "nodes") for e in header.get(kind, ()))
        )

    def described(self, mesh: Mesh, name: str) -> Found:
        """The mesh with what the header says of it. Sketchfab keeps author and licence in `extras`."""
        about = self.header["asset"]
        extras = about["extras"] if isinstance(about.get("extras"), dict) else {}
        said = {key.lower(): value for key, value in extras.items() if isinstance(value, str)}
        return Found(
            mesh,
            name,
            frame="usual",
            tags=tuple(said[key] for key in ("title", "tags") if key in said),
            groups=tuple(said[key] for key in ("category",) if key in said),
            author=said.get("author") or str(about.get("copyright") or ""),
            licence=said.get("license") or said.get("licence", ""),
            notes=tuple(self.textures.notes),
        )


def _number(text: str) -> float:
    """The specification lets an index be written as 3.0."""
    return int(number) if (number := float(text)).is_integer() and abs(number) < 2**32 else number


def _unpacked(data: bytes) -> tuple[dict[str, Any], bytes]:
    """The header, and a GLB's binary chunk."""
    try:
        text, chunk = data, b""
        if data[:4] == b"glTF":
            (length,) = struct.unpack_from("<I", data, 12)
            text, chunk = data[20 : 20 + length], data[28 + length :]
        header = json.loads(text, parse_float=_number)
        version = str(header["asset"].get("version", "2.0"))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError, struct.error) as error:
        raise InputError("is not a glTF file, or is cut short. Export it again.") from error
    if version.partition(".")[0] != "2":
        raise InputError(f"is of glTF version {version[:20]}. Export it as glTF 2.0.")
    return header, chunk
