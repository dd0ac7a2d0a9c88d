"""Choosing views that show something, before anything is rendered."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..core.walls import outline
from . import plan
from .built import BuiltRoom
from .frames import Rig, View
from .optics import place_camera, view_of
from .sight import Sight

__all__ = ["choose_views", "place_camera", "view_of"]

CLEARANCE = 0.305  # metres from a camera to every surface
ENOUGH = 3  # objects that a view should show
CLOSE_SHARE = 0.3  # of the views go close to one small or rare thing
SPOTS = 160  # places drawn in one round
GUESSES = 24  # free ones among them that are judged by the objects' centres
LOOKS = 5  # the best of those, which are judged by rays
ROUNDS = 6
GRID = 500  # rays of one look
NEAR = 0.7  # metres: what is nearer blocks the view
FURNITURE_LEVEL = 0.9  # metres
FARTHEST = 7.0  # metres from the thing aimed at


@dataclass(frozen=True, slots=True)
class Mount:
    """How a kind of camera is held. Angles are in degrees."""

    heights: tuple[float, float]  # metres; negative ones count down from the ceiling
    pitches: tuple[float, float]  # up is positive
    fields: tuple[float, float]  # across the picture's longer side
    roll: float  # standard deviation


MOUNTS = {
    "person": Mount(heights=(1.15, 1.75), pitches=(-22, 8), fields=(62, 90), roll=1.2),
    "robot": Mount(heights=(0.31, 0.6), pitches=(-6, 18), fields=(65, 95), roll=0.3),
    "ceiling": Mount(heights=(-0.45, -0.31), pitches=(-55, -22), fields=(78, 104), roll=0.8),
}
CLOSE_UP = replace(MOUNTS["person"], heights=(0.85, 1.7), pitches=(-42, 30), fields=(48, 72))
MIX = {"person": 0.84, "robot": 0.08, "ceiling": 0.08}
DEFAULT_RIG = Rig()


def choose_views(
    built: BuiltRoom, count: int, rng: np.random.Generator, rig: Rig = DEFAULT_RIG
) -> list[View]:
    """Up to `count` different views. A room with no space for a camera, or nothing in it, gets fewer."""
    if not built.room.objects:
        return []
    scout = _Scout(built, rng, rig)
    failures = 0
    while len(scout.views) < count and failures < 2:
        failures += not scout.add_view()
    return scout.views


class _Scout:
    def __init__(self, built: BuiltRoom, rng: np.random.Generator, rig: Rig) -> None:
        room = built.room
        self.views: list[View] = []
        self.rng, self.rig, self.ceiling = rng, rig, room.ceiling
        self.sight = Sight(built)
        self.edges = plan.edges_of(outline(room))
        self.centres = np.array([piece.center for piece in room.objects])  # (N, 3)
        self.sizes = np.array([piece.size for piece in room.objects])
        self.yaws = np.array([piece.yaw for piece in room.objects])
        self.seen = np.zeros(len(room.objects))  # in how many of the views
        widths, depths, heights = self.sizes.T
        self.centrepiece = int(np.argmax(widths * depths * ((heights > 0.3) & (heights < 1.4))))
        # Six chairs share one category's attention. A user's own category is why they came.
        counts = Counter(piece.category for piece in room.objects)
        self.rarity = np.array([(3 if piece.like else 1) / counts[piece.category] for piece in room.objects])

    def add_view(self) -> bool:
        mixed = self.rig.preset == "mixed"
        name = str(self.rng.choice(list(MIX), p=list(MIX.values()))) if mixed else self.rig.preset
        close = bool(self.views) and name != "ceiling" and self.rng.random() < CLOSE_SHARE
        found: list[tuple[tuple[int, float], View, np.ndarray]] = []
        for attempt in range(ROUNDS):
            if attempt == ROUNDS // 2:  # the wish cannot be met here
                name, close = "person" if mixed else name, False
            target = self._target(close)
            mount = CLOSE_UP if close and name == "person" and mixed else MOUNTS[name]
            spots = self._corner_spots(attempt) if name == "ceiling" else self._spots_near(target, close)
            guesses = [self._aim(spot, target, mount, close) for spot in self._free(spots, mount)]
            guesses = sorted(filter(self._is_new, guesses), key=self._guess, reverse=True)
            found += filter(None, (self._judge(view, target if close else None) for view in guesses[:LOOKS]))
            enough = any(score[0] >= min(ENOUGH, len(self.seen)) for score, _, _ in found)
            if enough and (close or attempt):  # an overview is the better of two subjects
                break
        if found:
            _, view, shown = max(found, key=lambda entry: entry[0])
            self.views.append(view)
            self.seen += shown
        return bool(found)

    def _target(self, close: bool) -> int:
        extent = self.sizes.max(axis=1)
        weights = self.rarity / (1 + self.seen) ** 2 * (1 / (0.15 + extent) if close else extent)
        weights[self.centrepiece] *= 1 if self.views else 8
        return int(self.rng.choice(len(weights), p=weights / weights.sum()))

    def _spots_near(self, target: int, close: bool) -> np.ndarray:
        centre = self.centres[target, :2]
        reach = 0.75 + 1.6 * self.sizes[target].max() if close else FARTHEST
        low = np.maximum(self.edges.min(axis=(0, 1)) + CLEARANCE, centre - reach)
        high = np.minimum(self.edges.max(axis=(0, 1)) - CLEARANCE, centre + reach)
        spots = low + (high - low) * self.rng.random((SPOTS, 2))
        return spots[np.linalg.norm(spots - centre, axis=1) > 0.35]

    def _corner_spots(self, attempt: int) -> np.ndarray:
        """Later attempts stray further, for corners that wardrobes fill."""
        stray = 0.55 + 0.2 * attempt
        return self.rng.choice(self.edges[:, 0], SPOTS) + self.rng.uniform(-stray, stray, (SPOTS, 2))

    def _free(self, spots: np.ndarray, mount: Mount) -> list[np.ndarray]:
        heights = self.rng.uniform(*mount.heights, len(spots))
        heights = np.minimum(heights + self.ceiling * (heights < 0), self.ceiling - CLEARANCE)
        points = np.column_stack([spots, heights])
        # A wide wardrobe or shower has space inside, so the distance to surfaces alone would not do.
        x, y, z = (points[:, None] - self.centres).transpose(2, 0, 1)  # each (P, N)
        cos, sin = np.cos(self.yaws), np.sin(self.yaws)
        local = np.stack([x * cos + y * sin, y * cos - x * sin, z], axis=-1)
        boxed = (np.abs(local) < self.sizes / 2).all(axis=-1).any(axis=-1)
        over_floor = plan.inside(spots, self.edges) & (plan.clearance(spots, self.edges) >= CLEARANCE)
        clear = (point for point in points[over_floor & ~boxed] if self.sight.is_clear(point, CLEARANCE))
        return list(islice(clear, GUESSES))

    def _aim(self, position: np.ndarray, target: int, mount: Mount, close: bool) -> View:
        (width, height), rng = self.rig.size, self.rng
        focal = max(width, height) / 2 / math.tan(math.radians(rng.uniform(*mount.fields)) / 2)
        fx, fy, cx, cy = self.rig.intrinsics or (focal, focal, (width - 1) / 2, (height - 1) / 2)
        x, y, z = self.centres[target] - position
        if not close:  # most things stand low, whatever the target
            z = min(z, FURNITURE_LEVEL - position[2])
        # The target lands anywhere in the middle of the picture, or a network would learn to look there.
        heading = math.atan2(y, x) + math.atan(width / 2 / fx) * rng.uniform(-0.55, 0.55)
        rise = math.atan2(z, math.hypot(x, y))
        rise = 0.85 * rise if close else 0.55 * rise - 0.03
        pitch = np.clip(
            rise + math.atan(height / 2 / fy) * rng.uniform(-0.3, 0.3), *np.radians(mount.pitches)
        )
        roll = math.radians(rng.normal(0, mount.roll))

        ahead = np.array(
            [math.cos(heading) * math.cos(pitch), math.sin(heading) * math.cos(pitch), math.sin(pitch)]
        )
        level = np.array([math.sin(heading), -math.cos(heading), 0.0])
        right = math.cos(roll) * level + math.sin(roll) * np.cross(ahead, level)
        pose = np.eye(4)
        pose[:3, :3] = right, np.cross(ahead, right), ahead
        pose[:3, 3] = -pose[:3, :3] @ position
        return View(self.rig.size, np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), pose)

    def _is_new(self, view: View) -> bool:
        return not any(
            view.world_to_camera[2, :3] @ other.world_to_camera[2, :3] > math.cos(math.radians(20))
            and np.linalg.norm(view.position - other.position) < 0.4
            for other in self.views
        )

    def _guess(self, view: View) -> float:
        """The worth of the objects whose centres are in the picture, as if nothing hid them."""
        points = (self.centres @ view.world_to_camera[:3, :3].T + view.world_to_camera[:3, 3]) @ view.K.T
        within = ((points[:, :2] > 0) & (points[:, :2] < points[:, 2:] * view.size)).all(axis=1)
        return float((within / (1 + self.seen)).sum())

    def _judge(self, view: View, target: int | None) -> tuple[tuple[int, float], View, np.ndarray] | None:
        """A view's rank and the objects that it shows; None if it is of no use."""
        step = math.sqrt(view.size[0] * view.size[1] / GRID)
        grid = (max(round(view.size[0] / step), 1), max(round(view.size[1] / step), 1))
        owners, distances = self.sight.look(view.resized(grid))
        shares = np.bincount(owners + 1, minlength=len(self.seen) + 1)[1:] / len(owners)
        shown = shares > 0
        if not shown.any() or shares.max() > 0.85 or (target is not None and not shown[target]):
            return None
        worth = (np.sqrt(np.minimum(shares, 0.12)) / (1 + self.seen)).sum()
        if target is not None:
            worth += 6 * math.sqrt(min(shares[target], 0.1))
        else:
            main = self.centrepiece
            worth += 5 * math.sqrt(min(shares[main], 0.15)) / (1 + self.seen[main]) ** 2
            worth *= math.sqrt(min(shares.sum(), 0.3)) * _openness(owners.reshape(grid[::-1]), distances)
        blocked = np.mean(distances < NEAR) + max(shares.max() - 0.4, 0)
        return (min(int(shown.sum()), ENOUGH), float(worth * math.exp(-3 * blocked))), view, shown


def _openness(owners: np.ndarray, distances: np.ndarray) -> float:
    """An overview looks across the room, with things in its middle and no column before the lens."""
    height, width = owners.shape
    across = np.minimum(distances, 3).mean() ** 2 * (1 - 0.8 * np.mean(distances < 2 * NEAR))
    things = float(np.mean(owners[height // 3 :, width // 3 : width - width // 3] >= 0))
    level = distances.reshape(owners.shape)[height // 2]
    columns = (owners[height // 2] < 0) & (level < 0.55 * np.median(level))
    return across * (0.15 + min(things, 0.5)) * math.exp(-6 * columns[width // 5 : -width // 5].sum() / width)
