import json
import os

from roomsmith.library.indexing import add


def test_3d_future_models_take_their_labels(shop, make):
    labels = {"a1": "Lounge Chair / Cafe Chair / Office Chair", "b2": "Bed Frame", "c3": None}
    for model, mesh in zip(labels, (make.chair(), make.bed(1.0), make.table()), strict=True):
        make.save(mesh, shop.source / model / "raw_model.obj")
        make.save(mesh.apply_scale(2), shop.source / model / "normalized_model.obj")
    info = [{"model_id": model, "super-category": None, "category": label} for model, label in labels.items()]
    (shop.source / "model_info.json").write_text(json.dumps(info))
    rows = shop.add().rows
    assert [(row["category"], row["width"]) for row in rows] == [
        ("armchair", "0.45"),
        ("single_bed", "1"),
        ("", "1.6"),
    ]
    assert "3D-FUTURE" in rows[0]["licence"]


def test_a_licence_file_covers_the_models_below_it(shop, make):
    (shop.source / "LICENSE.txt").write_text("Creative Commons Zero\n\nby A. Maker")
    assert shop.only("seats/chair.glb", make.chair()).licence.startswith("Creative Commons Zero by A. Maker")


def test_each_broken_file_is_named_with_its_cause_and_the_rest_are_indexed(shop, make):
    whole = make.save(make.chair(), shop.source / "chair.glb").read_bytes()
    make.save(make.sofa(), shop.source / "parts" / "sofa.gltf")
    for path in shop.source.glob("parts/*.bin"):
        path.unlink()
    header = {"asset": {"version": "2.0"}, "accessors": [{"count": 10**10}]}
    broken = {
        "cut.glb": (whole[: len(whole) - 200], "Export it again|export it again"),
        "empty.glb": (b"", "not a glTF"),
        "huge.gltf": (json.dumps(header).encode(), "over the limit of 2,000,000"),
        "points.obj": (b"v 0 0 0\nv 1 1 1\n", "no faces"),
        "nan.obj": (b"v nan 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "not finite"),
        "loose.obj": (b"v 0 0 0\nf 1 2 3\n", "makes no sense"),
        "text.sh3f": (b"hello", "not a whole zip"),
        "old.3ds": (b"", "Export it as one of"),
    }
    for name, (content, _) in broken.items():
        (shop.source / name).write_bytes(content)
    causes = dict(shop.add().skipped)
    assert list(shop.assets()) == ["chair"]
    assert ".bin is missing" in causes.pop("source/parts/sofa.gltf")
    assert len(causes) == len(broken)
    for name, (_, words) in broken.items():
        assert any(word in causes[f"source/{name}"] for word in words.split("|"))


def test_what_macos_adds_is_passed_over(shop, make):
    for name in ("._chair.glb", "__MACOSX/chair.glb", ".Trash/chair.glb"):
        (shop.source / name).parent.mkdir(exist_ok=True)
        (shop.source / name).write_bytes(b"\0\5\26\7")
    make.save(make.chair(), shop.source / "chair.glb").rename(shop.source / "의자 CHAIR.GLB")
    outcome = shop.add()
    assert [row["category"] for row in outcome.rows] == ["chair"] and not outcome.skipped


def test_an_archive_a_pipe_and_a_dead_link_are_named(shop):
    (shop.source / "pack.zip").touch()
    os.mkfifo(shop.source / "pipe.sh3f")
    (shop.source / "link.obj").symlink_to("nowhere")
    causes = dict(add([shop.source, shop.source / "pack.zip"], shop.library).skipped)
    assert "Unpack it" in causes.pop("source/pack.zip")
    assert ["not a plain file" in cause for cause in causes.values()] == [True] * 2
