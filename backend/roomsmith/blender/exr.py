"""Reading the passes of a render. Not every Blender has an EXR library, but its plain files are simple."""

import struct
from pathlib import Path

import numpy as np


def read_channels(path: Path) -> dict[str, np.ndarray]:
    """Each channel of an uncompressed, one-part, 32-bit file by name, as (H, W) with rows from the top."""
    data = path.read_bytes()
    header, at = _header(data, 8)
    left, top, right, bottom = struct.unpack("<4i", header["dataWindow"])
    names = _channel_names(header["channels"])
    shape = (len(names), right - left + 1)
    row = np.dtype([("number", "<i4"), ("length", "<i4"), ("values", "<f4", shape)])
    (first,) = struct.unpack_from("<Q", data, at)
    values = np.frombuffer(data, row, bottom - top + 1, first)["values"]  # (H, channels, W)
    return dict(zip(names, values.transpose(1, 0, 2), strict=True))


def _text(data: bytes, at: int) -> tuple[str, int]:
    end = data.index(0, at)
    return data[at:end].decode(errors="replace"), end + 1


def _header(data: bytes, at: int) -> tuple[dict[str, bytes], int]:
    attributes = {}
    while data[at]:
        name, at = _text(data, at)
        _, at = _text(data, at)
        (length,) = struct.unpack_from("<i", data, at)
        attributes[name] = data[at + 4 : at + 4 + length]
        at += 4 + length
    return attributes, at + 1


def _channel_names(listing: bytes) -> list[str]:
    names, at = [], 0
    while listing[at]:
        name, at = _text(listing, at)
        names.append(name)
        at += 16  # its type and sampling
    return names
