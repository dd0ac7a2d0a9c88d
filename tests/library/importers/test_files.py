import shutil
import struct
import zipfile

import pytest


@pytest.mark.parametrize(
    ("reference", "place"),
    [
        ("C:\\Users\\me\\oak.png", "방 a/Textures/OAK.png"),
        ("MAPS\\Wood\\Oak.PNG", "방 a/maps/wood/oak.png"),
        ("D:/job/maps/oak.png", "방 a/maps/oak.png"),
        ("..\\Shared\\дуб 1.png", "shared/дуб 1.png"),
        ("/home/me/pack/shared/oak.png", "shared/oak.png"),
        ('"oak.png"', "textures/oak.png"),
        ("Living room oak.png", "방 a/oak.png"),
    ],
)
def test_a_texture_is_found_as_exporters_name_it(shop, make, reference, place):
    make.rug_obj(shop.source / "방 a" / "my rug.obj", f"map_Kd -s 2 2 1 -clamp on {reference}")
    (shop.source / place).parent.mkdir(parents=True, exist_ok=True)
    (shop.source / place).write_bytes(make.png())
    shop.add()
    assert shop.mesh("my rug").finishes[0].texture


def test_nothing_outside_the_source_is_read_nor_another_models_picture(shop, make, tmp_path):
    secret = tmp_path / "secret.png"
    for path in (secret, shop.source / "diffuse.png"):
        path.write_bytes(make.png())
    references = ["../../secret.png", secret, "link.png", "up/secret.png", "diffuse.png"]
    make.rug_obj(shop.source / "a" / "rug.obj", *(f"map_Kd {reference}" for reference in references))
    for name in ("link.png", "LICENSE"):
        (shop.source / "a" / name).symlink_to(secret)
    (tmp_path / "private").mkdir()
    shutil.copy(secret, tmp_path / "private")
    (shop.source / "a" / "up").symlink_to(tmp_path / "private")
    (row,) = shop.add().rows
    assert not list(shop.library.glob("materials/*")) and not row["licence"]
    assert row["note"].endswith("secret.png is missing; link.png is missing; diffuse.png is missing")


def test_a_linked_folder_of_models_keeps_its_textures(shop, make, tmp_path):
    make.rug_obj(tmp_path / "pack" / "models" / "rug.obj", "map_Kd ../oak.png")
    (tmp_path / "pack" / "oak.png").write_bytes(make.png())
    (shop.source / "pack").symlink_to(tmp_path / "pack")
    (shop.source / "loop").symlink_to(shop.source)
    assert len(shop.add().rows) == 1 and shop.mesh("rug").finishes[0].texture


def test_an_archive_writes_nothing_outside_the_library(shop, make, tmp_path):
    members = {"../../evil.obj": make.cube, "c.obj": "mtllib ../evil.mtl\n" + make.cube, "../evil.mtl": ""}
    catalogue = make.entry(1, "../../chair", "c.obj") + make.entry(2, "Chair", "../../evil.obj")
    make.sh3f(shop.source / "set.sh3f", catalogue, members)
    outcome = shop.add()
    assert len(outcome.rows) == 1 and "lacks its model" in outcome.skipped[0][1]
    outside = {path for path in tmp_path.rglob("*") if not path.is_relative_to(shop.library)}
    assert outside == {shop.source, shop.source / "set.sh3f"}


def test_archive_bombs_are_refused_by_their_stated_size_and_cost_only_themselves(shop, make):
    members = dict.fromkeys(("big.obj", "dense.obj", "good.obj"), make.cube)
    catalogue = "".join(make.entry(n, "Chair", name) for n, name in enumerate([*members, "bzip.obj"], 1))
    path = make.sh3f(shop.source / "set.sh3f", catalogue, members)
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("bzip.obj", make.cube, zipfile.ZIP_BZIP2)
    data = bytearray(path.read_bytes())
    for name, size in ((b"big.obj", 3 * 1024**3), (b"dense.obj", 400 * 1024**2)):
        struct.pack_into("<I", data, data.rindex(name) - 22, size)  # its size in the directory
    path.write_bytes(data)
    outcome = shop.add()
    assert len(outcome.rows) == 1
    for (_, cause), words in zip(outcome.skipped, ("limit of 2 GiB", "100 times", "Deflate"), strict=True):
        assert words in cause
