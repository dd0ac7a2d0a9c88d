"""Sweet Home 3D furniture libraries (.sh3f): a zip of OBJ models, with a catalogue that gives their sizes."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from urllib.parse import unquote

import numpy as np

from ...core.errors import InputError
from ..store import Store
from .files import Archive
from .found import Found, Job
from .meshes import Y_UP_TO_Z_UP
from .obj import read_obj

CATALOGUE = "PluginFurnitureCatalog.properties"
_ESCAPES = {"n": " ", "t": " ", "r": ""}


def sweet_home_jobs(archive: Archive, path: str, origin: str, store: Store) -> Iterator[Job]:
    about: dict[str, str] = {}
    entries: dict[int, dict[str, str]] = {}
    catalogue = archive.find(CATALOGUE, "")
    for key, value in _properties(archive.read(catalogue) if catalogue else b""):
        field, _, suffix = key.partition("#")
        (entries.setdefault(int(suffix), {}) if suffix.isdecimal() else about)[field] = value
    if not entries:
        raise InputError(f"its {CATALOGUE} lists no furniture. Save it with the Furniture Library Editor.")
    ids = Counter(entry.get("id") for entry in entries.values())
    for number, entry in sorted(entries.items()):
        own = entry.get("id", number) if ids[entry.get("id")] == 1 else number
        read = partial(_read, archive, {"license": about.get("license", "")} | entry, store)
        yield Job(f"{path}#{number}", f"{origin}#{own}", read)


def _properties(data: bytes) -> Iterator[tuple[str, str]]:
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:  # Java reads a bundle as UTF-8 if it can, and else as Latin-1
        text = data.decode("latin-1")
    text = re.sub(r"(?m)^[ \t]*[#!].*", "", re.sub(r"\r\n?", "\n", text))
    text = re.sub(r"(\\\\)|\\\n[ \t]*", r"\1", text)  # a lone backslash continues its line
    for key, value in re.findall(r"(?m)^[ \t]*([^\s=:]+)[ \t]*[=: \t][ \t]*(.*)", text):
        plain = re.sub(
            r"\\u([0-9a-fA-F]{4})|\\(.)",
            lambda m: chr(int(m[1], 16)) if m[1] else _ESCAPES.get(m[2], m[2]),
            value,
        )
        paired = plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        yield key.replace("\\", ""), paired.strip()


def _numbers(entry: dict[str, str], key: str, default: str, count: int = 1) -> np.ndarray:
    text = entry.get(key) or default
    with suppress(ValueError):
        numbers = np.array(text.replace(",", ".").split(), dtype=float)
        if len(numbers) == count and (abs(numbers) < 1e6).all():
            return numbers
    raise InputError(f"its {key} is {text[:40]!r}, and should be {count} number(s). Correct the catalogue.")


def _read(archive: Archive, entry: dict[str, str], store: Store) -> list[Found]:
    width, depth, height = (_numbers(entry, side, "").item() / 100 for side in ("width", "depth", "height"))
    elevation = _numbers(entry, "elevation", "0").item() / 100
    rotation = _numbers(entry, "modelRotation", "1 0 0 0 1 0 0 0 1", 9).reshape(3, 3)
    if min(width, depth, height) < 1e-6:
        raise InputError("its size is not above 0. Correct the catalogue.")
    if not np.allclose(rotation @ rotation.T, np.eye(3), atol=0.05):
        raise InputError("its modelRotation is no rotation. Correct the catalogue.")
    named = entry.get("model", "")
    model = archive.find(named, CATALOGUE) or archive.find(unquote(named), CATALOGUE)
    if model is None:
        raise InputError(f"the archive lacks its model {named[:200]!r}. Get a whole copy of it.")
    if not model.lower().endswith(".obj"):
        raise InputError(f"{model} is not an OBJ model. Export it from Sweet Home 3D as OBJ.")
    mesh, notes = read_obj(archive, model, store, srgb=True)
    found = Found(
        # The OBJ files are in any units, and some are stretched: only the catalogue's size is right.
        mesh.transformed(Y_UP_TO_Z_UP @ rotation).fitted((width, depth, height)),
        name=entry.get("name", model),
        frame="stated",
        tags=tuple(tag.strip() for tag in entry.get("tags", "").split(",")),
        groups=(entry.get("category", ""),),
        elevation=elevation,
        author=entry.get("creator", ""),
        licence=entry["license"],
        notes=notes,
    )
    return [found]
