import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def extension(tmp_path_factory):
    """The built zip."""
    command = [sys.executable, ROOT / "scripts" / "build_addon.py", "-o", tmp_path_factory.mktemp("dist")]
    return Path(subprocess.check_output(command, text=True).strip())


@pytest.fixture
def in_blender(extension, tmp_path):
    """Runs pytest files in a Python that has bpy, with a new profile and without this folder's fixtures."""

    def run(python, *targets, **variables):
        home = tmp_path / "방 데이터"
        (home / "tmp").mkdir(parents=True, exist_ok=True)
        if python == sys.executable:
            # It has Roomsmith already. Blender puts the extensions' packages first only if their folder is
            # there when it starts.
            version = f"python{sys.version_info.major}.{sys.version_info.minor}"
            (home / "profile/extensions/.local/lib" / version / "site-packages").mkdir(parents=True)
        environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"} | {
            "BLENDER_USER_RESOURCES": str(home / "profile"),
            "TMPDIR": str(home / "tmp"),
            "ROOMSMITH_PYTHON": sys.executable,
            "ROOMSMITH_TEST_ZIP": str(extension),
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        folder = Path(str(targets[0]).split("::")[0])
        folder = folder if folder.is_dir() else folder.parent
        options = [
            "-q",
            "--tb=short",
            "-Werror::DeprecationWarning",  # how Blender announces what its next release drops
            "-p",
            "no:cacheprovider",
            "--confcutdir",
            folder,
            "--import-mode=importlib",
        ]
        result = subprocess.run(
            [python, "-m", "pytest", *options, *targets],
            env=environment | variables,
            cwd=home,
            capture_output=True,
            text=True,
            timeout=3000,
        )
        assert result.returncode == 0, result.stdout[-8000:] + result.stderr[-2000:]

    return run
