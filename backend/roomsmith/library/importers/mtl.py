"""Wavefront MTL materials, as physically based ones."""

import re
from collections.abc import Collection
from pathlib import PurePosixPath
from typing import NamedTuple

from ...core.library_mesh import Finish
from .textures import Textures
from .wavefront import statement_lines, with_decimal_points

_OPTIONS = re.compile(r"(?:-[a-zA-Z]+(?:\s+(?:on|off|[-+.,\deE]+|[rgbmlz])(?=\s))+\s+)*")
_NUMBER = re.compile(rb"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
# The format has no metals and no normal maps, but names tell.
_METAL = re.compile(r"metal|chrom|steel|alumin|inox|brass|copper|silver|gold|mirror|nickel", re.IGNORECASE)
_POLISHED = re.compile(r"chrom|mirror|ceramic|porcel|glass|gloss", re.IGNORECASE)
_NORMALS = re.compile(r"normal|nrm|[_-]nor[_.-]", re.IGNORECASE)
_WHITEST = 0.85  # no real paint reflects more, and pure white washes out a room's shadows

_Statements = dict[str, bytes]


class Material(NamedTuple):
    finish: Finish
    scale: tuple[float, ...] = (1.0, 1.0)  # of texture coordinates
    offset: tuple[float, ...] = (0.0, 0.0)


def read_mtl(
    textures: Textures, owner: str, references: list[bytes], used: Collection[bytes], srgb: bool
) -> dict[bytes, Material]:
    """Those of the `used` materials that are defined. `srgb`: colours are as on a screen, not linear."""
    # One statement may name several files, and a name may hold spaces.
    lists = (re.split(r"(?i)(?<=\.mtl)\s+", line.decode(errors="replace").strip()) for line in references)
    found = {name: textures.files.find(name, owner) for names in lists for name in names}
    paths = [path for path in found.values() if path]
    if not paths and (namesake := textures.files.find(f"{PurePosixPath(owner).stem}.mtl", owner)):
        paths = [namesake]  # the pair was renamed after the export
    else:
        for name in (name for name, path in found.items() if not path):
            textures.note(name, "is missing")
    defined = {
        name: (statements, path)
        for path in reversed(dict.fromkeys(paths))  # the first file that has a material counts
        for name, statements in _statements(textures.files.read(path)).items()
    }
    return {name: _material(name, *defined[name], textures, srgb) for name in used if name in defined}


def _statements(data: bytes) -> dict[bytes, _Statements]:
    materials: dict[bytes, _Statements] = {}
    current: _Statements = {}
    for key, rest in re.findall(rb"(?m)^[ \t]*(\w+)[ \t]+(.{0,2000})", statement_lines(data)):
        if key.lower() == b"newmtl":
            current = materials[rest.strip()] = {}
        else:
            current[key.decode().lower()] = rest.strip()
    return materials


def _numbers(text: bytes) -> list[float]:
    return [float(number) for number in _NUMBER.findall(with_decimal_points(text))]


def _file(statement: bytes) -> str:
    return _OPTIONS.sub("", statement.decode(errors="replace"), count=1)


def _pair(statement: bytes, option: bytes, default: float) -> tuple[float, ...]:
    """The u and v of a picture's option."""
    match = re.search(rb"(?:^|\s)-" + option + rb"((?:\s+[-+.,\d]+(?=\s))+)", statement)
    return (*_numbers(match[1] if match else b""), default, default)[:2]


def _material(name: bytes, statements: _Statements, path: str, textures: Textures, srgb: bool) -> Material:
    def numbers(key: str, default: float) -> list[float]:
        return _numbers(statements.get(key, b"")) or [default]

    def share(key: str, default: float) -> float:
        return min(max(numbers(key, default)[0], 0.0), 1.0)

    def picture(file: str) -> bytes | None:
        return textures.read(file, path) if file else None

    files = {key: _file(statements.get(key, b"")) for key in ("map_kd", "map_d", "norm", "map_bump", "bump")}
    base = picture(files["map_kd"])
    texture, cutout = textures.put(files["map_kd"], base, holes=base and (picture(files["map_d"]) or base))
    bumps = files["norm"] or next(filter(_NORMALS.search, (files["map_bump"], files["bump"])), "")
    label = name.decode(errors="replace")[:60]
    channels = [
        min(max(channel, 0.0), 1.0) ** (2.2 if srgb else 1) for channel in (numbers("kd", 0.7) * 3)[:3]
    ]
    red, green, blue = (1.0 if texture else round(min(channel, _WHITEST), 4) for channel in channels)
    # Exporters disagree on whether Tr is clearness or opacity, but none means a piece to be invisible.
    clear = 1 - share("d", 1.0) if "d" in statements else share("tr", 0.0) % 1
    metal = bool(_METAL.search(label)) and not clear and not texture and max(channels) > 0.15
    # Ns is the exponent of a Phong highlight; many exporters write a high one for everything.
    roughness = max((2 / (max(numbers("ns", 10)[0], 0) + 2)) ** 0.25, 0.4 if share("ks", 0.0) > 0.05 else 0.7)
    roughness = 0.1 if clear or _POLISHED.search(label) else 0.35 if metal else roughness
    finish = Finish(
        name=label,
        color=(red, green, blue),
        roughness=round(share("pr", roughness), 3),
        metallic=share("pm", float(metal)),
        transmission=0.0 if cutout else round(min(1.0, 1.5 * clear), 3),
        texture=texture,
        cutout=cutout,
        normal_map=textures.put(bumps, picture(bumps)).file,
    )
    mapping = statements.get("map_kd", b"")
    return Material(finish, _pair(mapping, b"s", 1.0), _pair(mapping, b"o", 0.0))
