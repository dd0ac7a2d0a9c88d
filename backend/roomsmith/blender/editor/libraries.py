"""Indexes the user's assets with the backend's environment, which has the importers."""

import json
import sys
import tempfile
from pathlib import Path

import bpy

from ...core.errors import InputError
from ...core.launcher import last_words, launch, log_size, roomsmith_command, wait_for
from ...core.steps import Progress, Steps
from .actions import Outcome


def blender_program() -> str:
    """For `--blender`. The `bpy` module has no executable but its Python."""
    return bpy.app.binary_path or sys.executable


def index_library(python: Path, source: Path, library: Path, log: Path) -> Steps[Outcome]:
    """Reads the assets of `source`, which is never written to, into the folder `library`."""
    options, start = ["--library", library, "--json", "--blender", blender_program()], log_size(log)
    with tempfile.TemporaryFile() as output:
        process = launch(roomsmith_command(python, "library", "add", source, *options), log, stdout=output)
        yield from wait_for(process, lambda: Progress(f"Reading {source.name}"))
        output.seek(0)
        found = json.loads(output.read() or b"{}")
    warnings = [f"Skipped {entry['file']}: {entry['cause']}" for entry in found.get("skipped", ())]
    if not found.get("added"):
        cause = warnings[0].rstrip(".") if warnings else last_words(log, start)
        raise InputError(f"No asset was indexed. {cause}. The log is {log}")
    if count := len(found["unclassified"]):
        warnings.append(f"Not used, for want of a category: {count}. Give each one in {found['table']}")
    doubtful = f". To check in {found['table']}: {len(found['to_check'])}" if found["to_check"] else ""
    return Outcome(f"Assets indexed: {found['added']}{doubtful}", warnings)
