"""Reading the passes of a render. Not every Blender has an EXR library, but its own plain files are simple."""

import struct
from pathlib import Path

import numpy as np

MULTIPART = 0x1000


def read_channels(path: Path) -> dict[str, np.ndarray]:
    """Each channel of an uncompressed 32-bit scanline file by name, as (H, W) with rows from the top."""
    data = path.read_bytes()
    multipart = bool(struct.unpack_from("<i", data, 4)[0] & MULTIPART)  # from Blender 5.0, a part a pass
    header, at = _header(data, 8)
    headers = [header]
    while multipart and header:
        header, at = _header(data, at)
        headers += [header] if header else []

    channels: dict[str, np.ndarray] = {}
    lead = 12 if multipart else 8  # before a row's pixels: its part, its number and its length
    for header in headers:
        left, top, right, bottom = struct.unpack("<4i", header["dataWindow"])
        width, height = right - left + 1, bottom - top + 1
        names = _channel_names(header["channels"])
        starts = struct.unpack_from(f"<{height}Q", data, at)
        at += 8 * height
        rows = [np.frombuffer(data, "<f4", len(names) * width, start + lead) for start in starts]
        planes = np.stack(rows).reshape(height, len(names), width).transpose(1, 0, 2)
        channels.update(zip(names, planes, strict=True))
    return channels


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
