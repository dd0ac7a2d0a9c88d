"""Times `roomsmith library add` at a usual size and at ten times that, and on bombs. Needs Linux.

python scripts/benchmarks/library_add.py
"""

import json
import resource
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import trimesh
from PIL import Image

MEMORY_CAP = 2 * 1024**3
TRIANGLE = "v 0 0 0\nv 2 0 0\nv 0 0 -1\nf 1 2 3\n"
# Its own process reports the peak, since a child's account starts at the size of its parent.
COMMAND = """
import atexit, pathlib, re, time
from roomsmith.cli.main import main
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", status.read_text())[1]))
main()
"""


def wavy_sofa(suffix: str, triangles: int, folder: Path) -> None:
    side = round((triangles / 2) ** 0.5) + 1
    u, v = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j].reshape(2, -1)
    points = np.column_stack([2 * u, 0.4 + 0.4 * np.sin(9 * u) * np.cos(7 * v), 0.9 * v])
    first = (np.arange(side - 1)[:, None] * side + np.arange(side - 1)).reshape(-1, 1, 1)
    faces = (first + np.array([(0, 1, side), (1, side + 1, side)])).reshape(-1, 3)
    normals = np.tile((0.0, 1.0, 0.0), (len(points), 1))
    mesh = trimesh.Trimesh(points, faces, vertex_normals=normals, process=False)
    mesh.visual = trimesh.visual.TextureVisuals(uv=np.column_stack([u, v]))
    mesh.export(folder / f"sofa{suffix}", include_normals=True)


def many_rugs(count: int, folder: Path) -> None:
    for number in range(count):
        (folder / f"rug {number}.obj").write_text(TRIANGLE.replace("v 2", f"v {1 + number / count}"))


def zip_bomb(folder: Path) -> None:
    with zipfile.ZipFile(folder / "bomb.sh3f", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "PluginFurnitureCatalog.properties", "model#1=a.obj\nwidth#1=9\ndepth#1=9\nheight#1=9"
        )
        archive.writestr("a.obj", b"\n" * 400 * 1024**2)


def picture_bomb(folder: Path) -> None:
    Image.new("1", (12_000, 12_000)).save(folder / "a.png")
    (folder / "rug.mtl").write_text("newmtl a\nmap_Kd a.png")
    (folder / "rug.obj").write_text(f"usemtl a\n{TRIANGLE}")


def gltf_bomb(header: dict, folder: Path) -> None:
    (folder / "bomb.gltf").write_text(json.dumps({"asset": {"version": "2.0"}} | header))


CASES: dict[str, Callable[[Path], None]] = {
    **{f"{n:,} triangles, {s}": partial(wavy_sofa, s, n) for s in (".obj", ".glb") for n in (10**5, 10**6)},
    **{f"{count:,} small assets": partial(many_rugs, count) for count in (200, 2000)},
    "zip bomb": zip_bomb,
    "picture bomb": picture_bomb,
    "accessor bomb": partial(gltf_bomb, {"accessors": [{"count": 10**6, "type": "MAT4"}] * 1000}),
    "node loop": partial(gltf_bomb, {"nodes": [{"children": [0]}], "scenes": [{"nodes": [0]}]}),
}


def main() -> None:
    print(f"CPU time with start-up, under a cap of {MEMORY_CAP >> 30} GiB")
    for title, write in CASES.items():
        with tempfile.TemporaryDirectory() as folder:
            (source := Path(folder, "source")).mkdir()
            write(source)
            result = subprocess.run(
                [sys.executable, "-c", COMMAND, "library", "add", source, "--out", Path(folder, "library")],
                capture_output=True,
                text=True,
                preexec_fn=partial(resource.setrlimit, resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
            )
        seconds, kilobytes = map(float, result.stdout.split()[-2:])
        said = result.stderr.partition("\n")[0].partition(": ")[2]
        print(f"{title:28}{seconds:6.1f} s{kilobytes / 1024:6.0f} MiB  exit {result.returncode}  {said[:70]}")


if __name__ == "__main__":
    main()
