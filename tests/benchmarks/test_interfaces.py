import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "benchmarks" / "interfaces.py"


@pytest.mark.slow
def test_every_interface_runs_and_agrees_with_python():
    """The benchmark fails if an interface's result differs from Python's."""
    command = [sys.executable, SCRIPT, "--most", "2", "--seed", "3"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=3000)
    assert done.returncode == 0, done.stderr
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in done.stdout.splitlines()]
    timed = [row for row in rows if len(row) == 8][2:]
    assert {row[1].rstrip("*") for row in timed} == {"Python", "command", "HTTP", "operator", "script"}
    for _, interface, cold, _, _, _, ratio, peak in timed:
        assert float(cold) > 0 and int(peak.replace(",", "")) > 0
        assert bool(ratio) == (interface != "Python")
    assert "`roomsmith furnish`" in done.stdout
