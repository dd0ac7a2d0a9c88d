import numpy as np
from PIL import Image

from roomsmith.core.room_files import read_rooms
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
