"""Runs batches of tasks on a Dask cluster.

Dask cannot stop a running task, so each of its threads drives a worker process of ours, just as a
local thread does. That keeps the time limits, and keeps Java out of Dask's own processes.
"""

import queue
import threading
import time
import uuid
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from distributed import KilledWorker, WorkerPlugin, get_worker

import tetrad_oct
from tetrad_oct.errors import InputError, SearchError
from tetrad_oct.running.executors.executor import Limits
from tetrad_oct.running.executors.slot import Slot
from tetrad_oct.running.outcome import Outcome, State
from tetrad_oct.running.workers.pool import WAKE_SECONDS, heap_share, jvm_flags
from tetrad_oct.tasks.problem import Problem, code_fingerprint
from tetrad_oct.tasks.task import Task

_RECOUNT_SECONDS = 1
_GRACE_SECONDS = 2
"""How long after the deadline the batches that it cut short may take to hand in what they finished."""


class DaskExecutor:
    """Runs batches on the cluster of a Dask client."""

    def __init__(self, client: Any, heap: str | None) -> None:
        self._client, self._heap = client, heap
        self._plugin: str | None = None
        self._width, self._counted_at = 1, -float("inf")

    @property
    def width(self) -> int:
        """The cluster's threads, counted again and again, as a batch system's workers come and go."""
        if time.monotonic() - self._counted_at > _RECOUNT_SECONDS:
            with self._contact():
                self._width, self._counted_at = max(1, sum(self._client.nthreads().values())), time.monotonic()
        return self._width

    def run(
        self, problem: Problem, batches: Sequence[Sequence[Task]], limits: Limits
    ) -> Generator[tuple[Task, Outcome]]:
        waiting = deque(batches)
        running: dict[Any, Sequence[Task]] = {}
        finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
        with self._contact():
            plugin = self._plugin or self._register(problem)
            try:
                while waiting or running:
                    seconds_left = None if limits.deadline is None else limits.deadline - time.monotonic()
                    if seconds_left is not None and seconds_left < -_GRACE_SECONDS:
                        return
                    # Few are sent ahead, so that later ones know which configurations have timed out.
                    while waiting and len(running) < 2 * self.width:
                        batch = _Batch(plugin, waiting.popleft(), set(limits.stopped), limits.search, seconds_left)
                        future = self._client.submit(_run_batch, batch, pure=False)
                        running[future] = batch.tasks
                        future.add_done_callback(finished.put)
                    try:
                        future = finished.get(timeout=WAKE_SECONDS)
                    except queue.Empty:
                        continue
                    tasks = running.pop(future)
                    for task, outcome in zip(tasks, _outcomes(future, len(tasks)), strict=True):
                        if outcome.state is State.TIMEOUT and task.owner:
                            limits.stopped.add(task.owner)
                        yield task, outcome
            finally:
                if running and self._connected:
                    self._client.cancel(list(running))

    def close(self) -> None:
        """Takes the data off the cluster, and stops any search that is still running there."""
        plugin, self._plugin = self._plugin, None
        if plugin and self._connected:
            # A worker that has just died, or just arrived, must not cost the user the result.
            with suppress(OSError, KeyError, ValueError):
                self._client.unregister_worker_plugin(plugin)

    def _register(self, problem: Problem) -> str:
        self._plugin = f"tetrad-oct-{uuid.uuid4().hex}"
        try:
            self._client.register_plugin(_RunPlugin(problem, self._heap), name=self._plugin)
        except ImportError as error:
            raise InputError(f"Install tetrad-oct on every machine of the Dask cluster ({error}).") from None
        return self._plugin

    @property
    def _connected(self) -> bool:
        return self._client.status == "running"

    @contextmanager
    def _contact(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._connected and not isinstance(error, OSError | CancelledError):
                raise
            raise SearchError(
                f"Lost contact with the Dask cluster ({type(error).__name__}). If the run has a folder, "
                "the same call resumes it."
            ) from error


class _Batch:
    """Tasks and their limits, for a Dask worker. It is no dataclass, as Dask would search one for futures."""

    def __init__(
        self, plugin: str, tasks: Sequence[Task], stopped: set[str], search_limit: float, seconds_left: float | None
    ) -> None:
        self.plugin, self.tasks, self.stopped, self.search_limit = plugin, tasks, stopped, search_limit
        # A duration, as the machines' clocks may disagree.
        self.seconds_left = seconds_left


class _RunPlugin(WorkerPlugin):
    """One run's data and searches on one Dask worker.

    A plugin reaches each worker exactly once, latecomers included. Data held as a future would be
    dropped between stages by Dask's memory manager, and sent again.
    """

    def __init__(self, problem: Problem, heap: str | None) -> None:
        self._problem, self._heap, self._code = problem, heap, code_fingerprint()

    def setup(self, worker: Any) -> None:
        threads, memory = worker.state.nthreads, worker.memory_manager.memory_limit
        share = heap_share(memory, threads) if memory else None
        self._flags = jvm_flags(self._heap or share, threads, self._problem.table.values.shape, self._problem.jar)
        self._stopped: set[str] = set()
        self._slots: set[Slot] = set()
        self._lock, self._ended = threading.Lock(), False

    def teardown(self, worker: Any) -> None:
        with self._lock:
            self._ended = True
            for slot in self._slots:
                slot.abort()

    def run(self, batch: _Batch) -> list[Outcome]:
        if self._code != code_fingerprint():
            raise InputError(
                f"A Dask worker has another tetrad-oct ({tetrad_oct.__version__}) than this machine. Install the same."
            )
        deadline = None if batch.seconds_left is None else time.monotonic() + batch.seconds_left
        slot = Slot(self._flags)
        with self._lock:
            self._stopped |= batch.stopped
            self._slots.add(slot)
            if self._ended:
                slot.abort()
        try:
            return list(slot.run(self._problem, batch.tasks, Limits(batch.search_limit, deadline, self._stopped)))
        finally:
            with self._lock:
                self._slots.remove(slot)
            slot.release()


def _run_batch(batch: _Batch) -> list[Outcome]:
    plugin: Any = get_worker().plugins[batch.plugin]
    return plugin.run(batch)


def _outcomes(future: Any, count: int) -> list[Outcome]:
    try:
        return future.result()
    except KilledWorker:
        reason = "Dask's workers kept dying on this task; give them more memory and run again"
        return [Outcome(State.LOST, reason=reason)] * count
