"""Wavefront MTL materials, as physically based ones."""

import io
import posixpath
import re
from collections.abc import Callable
from functools import partial
from pathlib import PureWindowsPath

from PIL import Image

from ...core.library_mesh import Finish
from ..store import Store
from .files import Files, statement_lines

_OPTIONS = re.compile(r"^(?:-[a-zA-Z]+(?:\s+(?:on|off|[-+.\deE]+|[rgbmlz])(?=\s))+\s+)*")
# The format has no metals, but the names of materials tell.
_METAL = re.compile(r"metal|chrom|steel|alumin|inox|brass|copper|silver|gold|mirror|nickel", re.IGNORECASE)
_POLISHED = re.compile(r"chrom|mirror|ceramic|porcel|glass|gloss", re.IGNORECASE)
_WHITEST = 0.85  # no real paint reflects more, and pure white washes out a room's shadows


def read_mtl(
    files: Files, owner: str, references: list[bytes], store: Store, srgb: bool
) -> tuple[dict[bytes, Finish], list[str]]:
    """The materials by name, and notes on missing files. `srgb`: colours are as on a screen, not linear."""
    notes: dict[str, None] = {}
    pictures: dict[str, tuple[str, bool]] = {}

    def locate(reference: str, beside: str) -> str | None:
        path = files.find(reference, beside)
        if path is None:
            notes[f"{PureWindowsPath(reference.strip()).name} is missing"] = None
        return path

    def picture(reference: str, beside: str) -> tuple[str | None, bool]:
        path = locate(_OPTIONS.sub("", reference), beside) if reference else None
        if path is None:
            return None, False
        if path not in pictures:
            try:
                image = Image.open(io.BytesIO(files.read(path)))
                pictures[path] = store.put_picture(image), image.has_transparency_data
            except (OSError, SyntaxError, ValueError):
                notes[f"{posixpath.basename(path)} is not a readable picture"] = None
                return None, False
        return pictures[path]

    finishes = {}
    # One statement may name several files, and a name may hold spaces.
    lists = (re.split(r"(?i)(?<=\.mtl)\s+", line.decode(errors="replace").strip()) for line in references)
    for reference in dict.fromkeys(name for names in lists for name in names):
        path = locate(reference, owner)
        if path is not None:
            for name, statements in _statements(files.read(path)).items():
                finishes[name] = _finish(name, statements, partial(picture, beside=path), srgb)
    return finishes, list(notes)


def _statements(data: bytes) -> dict[bytes, dict[str, str]]:
    materials: dict[bytes, dict[str, str]] = {}
    current: dict[str, str] = {}
    for key, rest in re.findall(rb"(?m)^[ \t]*(\w+)[ \t]+(.*)", statement_lines(data)):
        if key.lower() == b"newmtl":
            current = materials[rest.strip()] = {}
        else:
            current[key.decode().lower()] = rest.decode(errors="replace").strip()
    return materials


def _finish(
    name: bytes, statements: dict[str, str], picture: Callable[[str], tuple[str | None, bool]], srgb: bool
) -> Finish:
    def numbers(key: str, default: float) -> list[float]:
        text = statements.get(key, "")
        text = text if "." in text else text.replace(",", ".")  # some exporters follow the user's locale
        found = re.findall(r"-?\d*\.?\d+(?:[eE][-+]?\d+)?", text)
        return [float(number) for number in found] or [default]

    def share(key: str, default: float) -> float:
        return min(max(numbers(key, default)[0], 0.0), 1.0)

    label = name.decode(errors="replace")[:60]
    texture, cutout = picture(statements.get("map_kd", ""))
    channels = [
        min(max(channel, 0.0), 1.0) ** (2.2 if srgb else 1) for channel in (numbers("kd", 0.7) * 3)[:3]
    ]
    red, green, blue = (1.0 if texture else round(min(channel, _WHITEST), 4) for channel in channels)
    clear = 1 - share("d", 1.0)
    metal = bool(_METAL.search(label)) and not clear and not texture and max(channels) > 0.15
    # Ns is the exponent of a Phong highlight; many exporters write a high one for everything.
    roughness = max((2 / (max(numbers("ns", 10)[0], 0) + 2)) ** 0.25, 0.4 if share("ks", 0.0) > 0.05 else 0.7)
    roughness = 0.1 if clear or _POLISHED.search(label) else 0.35 if metal else roughness
    return Finish(
        name=label,
        color=(red, green, blue),
        roughness=round(share("pr", roughness), 3),
        metallic=share("pm", float(metal)),
        transmission=0.0 if cutout else round(min(1.0, 1.5 * clear), 3),
        texture=texture,
        cutout=cutout,
        normal_map=picture(statements.get("norm", ""))[0],
    )
