"""What a call has made. Interfaces must agree on it, or their times would be of different work."""

import json
import re
from typing import Any

from . import Job


def records(job: Job) -> Any:
    """Rooms or reports, however they are wrapped."""
    content = json.loads(job.out.read_bytes())
    if isinstance(content, dict):
        return content.get("rooms") or content.get("reports") or [content]
    return content


def file_sizes(job: Job) -> list[int]:
    return [path.stat().st_size for path in sorted(job.out.parent.iterdir())]


def pieces(job: Job) -> list[tuple[str, bool]]:
    import bpy

    found = (thing for thing in bpy.data.objects if "roomsmith_category" in thing)
    return sorted((thing["roomsmith_asset"], thing.select_get()) for thing in found)


def placed_pieces(job: Job) -> object:
    import bpy

    return pieces(job), {thing.name: thing.location.to_tuple(3) for thing in bpy.data.objects}


def assets(job: Job) -> object:
    from roomsmith.core.library import open_libraries

    return sorted((asset.category, asset.size) for asset in open_libraries([job.out]).values())


def masks(job: Job) -> Any:
    return json.loads((job.out / "annotations" / "instances.json").read_bytes())["annotations"]


def detections(job: Job) -> int:
    return len(json.loads(job.out.read_bytes())["annotations"])


def weights(job: Job) -> object:
    """Shapes and steps alone: on a GPU, the values differ from run to run."""
    from safetensors import safe_open

    with safe_open(job.out, "numpy") as file:
        steps = re.findall(r'"steps": (\d+)', "".join(file.metadata().values()))
        return steps, {name: file.get_slice(name).get_shape() for name in file.offset_keys()}


def figures(job: Job) -> Any:
    content = json.loads(job.out.read_bytes())
    return content.get("generated") or content["mask"]
