import math
from dataclasses import replace

import numpy as np
import pytest

from roomsmith.core.categories import ROOM_TYPES
from roomsmith.layout.floors import random_floor
from roomsmith.layout.furnish import Furnisher
from roomsmith.layout.teacher import teach
from roomsmith.library.catalogue import Catalogue


@pytest.fixture(scope="session")
def taught():
    """Ten teacher rooms of each type."""
    rng, catalogue = np.random.default_rng(11), Catalogue()
    return [teach(random_floor(rng, room_type), rng, catalogue) for room_type in ROOM_TYPES * 10]


@pytest.fixture(scope="session")
def furnisher():
    return Furnisher(device="cpu")


@pytest.fixture(scope="session")
def moved_room():
    def move(room, angle, east):
        def point(p):
            x, y, *z = p
            return (
                x * math.cos(angle) - y * math.sin(angle) + east,
                x * math.sin(angle) + y * math.cos(angle),
                *z,
            )

        return replace(
            room,
            floor=tuple(map(point, room.floor)),
            holes=tuple(tuple(map(point, hole)) for hole in room.holes),
            openings=tuple(replace(o, a=point(o.a), b=point(o.b)) for o in room.openings),
            objects=tuple(replace(p, center=point(p.center), yaw=p.yaw + angle) for p in room.objects),
        )

    return move
