"""What the runner asks of a place that runs tasks."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from tetrad_oct.running.outcome import Outcome
from tetrad_oct.tasks.problem import Problem
from tetrad_oct.tasks.task import Task


@dataclass
class Limits:
    search: float
    """Seconds for one task that uses Tetrad."""
    deadline: float | None = None
    """The end of the run's time budget, on the monotonic clock."""
    stopped: set[str] = field(default_factory=set)
    """The owners of the tasks that have timed out."""

    @property
    def seconds_left(self) -> float | None:
        return None if self.deadline is None else max(self.deadline - time.monotonic(), 0)


class Executor(Protocol):
    @property
    def width(self) -> int:
        """How many batches can run at once."""

    def run(
        self, problem: Problem, batches: Sequence[Sequence[Task]], limits: Limits
    ) -> Generator[tuple[Task, Outcome]]: ...

    def close(self) -> None: ...
