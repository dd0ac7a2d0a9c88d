"""Sweet Home 3D furniture libraries (.sh3f): a zip of OBJ models, with a catalogue that gives their sizes."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from ...core.errors import InputError
from ..store import Store
from .files import Archive
from .found import Y_UP_TO_Z_UP, Found, Job
from .obj import read_obj

CATALOGUE = "PluginFurnitureCatalog.properties"
_ESCAPES = {"n": " ", "t": " ", "r": ""}


def sweet_home_jobs(archive: Archive, path: str, origin: str, store: Store) -> Iterator[Job]:
    about: dict[str, str] = {}
    entries: dict[int, dict[str, str]] = {}
    for key, value in _properties(archive.read(CATALOGUE).decode("latin-1")):
        field, _, suffix = key.partition("#")
        (entries.setdefault(int(suffix), {}) if suffix.isdecimal() else about)[field] = value
    if not entries:
        raise InputError(f"its {CATALOGUE} lists no furniture. Save it with the Furniture Library Editor.")
    ids = Counter(entry.get("id") for entry in entries.values())
    for number, entry in sorted(entries.items()):
        own = entry.get("id", number) if ids[entry.get("id")] == 1 else number
        read = partial(_read, archive, {"license": about.get("license", "")} | entry, store)
        yield Job(f"{path}#{number}", f"{origin}#{own}", read)


def _properties(text: str) -> Iterator[tuple[str, str]]:
    """Java's properties format, which is always Latin-1."""
    text = re.sub(r"(?<!\\)\\\n[ \t]*", "", re.sub(r"\r\n?", "\n", text))
    for key, value in re.findall(r"(?m)^[ \t]*([^#!\s=:][^\s=:]*)[ \t]*[=: \t][ \t]*([^\r\n]*)", text):
        plain = re.sub(
            r"\\u([0-9a-fA-F]{4})|\\(.)",
            lambda m: chr(int(m[1], 16)) if m[1] else _ESCAPES.get(m[2], m[2]),
            value,
        )
        yield (
            key.replace("\\", ""),
            plain.encode("utf-16", "surrogatepass").decode("utf-16", "replace").strip(),
        )


def _read(archive: Archive, entry: dict[str, str], store: Store) -> list[Found]:
    try:
        model = entry["model"].lstrip("/")
        width, depth, height = (float(entry[side]) / 100 for side in ("width", "depth", "height"))
        elevation = float(entry.get("elevation", 0)) / 100
        rotation = np.array(entry.get("modelRotation", "1 0 0 0 1 0 0 0 1").split(), dtype=float).reshape(
            3, 3
        )
    except (KeyError, ValueError) as error:
        raise InputError(
            "its entry lacks a model, or its size is not in numbers. Correct the catalogue."
        ) from error
    if not all(0 < length < 1e4 for length in (width, depth, height)):
        raise InputError("its size is not above 0. Correct the catalogue.")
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
        notes=tuple(notes),
    )
    return [found]
