import numpy as np
import pytest

from roomsmith import check
from roomsmith.core.categories import CATEGORIES
from roomsmith.layout.floor import Floor
from roomsmith.layout.floors import random_floor
from roomsmith.layout.teacher import teach
from roomsmith.layout.teacher.placements import PLACES
from roomsmith.layout.teacher.recipe import choices, recipes, schemes
from roomsmith.library.catalogue import Catalogue


def test_every_recipe_is_well_formed_and_used():
    steps = [step for listed in schemes().values() for s in listed for step in (*s.essentials, *s.extras)]
    steps += [step for recipe in recipes().values() for step in (*recipe.needs, *recipe.then, *recipe.units)]
    used = {id(recipe) for step in steps for tier in choices(step) for recipe in tier}
    assert [name for name, recipe in recipes().items() if id(recipe) not in used] == []
    assert {recipe.place for recipe in recipes().values()} == set(PLACES)
    assert {recipe.category for recipe in recipes().values()} - {""} == set(CATEGORIES)


def test_its_rooms_are_valid_and_nearly_all_complete(taught):
    reports = [check(room) for room in taught]
    assert [fault for report in reports for fault in report.violations] == []
    assert np.mean([report.complete for report in reports]) > 0.93


def test_fuller_rooms_hold_more(bedroom):
    def pieces(fullness):
        rng = np.random.default_rng(0)
        return sum(len(teach(bedroom, rng, Catalogue(), fullness=fullness).objects) for _ in range(8))

    assert pieces(0.0) < pieces(0.5) < pieces(1.0)


def test_floors_vary_in_size_and_shape():
    rng = np.random.default_rng(0)
    rooms = [random_floor(rng) for _ in range(300)]
    areas = [Floor(room).area for room in rooms]
    assert 1.7 < min(areas) < 2.5 and 80 < max(areas) <= 100.1
    assert {4, 5, 6, 8} <= {len(room.floor) for room in rooms} and any(room.holes for room in rooms)
    assert {opening.kind for room in rooms for opening in room.openings} == {"door", "window", "passage"}


@pytest.mark.slow
def test_it_uses_every_category():
    rng, catalogue = np.random.default_rng(1), Catalogue()
    rooms = [teach(random_floor(rng), rng, catalogue) for _ in range(1000)]
    assert {piece.category for room in rooms for piece in room.objects} == set(CATEGORIES)
    assert all(check(room).valid for room in rooms)
