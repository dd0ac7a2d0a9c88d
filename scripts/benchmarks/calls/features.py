"""The table of what is timed."""

from dataclasses import dataclass
from functools import partial

from . import FRAME, RATE, REGION, VIEWS, Call, in_blender, in_python, in_terminal, inputs, results


@dataclass(frozen=True)
class Interface:
    name: str
    call: Call
    prepare: Call = inputs.nothing  # before each call, off the clock
    settle: Call = in_python.keep_models  # after the cold call: finishes the start-up
    launches: bool = False  # it starts the command anew for each call, so it is never warm


@dataclass(frozen=True)
class Feature:
    make: Call  # the inputs
    large: int  # the count of the large input; that of the small one is 1
    unit: str
    out: str
    result: Call
    interfaces: tuple[Interface, ...]  # Python first
    rounds: tuple[int, int] = (7, 1)  # warm calls on small and on large inputs


def python(call: Call, prepare: Call = inputs.nothing) -> Interface:
    return Interface("Python", call, prepare)


def command(line: str) -> Interface:
    return Interface("command", partial(in_terminal.command, line))


def http(call: Call | str) -> Interface:
    call = partial(in_terminal.post_rooms, call) if isinstance(call, str) else call
    return Interface("HTTP", call, settle=in_terminal.await_backend)


def operator(call: Call | str, launches: bool = False) -> Interface:
    call = partial(in_blender.press, call) if isinstance(call, str) else call
    settle = inputs.nothing if launches else partial(in_blender.press, "start_backend")
    return Interface("operator", call, in_blender.open_sidebar, settle, launches)


def script(line: str, launches: bool = False) -> Interface:
    return Interface("script", partial(in_blender.run_example, line), launches=launches)


def in_scene(call: Call, name: str) -> tuple[Interface, ...]:
    return python(call, in_blender.open_scene), operator(name)


_SEED = "--seed {job.seed}"
_FURNISH = f"furnish {{job.rooms}} -o {{job.out}} {_SEED}"
_FRAMES = f"--views {VIEWS} --quality draft --labels exact --size {FRAME[0]}"
_TRAIN = f"-o {{job.out}} --steps {{job.count}} --rate {RATE} {_SEED}"

# fmt: off
FEATURES = {
    "furnish": Feature(inputs.floors, 60, "rooms", "rooms.json", results.records, (
        python(in_python.furnish), command(_FURNISH), http("furnish"),
    )),
    "check": Feature(inputs.faulty_rooms, 30, "rooms", "reports.json", results.records, (
        python(in_python.check), command("check {job.rooms} --json"), http("check"),
    ), (15, 2)),
    "fix": Feature(inputs.faulty_rooms, 12, "rooms", "rooms.json", results.records, (
        python(in_python.fix), command(f"check {{job.rooms}} --fix -o {{job.out}} {_SEED}"), http("fix"),
    )),
    "suggest": Feature(inputs.rooms, 30, "rooms", "rooms.json", results.records, (
        python(in_python.suggest), command(f"{_FURNISH} --suggest {' '.join(map(str, REGION))}"), http("add"),
    )),
    "plan": Feature(inputs.floors, 20, "rooms", "plan.png", results.file_sizes, (
        python(in_python.plan), command(_FURNISH),
    )),
    "export": Feature(inputs.floors, 3, "rooms", "room.glb", results.file_sizes, (
        python(in_python.export), command(_FURNISH),
    ), (3, 1)),
    "scene-generate": Feature(inputs.bare_scene, 4, "rooms", "none", results.pieces,
        in_scene(in_blender.generate, "generate_room"), (5, 1),
    ),
    "scene-file": Feature(inputs.bare_scene, 4, "rooms", "scene.blend", results.pieces, (
        python(in_blender.generate_file), script(f"furnish_floors.py {{job.out}} {_SEED}"),
    ), (3, 1)),
    "scene-check": Feature(inputs.faulty_scene, 4, "rooms", "none", results.pieces,
        in_scene(in_blender.check, "check"), (5, 1),
    ),
    "scene-fix": Feature(inputs.faulty_scene, 4, "rooms", "none", results.placed_pieces,
        in_scene(in_blender.fix, "fix"), (5, 1),
    ),
    "scene-suggest": Feature(inputs.faulty_scene, 4, "rooms", "none", results.placed_pieces,
        in_scene(in_blender.suggest, "suggest"), (5, 1),
    ),
    "library": Feature(inputs.assets, 60, "assets", "library", results.assets, (
        python(in_python.library),
        command("library add {job.source} -o {job.out}"),
        operator(in_blender.press_add_library, launches=True),
    ), (3, 1)),
    "dataset": Feature(inputs.nothing, 4, "rooms", "set", results.masks, (
        python(in_python.dataset),
        command(f"dataset {{job.out}} --count {{job.count}} {_SEED} {_FRAMES}x{FRAME[1]}"),
        operator(in_blender.press_render_dataset, launches=True),
        script(f"render_dataset.py {{job.out}} --rooms {{job.count}} {_FRAMES} {FRAME[1]}", launches=True),
    ), (1, 1)),
    "annotate": Feature(inputs.frames, 2, "images", "found.json", results.detections, (
        python(in_python.annotate),
        command("annotate {job.source}/images -o {job.out} --overlay {job.out.parent}"),
        http(in_terminal.post_images),
        operator(in_blender.press_annotate),
    ), (1, 1)),
    "train-layout": Feature(inputs.rooms, 30, "steps", "layout.safetensors", results.weights, (
        python(in_python.train_layout), command(f"train layout {{job.rooms}} {_TRAIN} --batch-tokens 600"),
    ), (3, 1)),
    "evaluate-layout": Feature(inputs.rooms, 30, "rooms", "figures.json", results.figures, (
        python(in_python.evaluate_layout), command(f"evaluate layout {{job.rooms}} {_SEED}"),
    ), (3, 1)),
    "train-segmenter": Feature(inputs.frames, 2, "steps", "htc.safetensors", results.weights, (
        python(in_python.train_segmenter), command(f"train segmenter {{job.coco}} {_TRAIN} --batch 1"),
    ), (1, 1)),
    "evaluate-segmenter": Feature(inputs.frames, 2, "images", "figures.json", results.figures, (
        python(in_python.evaluate_segmenter), command("evaluate segmenter {job.coco} --json"),
    ), (1, 1)),
}
# fmt: on
