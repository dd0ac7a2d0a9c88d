import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from roomsmith.core.room import Opening, Room

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")
# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data_dir():
    """Public evaluation data, which the repository does not hold."""
    if not os.environ.get("ROOMSMITH_TEST_DATA"):
        pytest.skip("ROOMSMITH_TEST_DATA is not set")
    return Path(os.environ["ROOMSMITH_TEST_DATA"])


@pytest.fixture(scope="session")
def bedroom():
    return Room(
        id="flat-3",
        room_type="bedroom",
        floor=((0.0, 0.0), (4.0, 0.0), (4.0, 3.5), (0.0, 3.5)),
        openings=(Opening("door", (0.3, 0.0), (1.2, 0.0)), Opening("window", (4.0, 1.0), (4.0, 2.4))),
    )


@pytest.fixture(scope="session")
def run_cli():
    def run(*args, **options):
        command = [sys.executable, "-m", "roomsmith", *map(str, args)]
        return subprocess.run(command, capture_output=True, text=True, timeout=900, **options)

    return run
