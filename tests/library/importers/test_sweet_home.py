import pytest


def test_sweet_home_sizes_rotation_and_credit_come_from_the_catalogue(shop, make):
    catalogue = "license=CC BY \\u00a9\n" + make.entry(1, "Café \\\n  chair", "m/c.obj")
    catalogue += "creator#1=Zoë\nmodelRotation#1=1 0 0 0 0 1 0 -1 0\n"
    model = make.chair().apply_scale((3, 7, 5)).export(file_type="obj")
    make.sh3f(shop.source / "set.sh3f", catalogue, {"m/c.obj": model})
    shop.add()
    asset, points = shop.assets()["Café chair"], shop.mesh("Café chair").vertices
    assert (asset.category, asset.size, asset.author, asset.licence) == (
        "chair",
        (0.45, 0.5, 0.9),
        "Zoë",
        "CC BY ©",
    )
    assert points[points[:, 2] > 0.8, 1].min() == pytest.approx(0.21)


def test_no_sweet_home_entry_or_archive_is_passed_over_in_silence(shop, make):
    twins = "".join(make.entry(n, "Chair", "c.obj") for n in (1, 2)).replace("a#2", "a#1")
    make.sh3f(shop.source / "twins.sh3f", twins.replace("\n", "\r"), {"c.obj": make.cube})
    make.sh3f(shop.source / "void.sh3f", "", {})
    outcome = shop.add()
    assert len(outcome.rows) == 2
    assert "lists no furniture" in dict(outcome.skipped)["source/void.sh3f"]


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig", "utf-16"])
def test_the_catalogue_as_editors_save_it(shop, make, encoding):
    text = "name#1 : Café chair\r\n# C:\\\r\nmodel#1 /M/my%20c.OBJ\r\n"
    text += "width#1=45,5\r\ndepth#1 = 50 \r\nheight#1=90"
    make.sh3f(shop.source / "SET.SH3F", text.encode(encoding).decode("latin-1"), {"m\\my c.obj": make.cube})
    shop.add()
    assert shop.assets()["Café chair"].size == (0.455, 0.5, 0.9)


@pytest.mark.parametrize("line", ["width#1=nan", "depth#1=", "modelRotation#1=0 0 0 0 0 0 0 0 0"])
def test_a_wrong_value_is_named(shop, make, line):
    make.sh3f(shop.source / "set.sh3f", make.entry(1, "Chair", "c.obj") + line, {"c.obj": make.cube})
    assert f"its {line.partition('#')[0]} is" in shop.add().skipped[0][1]
