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
