import os
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from roomsmith.dataset.credits import write_credits
from roomsmith.dataset.folder import Failure

MARKUP = '<script>document.title="run"</script>'


@pytest.fixture
def report(tmp_path, write_dataset, frame_of, room_with, tiny_weights):
    ids = np.zeros((48, 64), int)
    ids[4:30, 4:30], ids[10:40, 35:60] = 1, 2
    room = replace(room_with("sofa", MARKUP), id="../x", warnings=(MARKUP,))
    failures = [Failure(9, f"room {MARKUP!r} broke", bad_input=True)]
    write_dataset(
        tmp_path / "set", [(room, [frame_of(ids)] * 2)], failures, labels="both", weights=tiny_weights
    )
    return tmp_path / "set/report.html"


def test_the_report_is_one_file_in_which_users_text_stays_text(report):
    page = report.read_text(encoding="utf-8")
    assert "<script" not in page
    assert page.count("&lt;script&gt;") == 3  # as a class, a warning and a failure
    assert {url[:5] for url in re.findall(r'src="([^"]*)', page)} == {"data:"}
    assert {"failed", "frames", "classes", "sizes", "score", "worst", "time"} < set(
        re.findall(r' id="(\w+)', page)
    )
    assert [path.name for path in report.parents[1].iterdir()] == ["set"]


def test_credits_hold_no_markup_of_the_user(tmp_path):
    write_credits(tmp_path / "CREDITS.md", [("a|b\n# c", MARKUP, "[x](http://y)", "")])
    row = (tmp_path / "CREDITS.md").read_text().splitlines()[-1]
    assert row.count("|") == 5
    assert not set("<>[]") & set(row)
    assert row.endswith("| not stated |")


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("chromedriver"), reason="needs Chromium and its driver")
def test_in_a_browser(report, tmp_path):
    from selenium import webdriver

    alone = tmp_path / "elsewhere.html"
    shutil.copy(report, alone)
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium") or ""
    offline = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    for flag in ["--headless", "--host-resolver-rules=MAP * ~NOTFOUND", *offline, *as_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        browser.get(alone.as_uri())
        assert browser.title == "Roomsmith dataset: 2 frames"
        assert browser.execute_script("return [...document.images].map(i => i.naturalWidth)") == [512] * 12
        assert MARKUP in browser.find_element("id", "classes").text
        assert browser.get_log("browser") == []
        browser.find_element("link text", "Time").click()
        assert browser.execute_script("return scrollY") > 0
        for width in 500, 1400:
            browser.set_window_size(width, 900)
            assert browser.execute_script("return document.documentElement.scrollWidth <= innerWidth")
