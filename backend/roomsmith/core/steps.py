"""Long work without threads, which Blender does not tolerate.

The work is a generator that yields whenever it would otherwise wait. A window steps it from a timer and
cancels it with `close()`; a script runs it with `finish`.
"""

import time
from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Progress(NamedTuple):
    text: str
    fraction: float | None = None  # 0 to 1, where it is known


Steps = Generator[Progress, None, T]


def finish(steps: Steps[T], watch: Callable[[Progress], None] | None = None) -> T:
    """Runs the work to its end, and gives its result."""
    started = time.monotonic()
    try:
        while True:
            progress = next(steps)
            if watch:
                watch(progress)
            # A quick answer is picked up at once, and a long wait costs no processor time.
            time.sleep(min(0.001 + (time.monotonic() - started) / 100, 0.1))
    except StopIteration as end:
        return end.value
    finally:
        steps.close()
