"""Builds the Blender extension, dist/roomsmith-<version>.zip. Needs only the standard library.

The zip holds the package twice. Blender unpacks the wheel in `wheels/`, which has no weights. Set Up installs
the one in `backend/`, which has them, and which does not depend on bpy.
"""

import argparse
import base64
import hashlib
import io
import json
import runpy
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGE, ADDON = ROOT / "backend" / "roomsmith", ROOT / "blender_addon"
MANIFEST = "blender_manifest.toml"
PURE_WHEEL = b"Wheel-Version: 1.0\nGenerator: build_addon\nRoot-Is-Purelib: true\nTag: py3-none-any\n"

Files = dict[str, bytes]


def files_under(folder: Path, prefix: str = "") -> Files:
    paths = (path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file())
    wanted = (path for path in paths if not any(part.startswith((".", "__pycache__")) for part in path.parts))
    return {prefix + path.as_posix(): (folder / path).read_bytes() for path in wanted}


def zipped(files: Files) -> bytes:
    """The same files give the same bytes."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as output:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            packed = name.endswith((".whl", ".safetensors"))  # these hardly shrink
            output.writestr(entry, content, zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED)
    return archive.getvalue()


def wheel(files: Files, release: str, metadata: list[str]) -> tuple[str, bytes]:
    """Its file name and content. Blender and pip pass over a version that they already have, so the version
    ends in a digest of the content."""
    records = {name: f"sha256={_digest(content)},{len(content)}" for name, content in files.items()}
    version = f"{release}+h{hashlib.sha256(json.dumps([records, metadata]).encode()).hexdigest()[:12]}"
    info = f"roomsmith-{version}.dist-info"
    head = ["Metadata-Version: 2.1", "Name: roomsmith", f"Version: {version}"]
    described = {
        f"{info}/METADATA": "\n".join([*head, *metadata, ""]).encode(),
        f"{info}/WHEEL": PURE_WHEEL,
        f"{info}/entry_points.txt": b"[console_scripts]\nroomsmith = roomsmith.cli.main:main\n",
        f"{info}/LICENSE": (ROOT / "LICENSE").read_bytes(),
    }
    records |= {name: f"sha256={_digest(content)},{len(content)}" for name, content in described.items()}
    record = "".join(f"{name},{entry}\n" for name, entry in (records | {f"{info}/RECORD": ","}).items())
    return f"roomsmith-{version}-py3-none-any.whl", zipped(
        files | described | {f"{info}/RECORD": record.encode()}
    )


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()


def build(folder: Path) -> Path:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    release = runpy.run_path(str(PACKAGE / "__init__.py"))["__version__"]
    package = files_under(PACKAGE, "roomsmith/")
    code = {name: content for name, content in package.items() if not name.endswith(".safetensors")}
    needs = [f"Requires-Dist: {need}" for need in project["dependencies"] if not need.startswith("bpy")]
    for_blender, for_backend = wheel(code, release, []), wheel(package, release, needs)

    files = files_under(ADDON) | {"LICENSE": (ROOT / "LICENSE").read_bytes()}
    files |= {f"wheels/{for_blender[0]}": for_blender[1], f"backend/{for_backend[0]}": for_backend[1]}
    files[MANIFEST] = (
        f'version = "{release}"\nwheels = ["./wheels/{for_blender[0]}"]\n'.encode() + files[MANIFEST]
    )
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"roomsmith-{release}.zip"
    path.write_bytes(zipped(files))
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-o", "--out", type=Path, default=ROOT / "dist", help="the folder for the zip")
    print(build(parser.parse_args().out))
