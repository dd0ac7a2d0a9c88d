"""A room under construction. It takes only pieces that keep it valid and usable, and can step back."""

import shapely

from .boxes import Box, Boxes, cutting, near
from .floor import Floor
from .kinds import KITCHEN_UNITS, SEATS
from .rules import Rules
from .walkway import RADIUS, Walkway, access, is_obstacle

WALL_GAP = 0.015  # standing pieces leave this for the skirting
# Metres of free floor that a piece wants before it at full comfort, and what may stand there all the same.
_ELBOW_ROOM: dict[str, tuple[float, frozenset[str]]] = {
    "counter": (0.7, KITCHEN_UNITS | {"stool"}),
    "desk": (0.7, SEATS),
    "dressing_table": (0.55, SEATS),
    "corner_sofa": (0.3, frozenset({"coffee_table"})),
    **{kind: (0.75, frozenset()) for kind in KITCHEN_UNITS - {"counter"}},
    **{kind: (0.6, frozenset()) for kind in ("wardrobe", "tv_stand", "washing_machine")},
    **{kind: (0.5, frozenset()) for kind in ("dresser", "cabinet", "bookshelf", "toilet", "washbasin")},
    **{kind: (0.28, frozenset()) for kind in ("sofa", "armchair", "nightstand", "console_table", "radiator")},
}
_LEAST_ELBOW_ROOM = 0.2


class Arrangement:
    """`comfort` runs from 1, with room to use each piece, down to 0, with little more than the rules ask."""

    def __init__(self, rules: Rules, given: list[Box], comfort: float) -> None:
        self.rules, self.comfort = rules, comfort
        self.floor: Floor = rules.floor
        self.boxes = Boxes(given)
        self.given = len(given)
        self.zones = Boxes(
            filter(None, map(self._zone, given))
        )  # the floor that pieces need, with their kinds
        walkway = Walkway.start(self.floor, given, RADIUS + 0.015 + 0.035 * comfort)
        self._steps = [(walkway, len(self.zones))]  # as given, and after each added piece

    @property
    def walkway(self) -> Walkway:
        return self._steps[-1][0]

    def elbow_room(self, kind: str) -> float:
        depth = _ELBOW_ROOM[kind][0] if kind in _ELBOW_ROOM else 0.0
        return depth and max(_LEAST_ELBOW_ROOM, depth * self.comfort)

    def zones_against(self, kind: str, around: Box | None = None) -> list[Box]:
        zones = self.zones if around is None else near(around, self.zones, 0.0)
        return [zone for zone in zones if kind not in _ELBOW_ROOM[zone.kind][1]]

    def add(self, box: Box) -> bool:
        """Adds the box unless it would break a rule or be in the way."""
        if next(self.rules.breaches(box, self.boxes), None):
            return False
        walkway, zone = self.walkway, None
        if is_obstacle(box, self.boxes):
            zone = self._zone(box)
            if not self._leaves_room(box, zone) or (past := walkway.past(box)) is None:
                return False
            walkway = past
        elif access(box) is not None:  # a basin hung out of reach, say
            return False
        self._push(box, zone, walkway)
        return True

    def force(self, box: Box) -> None:
        """Adds the box unseen, for raw samples."""
        self._push(box, None, self.walkway)

    def truncate(self, count: int) -> None:
        del self.boxes[count:], self._steps[count - self.given + 1 :]
        del self.zones[self._steps[-1][1] :]

    def fork(self) -> "Arrangement":
        twin = object.__new__(Arrangement)
        twin.__dict__ = {key: v.copy() if isinstance(v, list) else v for key, v in self.__dict__.items()}
        return twin

    def _push(self, box: Box, zone: Box | None, walkway: Walkway) -> None:
        self.boxes.append(box)
        if zone is not None:
            self.zones.append(zone)
        self._steps.append((walkway, len(self.zones)))

    def _zone(self, box: Box) -> Box | None:
        depth = self.elbow_room(box.kind)
        if box.kind == "toilet":  # wants room at its sides too
            half = box.hx + 0.04 + 0.1 * self.comfort
            return box.part(-half, -box.hy - depth, 0, half, box.hy - 0.2, 1)
        return box.front(depth, inset=min(0.04 + 0.1 * (1 - self.comfort), box.hx / 2)) if depth else None

    def _leaves_room(self, box: Box, zone: Box | None) -> bool:
        if cutting(box, self.zones_against(box.kind, box), self.rules.slack):
            return False
        if zone is None:
            return True
        welcome = _ELBOW_ROOM[box.kind][1]
        inside = cutting(zone, self.boxes, self.rules.slack)
        if any(other.kind not in welcome and other.on is None and is_obstacle(other, ()) for other in inside):
            return False
        return bool(shapely.covers(self.rules.grown_floor, zone.footprint))
