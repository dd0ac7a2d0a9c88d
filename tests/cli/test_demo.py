from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from roomsmith.core.errors import InputError
from roomsmith.core.room_files import read_rooms
from roomsmith.dataset import demo, locks
from roomsmith.dataset.folder import Folder
from roomsmith.dataset.settings import Machine, Shard
from roomsmith.layout.check import check


def test_the_demo_ends_in_pictures_and_says_where_they_are(tmp_path, run_cli):
    result = run_cli("demo", "--size", "96x72", "--quality", "draft", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    out = tmp_path / "roomsmith-demo"
    for name in "overview.jpg", "plan.png", "images", "overlays", "report.html":
        assert str(out / name) in result.stdout
        assert (out / name).exists()
    report = check(read_rooms(out / "rooms/000000.json")[0])
    assert report.valid
    assert report.complete
    assert len(list(out.glob("overlays/*_htc.png"))) == 3
    render, exact = (
        np.asarray(Image.open(out / n)) for n in ("images/000000_00.png", "overlays/000000_00_exact.png")
    )
    assert render.std() > 5
    assert (render != exact).any(axis=2).mean() > 0.05


def test_a_second_demo_replaces_the_first_but_a_refused_one_does_not(tmp_path):
    def run(**options):
        settings = replace(demo.SETTINGS, size=(32, 24), quality="draft", **options)
        assert not demo.make_demo(tmp_path, settings, Machine("cpu")).failures
        return contents()

    def contents():
        return {name: (tmp_path / name).read_bytes() for name in names}

    names = ("dataset.json", "rooms/000000.json", "depth/000000_00.png", "overview.jpg")
    first = run()
    (tmp_path / "notes.txt").write_text("mine")
    with pytest.raises(InputError, match="unknown style"):
        run(style="nonesuch")
    assert contents() == first
    second = run(seed=1)
    assert all(second[name] != first[name] for name in names)
    folder = Folder(tmp_path)
    assert folder.is_whole(next(folder.receipts([0])))
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_the_demo_never_replaces_a_dataset(tmp_path):
    with locks.join(
        Folder(tmp_path), Shard(), replace(demo.SETTINGS, views=8).to_json("given", None), [], "0.0"
    ):
        pass
    with pytest.raises(InputError, match="name a new folder"):
        demo.make_demo(tmp_path, demo.SETTINGS, Machine("cpu"))
