"""Plane geometry on a room's outline, without the libraries that Blender lacks."""

from collections.abc import Iterable

import numpy as np

from ..core.room import Ring, Room
from ..core.walls import outline


def edges_of(rings: Iterable[Ring]) -> np.ndarray:
    """(E, 2 ends, 2)"""
    return np.array([edge for ring in rings for edge in zip(ring, ring[1:] + ring[:1], strict=True)])


def middle(ring: Ring) -> np.ndarray:
    return (np.min(ring, axis=0) + np.max(ring, axis=0)) / 2


def inside(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """Which of the (P, 2) points the edges enclose."""
    a, b = edges[:, 0] - points[:, None], edges[:, 1] - points[:, None]  # (P, E, 2)
    rising = b[..., 1] > 0
    crossings = ((a[..., 1] > 0) != rising) & ((_cross(a, b) > 0) == rising)
    return crossings.sum(axis=1) % 2 == 1


def clearance(points: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """The distance from each of the (P, 2) points to the nearest edge."""
    offsets, runs = points[:, None] - edges[:, 0], edges[:, 1] - edges[:, 0]  # (P, E, 2), (E, 2)
    along = np.clip((offsets * runs).sum(-1) / np.maximum((runs**2).sum(-1), 1e-12), 0, 1)
    return np.linalg.norm(offsets - along[..., None] * runs, axis=-1).min(axis=1)


def open_places(room: Room) -> tuple[np.ndarray, np.ndarray]:
    """(P, 2) points from the room's middle, the most open first, and (P,) their distances from the walls."""
    edges = edges_of(outline(room)) - middle(room.floor)
    across = np.linspace(edges.min(axis=(0, 1)), edges.max(axis=(0, 1)), 23)[1:-1]
    # The grid may miss a narrow corridor altogether, so places by the longest walls count too.
    longest = edges[np.argsort(-np.linalg.norm(edges[:, 1] - edges[:, 0], axis=1), kind="stable")[:20]]
    inward = (longest[:, 1] - longest[:, 0]) @ np.array([[0, 1], [-1, 0]])
    by_walls = longest.mean(axis=1) + 0.2 * inward / np.linalg.norm(inward, axis=1, keepdims=True)
    points = np.concatenate([np.stack(np.meshgrid(*across.T), axis=-1).reshape(-1, 2), by_walls])
    room_to_spare = clearance(points, edges) * inside(points, edges)
    order = np.argsort(np.linalg.norm(points, axis=1) / 100 - room_to_spare, kind="stable")
    return points[order], room_to_spare[order]


def space_behind(a: np.ndarray, b: np.ndarray, edges: np.ndarray) -> float:
    """How far the stretch a -> b can move to its right before it meets the back of another wall."""
    length = np.linalg.norm(b - a)
    ahead = (b - a) / length
    along, out = (edges - a) @ ahead, (edges - a) @ np.array([ahead[1], -ahead[0]])  # (E, 2 ends)
    ends = np.clip(along, 0.005, max(float(length) - 0.005, 0.005))
    facing = ends[:, 0] > ends[:, 1]  # floor lies to the left of each edge, so such a one runs against us
    along, out, ends = along[facing], out[facing], ends[facing]
    share = (ends - along[:, :1]) / (along[:, 1:] - along[:, :1])
    gaps = out[:, :1] + share * (out[:, 1:] - out[:, :1])
    gaps = gaps[gaps.min(axis=1) > -0.02]  # the rest are the walls across the room
    return max(float(gaps.min(initial=np.inf)), 0.0)


def _cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
