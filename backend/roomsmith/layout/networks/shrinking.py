"""A batch size that gives way when the device runs out of memory."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ...core.errors import RoomsmithError
from ...device import is_out_of_memory

_log = logging.getLogger(__name__)


@dataclass
class ShrinkingBatch:
    size: int
    unit: str

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """If the block runs out of memory, it ends there and the size is halved, for the caller to retry."""
        try:
            yield
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
            if self.size <= 1:
                raise RoomsmithError(
                    "the GPU has too little free memory for one room. Free some, or pass --device cpu."
                ) from error
            traceback.clear_frames(error.__traceback__)  # from Python 3.12 they would keep their tensors
            self.size //= 2
            _log.warning("The GPU ran out of memory. Going on with %d %s a batch.", self.size, self.unit)
