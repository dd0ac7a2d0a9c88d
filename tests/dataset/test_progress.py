import json
from contextlib import closing
from pathlib import Path

from roomsmith.dataset.progress import Progress


def test_a_reader_that_holds_the_file_open_does_not_end_the_run(tmp_path, monkeypatch):
    def as_on_windows(*_):
        raise PermissionError(13, "Access is denied")

    with closing(Progress(4, 0, tmp_path / "progress.json")) as progress:
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", as_on_windows)
            progress.reach(0, 1)
        progress.reach(0, 2)
    assert json.loads((tmp_path / "progress.json").read_text())["done"] == 2
