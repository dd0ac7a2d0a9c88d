"""FBX, .blend and compressed glTF, which only Blender reads. It runs as a process of its own, so that the
backend needs no bpy and a file that crashes it costs only itself."""

import json
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path, PureWindowsPath
from typing import Any

from ...core.errors import InputError
from ...core.launcher import blender_command
from ...core.library_mesh import Mesh
from ..store import Store
from .files import Folder
from .found import Found
from .gltf_file import GltfFile
from .gltf_mesh import gltf_mesh
from .meshes import MAX_TRIANGLES, check_triangles
from .textures import within_limits

_SCRIPT = Path(__file__).parents[2] / "blender" / "convert_assets.py"
_REPLY = "roomsmith-reply:"  # sets answers apart from Blender's own output
_PATIENCE = 1800  # seconds for one file, which may hold hundreds of assets
_CATALOGS = "blender_assets.cats.txt"


class Converter:
    def __init__(self, blender: Path | None, store: Store) -> None:
        """`blender`: the program to use in place of the `bpy` package."""
        self._blender, self._store = blender, store
        self._process: subprocess.Popen[str] | None = None

    def close(self) -> None:
        if self._process is not None:
            with suppress(OSError), self._process as process:
                process.kill()
            self._process = None

    def read(self, files: Folder, path: str) -> Iterator[Found | InputError]:
        """A .blend gives its assets, or else its scene as one."""
        with tempfile.TemporaryDirectory(prefix="roomsmith-") as temporary:
            file, folder = files.root / path, Path(temporary)
            opened = self._ask("open", file=str(file), root=str(files.root), folder=temporary)
            faults = {p["name"]: _fetch(p, files, path, folder) for p in opened["pictures"]}
            for asset in self._ask("convert", folder=temporary, max_triangles=MAX_TRIANGLES)["assets"]:
                try:
                    notes = (*opened["notes"], *(_note(faults.get(name), name) for name in asset["lost"]))
                    yield replace(self._found(asset, file, folder), notes=notes)
                except InputError as error:
                    yield InputError(f"{asset['name']}: {error}") if asset["name"] else error

    def read_gltf(self, gltf: GltfFile) -> Mesh:
        """Blender gets a copy that names no file but ours."""
        with tempfile.TemporaryDirectory(prefix="roomsmith-") as temporary:
            folder = Path(temporary)
            header: dict[str, Any] = gltf.header | {"buffers": [], "images": []}
            for number, data in enumerate(gltf.buffers):
                (folder / f"{number}.bin").write_bytes(data)
                header["buffers"].append({"uri": f"{number}.bin", "byteLength": len(data)})
            for number in range(len(gltf.header.get("images", ()))):
                if picture := gltf.picture(number)[1]:
                    (folder / f"texture {number}").write_bytes(within_limits(picture))
                header["images"].append({"uri": f"texture%20{number}"})
            (folder / "copy.gltf").write_text(json.dumps(header))
            (found,) = self.read(Folder(folder), "copy.gltf")
        if isinstance(found, InputError):
            raise found
        gltf.textures.notes += [note for note in found.notes if not note.endswith("is missing")]
        return found.mesh

    def _found(self, asset: dict[str, Any], path: Path, folder: Path) -> Found:
        check_triangles(asset["triangles"])
        mesh = gltf_mesh(GltfFile(Folder(folder), asset["mesh"], self._store))
        if asset["materials"]:
            original = self._store.put((folder / asset["blend"]).read_bytes(), ".blend")
            finishes = (
                replace(f, original=original) if f.name in asset["materials"] else f for f in mesh.finishes
            )
            mesh = replace(mesh, finishes=tuple(finishes))
        return Found(
            mesh,
            name=asset["name"] or path.stem,
            frame="usual",
            tags=(*asset["tags"], path.stem),
            groups=_catalog(path, asset["catalog"]),
            author=asset["author"],
            licence=asset["licence"],
            part=asset["name"],
        )

    def _start(self) -> "subprocess.Popen[str]":
        if self._blender is None and not find_spec("bpy"):
            raise InputError(
                "only Blender reads it, and this Python has no bpy. Name the program with --blender."
            )
        code = f"import runpy; runpy.run_path({str(_SCRIPT)!a}, run_name='__main__')"
        command, pipe = blender_command(self._blender or sys.executable, code), subprocess.PIPE
        try:
            return subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
            )
        except OSError as error:
            raise InputError(f"{command[0]} cannot be started: {error.strerror}. Check --blender.") from error

    def _ask(self, step: str, **arguments: Any) -> dict[str, Any]:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(_PATIENCE, process.kill)
        watchdog.start()
        last = ""
        try:
            with suppress(OSError):
                print(json.dumps([step, arguments]), file=process.stdin, flush=True)
            for line in process.stdout:
                if line.startswith(_REPLY):
                    reply = json.loads(line.removeprefix(_REPLY))
                    if "error" in reply:
                        raise InputError(f"Blender cannot read it ({reply['error']}). Export it again.")
                    return reply
                last = line.strip() or last
        finally:
            watchdog.cancel()
        self.close()
        raise InputError(f"Blender stopped while reading it ({last[:200] or 'no message'}). Export it again.")


def _fetch(picture: dict[str, Any], files: Folder, owner: str, folder: Path) -> InputError | str:
    """Puts a checked copy of a picture where Blender looks for it. Returns what to say if it is lost."""
    target, name = folder / picture["file"], PureWindowsPath(picture["path"]).name or picture["name"]
    try:
        if target.exists():  # it was packed in the file
            data = target.read_bytes()
            target.unlink()
        elif found := files.find(picture["path"], owner):
            data = files.read(found)
        else:
            return f"{name} is missing"
        target.write_bytes(within_limits(data))
    except InputError as error:
        return error
    return f"{name} is not a readable picture"


def _note(fault: InputError | str | None, picture: str) -> str:
    """A picture past a limit costs the assets that use it, and no others."""
    if isinstance(fault, InputError):
        raise fault
    return fault or f"{picture} is missing"


def _catalog(path: Path, catalog_id: str) -> tuple[str, ...]:
    """The asset's catalog and those above it. The library's folder lists them as UUID:path:name."""
    listing = next((p for folder in path.resolve().parents if (p := folder / _CATALOGS).is_file()), None)
    for line in listing.read_text(encoding="utf-8-sig", errors="replace").splitlines() if listing else ():
        if catalog_id and line.startswith(f"{catalog_id}:"):
            return tuple(reversed(line.split(":")[1].split("/")))
    return ()
