"""Worker processes, each with a JVM of its own, kept alive between calls.

They are plain subprocesses, so they need no `__main__` guard, can be started by Dask's daemon workers,
and can be killed one at a time.
"""

import atexit
import os
import pickle
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from typing import Any

import cloudpickle

from tetrad_oct.errors import SearchError
from tetrad_oct.running.workers import lifeline, machine
from tetrad_oct.search.tetrad import launch
from tetrad_oct.search.tetrad.jars import Jar

IDLE_SECONDS = 300
WAKE_SECONDS = 0.2
"""The longest that the main thread waits at a stretch, as on Windows Ctrl-C cannot interrupt a wait."""
_HEAP_PERCENT = 60
_SMALL_TABLE, _HUGE_TABLE = 1e6, 2e8
"""In rows times columns squared."""
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_JAVA_VARIABLES = ("JAVA_HOME", "CLASSPATH", "JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")
_START = "import sys; _, *sys.path, name = sys.argv; from tetrad_oct.running.workers.child import main; main(name)"


class WorkerLost(SearchError):
    """The process ended in the middle of a call."""


class OutOfMemory(WorkerLost):
    """The JVM's heap was too small, as it would be a second time."""


class TimeLimit(SearchError):
    """The call ran past its limit, and the process was killed."""


def heap_share(memory: int, workers: int) -> str:
    """The heap for one of so many workers that share this many bytes."""
    return f"{max(1, memory * _HEAP_PERCENT // (100 * workers * 2**20))}m"


def jvm_flags(heap: str | None, workers: int, shape: tuple[int, ...] = (0, 0), jar: Jar | None = None) -> str:
    """The flags for one of so many workers on a table of this shape, and on the user's jar if there is one."""
    flags = [f"-Xmx{heap or heap_share(machine.memory(), max(workers, 2))}", *(jar.flags if jar else ())]
    size = shape[0] * shape[1] ** 2
    if size <= _HUGE_TABLE:
        flags.append(launch.QUICK_COMPILER if size <= _SMALL_TABLE else launch.LIGHT_OPTIMISER)
    return " ".join(flags)


class Worker:
    """One worker process, and what the parent knows it to hold."""

    def __init__(self, flags: str) -> None:
        self.flags = flags
        self.holds = ("", "")
        """The keys of the problem and the split that were last sent to the process."""
        self.loaded: set[str] = set()
        self.families: set[str] = set()
        """Those of the tasks that it has run on that split, whose computations it still holds."""
        self.retirement: threading.Timer | None = None
        environment = {name: value for name, value in os.environ.items() if name not in _JAVA_VARIABLES}
        environment |= dict.fromkeys(_ONE_THREAD, "1") | {launch.FLAGS_VARIABLE: flags, "PYTHONIOENCODING": "utf-8"}
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 - it lives as long as the process
        self._process, self._cut_lifeline = lifeline.start(
            [sys.executable, "-c", _START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env=environment,
        )
        _everyone.add(self)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call[T](self, function: Callable[..., T], *arguments: object, limit: float | None = None) -> T:
        request = cloudpickle.dumps((function, arguments))
        # Only what this call prints can explain its death, and a noisy search must not fill the disk.
        self._log.seek(0)
        self._log.truncate()
        expired = threading.Event()
        timer = _after(limit, expired.set, self.kill) if limit is not None else None
        try:
            pickle.dump(request, self._process.stdin)
            self._process.stdin.flush()
            succeeded, value = pickle.load(self._process.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(5)
            self.kill()
            if expired.is_set():
                raise TimeLimit(f"a search passed the limit of {limit:g} s (timeout=, --timeout)") from None
            raise self._death() from None
        except BaseException:
            self.kill()
            raise
        finally:
            if timer:
                timer.cancel()
                timer.join()
        if not succeeded:
            raise value
        return value

    def kill(self) -> None:
        with suppress(PermissionError):  # Windows refuses to kill a process that is already dying.
            self._process.kill()
        self._cut_lifeline()
        self._process.wait()

    def close(self) -> None:
        self.kill()
        _everyone.discard(self)
        for stream in (self._process.stdin, self._process.stdout, self._log):
            with suppress(OSError):
                stream.close()

    def disown(self) -> None:
        """In a forked copy of the parent: lets go of the pipes, so that the worker still sees it die."""
        self._cut_lifeline()
        with open(os.devnull, "r+b") as nowhere:  # noqa: PTH123
            for stream in (self._process.stdin, self._process.stdout):
                if not stream.closed:
                    os.dup2(nowhere.fileno(), stream.fileno())

    def _death(self) -> WorkerLost:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - 2000))
        last_words = self._log.read().decode(errors="replace").strip()
        error = self._cause_of_death(last_words)
        error.add_note(last_words)
        return error

    def _cause_of_death(self, last_words: str) -> WorkerLost:
        status = self._process.returncode
        # Only the JVM's own phrases count, as an estimator or a crash report may speak of a heap too.
        if re.search(r"Could not reserve enough space for .*object heap", last_words):
            return OutOfMemory("Java could not reserve so much memory; lower heap= (--heap)")
        if re.search(r"java\.lang\.OutOfMemoryError|Too small (maximum|initial) heap", last_words):
            return OutOfMemory("Java ran out of memory; raise heap= (--heap, such as 8g) or lower n_jobs= (--jobs)")
        # Where Linux and macOS would kill a process, Windows refuses it memory, and Python or Java gives up.
        if status == -9 or re.search("MemoryError|insufficient memory for the Java Runtime", last_words):
            return WorkerLost(
                "the worker was killed, most likely for lack of memory; lower n_jobs= (--jobs) and run again"
            )
        last_line = last_words.splitlines()[-1] if last_words else "no message"
        return WorkerLost(
            f"the worker crashed with status {status} ({last_line}); run again, or try `tetrad-oct doctor`"
        )


_everyone: set[Worker] = set()
_idle: list[Worker] = []
_lock = threading.Lock()


def acquire(flags: str, wish: Callable[[Worker], Any] = lambda worker: 0) -> Worker:
    """The idle worker with these JVM flags for which `wish` is greatest, or a new one."""
    with _lock:
        if suitable := [worker for worker in reversed(_idle) if worker.flags == flags and worker.alive]:
            _idle.remove(worker := max(suitable, key=wish))
            assert worker.retirement
            worker.retirement.cancel()
            return worker
    return Worker(flags)


def release(worker: Worker) -> None:
    """Keeps a worker, and its warm JVM, for the next call."""
    if not worker.alive:
        worker.close()
        return
    with _lock:
        worker.retirement = _after(IDLE_SECONDS, lambda: _retire(worker))
        _idle.append(worker)


def call[T](function: Callable[..., T], *arguments: object) -> T:
    """Runs one function in a worker, where it may use Tetrad."""
    worker = acquire(jvm_flags(None, 1))
    try:
        # Another thread reads the answer, as on Windows Ctrl-C cannot interrupt a read.
        with ThreadPoolExecutor(1) as reader:
            try:
                answer = reader.submit(worker.call, function, *arguments)
                while not answer.done():
                    wait([answer], WAKE_SECONDS)
            except BaseException:
                worker.kill()
                raise
        return answer.result()
    finally:
        release(worker)


def _retire(worker: Worker) -> None:
    with _lock:
        if worker not in _idle:
            return
        _idle.remove(worker)
    worker.close()


def _after(seconds: float, *actions: Callable[[], object]) -> threading.Timer:
    def act() -> None:
        for action in actions:
            action()

    # Windows's clock ticks every 16 ms. Were it still short of a run's deadline, the kill would pass for a time-out.
    tick = time.get_clock_info("monotonic").resolution
    timer = threading.Timer(min(seconds + tick, threading.TIMEOUT_MAX), act)
    timer.daemon = True
    timer.start()
    return timer


@atexit.register
def _kill_everyone() -> None:
    for worker in list(_everyone):
        worker.kill()


def _forget_everyone() -> None:
    global _lock
    _lock = threading.Lock()
    for worker in _everyone:
        worker.disown()
    _everyone.clear()
    _idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_everyone)
