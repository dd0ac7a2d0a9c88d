"""Rooms furnished from a library, by the shipped model."""

import itertools

import numpy as np
import pytest
import shapely

from roomsmith.core.library import open_libraries
from roomsmith.core.request import Wishes
from roomsmith.core.room import Room
from roomsmith.layout.check import check
from roomsmith.layout.furnish import Furnisher
from roomsmith.library.catalogue import Catalogue


def furnished(shop, room, count, wishes=None):
    furnisher = Furnisher(device="cpu", catalogue=Catalogue.open([shop.library]))
    return list(furnisher.furnish(enumerate([room] * count), wishes=wishes or Wishes()))


def placed(piece, points):
    cos, sin = np.cos(piece.yaw), np.sin(piece.yaw)
    return shapely.multipoints(points[:, :2] @ [[cos, sin], [-sin, cos]] + piece.center[:2]).convex_hull


def footprint(piece):
    return placed(piece, np.array(list(itertools.product((-0.5, 0.5), repeat=2))) * piece.size[:2])


def test_a_pillow_rests_on_the_mattress_and_not_at_the_headboards_height(shop, make, bedroom):
    shop.only("bed.glb", make.bed())
    beds_and_pillows = [
        (room.objects[piece.on], piece)
        for room in furnished(shop, bedroom, 8, Wishes({"double_bed": 1, "pillow": 2}))
        for piece in room.objects
        if piece.category == "pillow" and room.objects[piece.on].category == "double_bed"
    ]
    assert len(beds_and_pillows) >= 8
    for bed, pillow in beds_and_pillows:
        assert pillow.bottom - bed.bottom == pytest.approx(0.55, abs=0.002)


def test_a_bed_much_wider_than_predicted_neither_collides_nor_overhangs(shop, make, bedroom):
    asset = shop.only("double bed.glb", make.bed(2.3))
    rooms = furnished(shop, bedroom, 100, Wishes(unwanted=("single_bed",)))
    floor = shapely.Polygon(bedroom.floor).buffer(0.01)
    for room in rooms:
        assert check(room).valid
        index, bed = next((i, p) for i, p in enumerate(room.objects) if p.category == "double_bed")
        assert bed.asset == asset.id and bed.size[0] >= 2.07
        outline = placed(bed, asset.mesh(bed.size).vertices)
        beside = [
            p for p in room.objects if p is not bed and p.on != index and p.top > 0.02 and p.bottom < 0.5
        ]
        assert floor.contains(outline)
        assert not any(outline.buffer(-0.0101).intersects(footprint(piece)) for piece in beside)


def test_every_sofa_is_the_librarys_one_and_what_came_from_elsewhere_is_named(shop, make):
    asset = shop.only("sofa.glb", make.sofa())
    living_room = Room(((0, 0), (5, 0), (5, 4), (0, 4)), "living_room")
    for room in furnished(shop, living_room, 6, Wishes({"sofa": 1})):
        assert {piece.asset for piece in room.objects if piece.category == "sofa"} == {asset.id}
        (line,) = (warning for warning in room.warnings if "library" in warning)
        assert set(line.partition(": ")[2].split(", ")) == {piece.category for piece in room.objects} - {
            "sofa"
        }


def test_an_own_category_is_placed_with_its_label(shop, make, bedroom):
    make.save(make.boxes((0, 0.45, 0, 0.4, 0, 0.55)), shop.source / "x1.glb")
    shop.add(category="Air Purifier", like="nightstand")
    (asset,) = open_libraries([shop.library])
    for room in furnished(shop, bedroom, 4, Wishes({"air_purifier": 1})):
        own = {(piece.category, piece.like) for piece in room.objects if piece.asset == asset}
        assert own == {("air_purifier", "nightstand")} and check(room).valid
