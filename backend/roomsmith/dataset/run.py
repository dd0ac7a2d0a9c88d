"""A dataset run. This process furnishes, writes and annotates; workers hold Blender and only render."""

import itertools
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import closing
from pathlib import Path

from ..core.errors import InputError, RoomsmithError
from ..core.room import Room
from .folder import Failure, Receipt
from .frame_files import FrameFiles
from .merge import merge_dataset
from .plan import Order, Plan
from .pools import Pool, open_pool
from .processes import ATTEMPTS, Result, RoomRefused, WorkerLost
from .progress import Progress, note
from .settings import Machine, Settings, Shard
from .writer import Summary, Writer

__all__ = ["Machine", "Settings", "Shard", "Summary", "make_dataset", "merge_dataset"]

_HOPELESS = 10  # rooms lost in a row, beyond those in progress: the machine is broken


def make_dataset(
    path: str | Path,
    settings: Settings | None = None,
    rooms: Iterable[Room | InputError] | None = None,
    *,
    count: int | None = None,
    shard: Shard | None = None,
    machine: Machine | None = None,
    progress_file: Path | None = None,
) -> Summary:
    """Makes the rooms that the folder lacks, and merges its annotations.

    Without `rooms`, floors are generated. `count` defaults to all of `rooms`; a larger one goes through them
    again. Rooms that fail are in the summary, and do not raise.
    """
    settings, shard, machine = settings or Settings(), shard or Shard(), machine or Machine()
    source = "generated" if rooms is None else "given"
    writer = Writer(path, settings, source, machine.device)
    plan = Plan(settings, rooms, count, writer.labels, machine.device)
    numbers = shard.numbers(plan.count)
    writer.check(plan.own)
    pending = plan.pending(writer.folder, numbers)

    # All that can refuse the input is loaded before the folder is touched.
    devices = []
    if settings.htc:
        devices.append(f"HTC on {writer.annotator.device}")
    if pending and plan.needs_model:
        _ = plan.furnisher
    pool = open_pool(machine, settings, max(1, len(pending)))
    with closing(pool), writer.joined(shard, plan.own, pool.greeting.blender):
        note("; ".join([pool.description, *devices]))
        writer.catch_up([number for number in numbers if number not in pending])
        total, left = len(numbers) * settings.views, len(pending) * settings.views
        with closing(Progress(total, total - left, progress_file)) as progress:
            _Run(writer, pool, progress, len(pending)).make(plan.orders(pending))
    return writer.summary


class _Run:
    def __init__(self, writer: Writer, pool: Pool, progress: Progress, rooms: int) -> None:
        self._writer, self._pool, self._progress, self._rooms = writer, pool, progress, rooms
        self._views = writer.settings.views
        self._lost_in_a_row = 0

    def make(self, orders: Iterator[Order | Failure]) -> None:
        """Keeps a room waiting behind each worker, and labels finished ones while the next are rendered."""
        running: set[Future[Receipt | Failure]] = set()
        counted = zip(orders, range(self._rooms, 0, -1), strict=True)
        threads = ThreadPoolExecutor(self._pool.slots)
        try:
            while True:
                for order, left in itertools.islice(counted, 2 * self._pool.slots - len(running)):
                    running.add(threads.submit(self._render, order, left))
                if not running:
                    return
                finished, running = wait(running, timeout=1, return_when=FIRST_COMPLETED)
                self._settle([future.result() for future in finished])
        finally:
            self._pool.close()
            threads.shutdown(cancel_futures=True)

    def _render(self, order: Order | Failure, rooms_left: int) -> Receipt | Failure:
        if isinstance(order, Failure):
            return order
        causes = []
        for attempt in range(ATTEMPTS):
            try:
                results = self._pool.render(self._writer.job(order), attempt, rooms_left)
                return self._writer.store(order, self._counted(order.number, results), self._views)
            except RoomRefused as error:
                return Failure(order.number, str(error), bad_input=True)
            except WorkerLost as error:
                causes.append(str(error))
                note(f"Room {order.number}, attempt {attempt + 1} of {ATTEMPTS}: {error}")
        message = f"{order.room.name} failed {ATTEMPTS} times: {causes[-1]}"
        return Failure(order.number, message, bad_input=False)

    def _counted(self, number: int, results: Iterator[Result]) -> Iterator[Result]:
        for result in results:
            yield result
            if isinstance(result, FrameFiles):
                self._progress.reach(number, result.view + 1)

    def _settle(self, outcomes: list[Receipt | Failure]) -> None:
        receipts = [outcome for outcome in outcomes if isinstance(outcome, Receipt)]
        self._writer.label(receipts)
        self._writer.summary.made += len(receipts)
        for outcome in outcomes:
            self._progress.reach(outcome.number, self._views, final=True)
            if isinstance(outcome, Receipt):
                self._lost_in_a_row = 0
                continue
            self._writer.fail(outcome)
            self._lost_in_a_row += not outcome.bad_input
            if self._lost_in_a_row >= _HOPELESS + self._pool.slots:
                raise RoomsmithError(
                    f"{self._lost_in_a_row} rooms in a row have failed. The last: {outcome.message}. "
                    "Run `roomsmith doctor`, then repeat the command to go on."
                )
