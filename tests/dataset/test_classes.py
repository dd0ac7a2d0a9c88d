import pytest

from roomsmith.core.categories import CATEGORIES
from roomsmith.core.errors import InputError
from roomsmith.dataset.classes import OWN, classes_of


def test_ids_never_move():
    ids = classes_of(["piano"]).semantic
    names = ("double_bed", "sofa", "ceiling_lamp", "piano", "wall", "floor", "ceiling", "door", "window")
    assert [ids[name] for name in names] == [1, 14, 56, 110, 250, 251, 252, 253, 254]


def test_own_categories_move_no_other_id():
    plain, one, three = (classes_of(own).semantic for own in ([], ["piano"], ["aquarium", "harp", "piano"]))
    assert plain.items() <= one.items() <= three.items()


def test_own_ids_are_distinct_up_to_the_limit():
    names = [f"thing_{n}" for n in range(len(OWN))]
    assert sorted(classes_of(names).annotated[name] for name in names) == list(OWN)
    with pytest.raises(InputError, match="over the limit of 150"):
        classes_of([*names, "one_more"])


def test_a_subset_keeps_its_ids_and_merged_classes_share_one():
    classes = classes_of([], ["Sofa", "office chair=chair", "chair", "stool=seat", "bench=seat"])
    assert classes.names == {9: "chair", 11: "seat", 14: "sofa"}
    assert classes.annotated == {"sofa": 14, "office_chair": 9, "chair": 9, "stool": 11, "bench": 11}
    assert [classes.predicted(name) for name in ("bench", "seat", "tv")] == [11, 11, None]


def test_coco_classes_take_cocos_ids_and_others_stay_clear_of_them():
    classes = classes_of(["recliner"], ["coco", "recliner=chair", "corner_sofa=sectional"])
    assert {c.coco for c in CATEGORIES.values()} - {None} < set(classes.names.values())
    assert [classes.annotated[n] for n in ("sofa", "monitor", "recliner", "corner_sofa")] == [63, 72, 62, 115]
    assert "wardrobe" not in classes.annotated


@pytest.mark.parametrize(("entry", "message"), [("sofaa", "Did you mean 'sofa'"), ("sofa=", "no new name")])
def test_bad_entries_are_refused(entry, message):
    with pytest.raises(InputError, match=message):
        classes_of([], [entry])
