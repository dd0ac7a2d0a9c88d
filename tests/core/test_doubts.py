from dataclasses import replace

import pytest

from roomsmith.core.doubts import doubts
from roomsmith.core.room import Opening, Piece

CHAIR = Piece("chair", (1, 1, 0.45), (0.45, 0.5, 0.9))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"category": "chiar"}, "Did you mean 'chair'"),
        ({"category": "Bed"}, "Did you mean 'double_bed'"),
        ({"yaw": 90.0}, "radians"),
        ({"extra": {"rotation": 1.57}}, "Did you mean 'yaw'"),
    ],
)
def test_a_likely_slip_in_an_object_is_met_with_what_was_meant(bedroom, change, words):
    (line,) = doubts(replace(bedroom, objects=(CHAIR, replace(CHAIR, **change))))
    assert line.startswith("Object 1") and words in line


def test_doors_under_another_key_are_not_passed_over(bedroom):
    (line,) = doubts(replace(bedroom, openings=(), extra={"doors": []}))
    assert "Did you mean 'openings'" in line


def test_an_openings_height_is_not_passed_over(bedroom):
    (line,) = doubts(replace(bedroom, openings=(Opening("door", (0, 0), (1, 0), extra={"height": 2}),)))
    assert line.startswith("Opening 0") and "Did you mean 'top'" in line


def test_things_of_the_users_own_raise_no_doubt(bedroom):
    pieces = (replace(CHAIR, category="piano"), replace(CHAIR, category="chairs", like="chair", yaw=3.14))
    assert not list(doubts(replace(bedroom, objects=pieces, extra={"client": 7})))
