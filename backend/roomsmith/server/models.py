"""The networks: loaded on first use, kept warm, and dropped when idle. Only here does torch come in."""

import gc
import sys
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..library.catalogue import Catalogue

if TYPE_CHECKING:
    from ..layout.furnish import Furnisher
    from ..segment.annotate import Annotator


class Models:
    """`layout` is what a request's "default" model means; `catalogue` serves requests that carry none."""

    def __init__(self, device: str, layout: str, weights: Path | None, catalogue: Catalogue) -> None:
        self._device, self._layout, self._weights, self._catalogue = device, layout, weights, catalogue
        self._loading, self._threads = threading.Lock(), 0
        self._furnishers: dict[str, Furnisher] = {}
        self._annotator: Annotator | None = None
        self.device: str | None = None  # known once a model has been asked for

    @property
    def warm(self) -> bool:
        return bool(self._furnishers)

    def catalogue(self, carried: dict[str, Any] | None) -> Catalogue:
        return self._catalogue if carried is None else Catalogue.from_json(carried)

    def furnisher(self, model: str = "default", carried: dict[str, Any] | None = None) -> "Furnisher":
        with self._loading:
            from ..layout.furnish import Furnisher

            self._meet_torch()
            if model not in self._furnishers:
                source = self._layout if model == "default" else model
                self._furnishers[model] = Furnisher(source, self._choose_device(), self._catalogue)
            furnisher = self._furnishers[model]
        return furnisher if carried is None else furnisher.using(self.catalogue(carried))

    def annotator(self) -> "Annotator":
        with self._loading:
            from ..segment.annotate import Annotator

            self._meet_torch()
            if self._annotator is None:
                self._annotator = Annotator(self._weights, self._choose_device())
            return self._annotator

    def release(self) -> None:
        """Gives back the memory that the networks hold, on the GPU too."""
        with self._loading:
            self._furnishers.clear()
            self._annotator = None
            gc.collect()
            if torch := sys.modules.get("torch"):
                torch.cuda.empty_cache()
                if self.device == "mps":
                    torch.mps.empty_cache()

    def _meet_torch(self) -> None:
        """A thread takes its number of torch threads from whichever thread set one last, and the default
        layout network sets 1. So each is given the process's own, and answers as it would alone."""
        import torch

        inherited = torch.get_num_threads()
        if not self._threads:
            self._threads = inherited
            gc.freeze()  # torch's modules are most of our objects, and would slow each collection
        torch.set_num_threads(self._threads)

    def _choose_device(self) -> str:
        from ..device import choose_device

        self.device = str(choose_device(self._device))
        return self.device
