"""Runs batches of tasks on this machine's cores."""

import queue
import threading
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import suppress

from tetrad_oct.running.executors.executor import Limits
from tetrad_oct.running.executors.slot import Slot
from tetrad_oct.running.outcome import Outcome
from tetrad_oct.running.workers.pool import WAKE_SECONDS, jvm_flags
from tetrad_oct.tasks.problem import Problem
from tetrad_oct.tasks.task import Task


class LocalExecutor:
    """Runs batches on this machine, with a thread to drive each worker process."""

    def __init__(self, jobs: int, heap: str | None) -> None:
        self.width = jobs
        self._heap = heap

    def run(
        self, problem: Problem, batches: Sequence[Sequence[Task]], limits: Limits
    ) -> Generator[tuple[Task, Outcome]]:
        waiting = deque(batches)
        finished: queue.SimpleQueue[tuple[Task, Outcome] | BaseException] = queue.SimpleQueue()

        def work(slot: Slot) -> None:
            try:
                while batch := _next(waiting):
                    for task_and_outcome in zip(batch, slot.run(problem, batch, limits), strict=True):
                        finished.put(task_and_outcome)
            except BaseException as error:
                finished.put(error)

        flags = jvm_flags(self._heap, self.width, problem.table.values.shape, problem.jar)
        slots = [Slot(flags) for _ in range(min(self.width, len(batches)))]
        threads = [threading.Thread(target=work, args=(slot,), daemon=True) for slot in slots]
        try:
            for thread in threads:
                thread.start()
            for _ in range(sum(map(len, batches))):
                item = _take(finished)
                if isinstance(item, BaseException):
                    raise item
                yield item
        except BaseException:
            waiting.clear()
            for slot in slots:
                slot.abort()
            raise
        finally:
            for thread, slot in zip(threads, slots, strict=True):
                if thread.is_alive():
                    thread.join()
                slot.release()

    def close(self) -> None:
        """The workers stay, with their warm JVMs, for the next run."""


def _take[T](finished: queue.SimpleQueue[T]) -> T:
    while True:
        with suppress(queue.Empty):
            return finished.get(timeout=WAKE_SECONDS)


def _next(waiting: deque[Sequence[Task]]) -> Sequence[Task] | None:
    with suppress(IndexError):
        return waiting.popleft()
    return None
