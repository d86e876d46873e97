"""The run folder: one writer at a time, and nothing that was there is ever overwritten unnoticed."""

import errno
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from tetrad_oct.errors import InputError, SearchError
from tetrad_oct.files.saving import drafted, is_same_file, move
from tetrad_oct.running.storage.store import Store, from_the_future

FORMAT_VERSION = 2
RECORD = "run.json"
OUTPUTS = ("graph.txt", "graph.svg", "table.csv", "report.html", RECORD)
WORK = "work.sqlite"


def read_record(folder: Path) -> dict[str, Any]:
    path = folder / RECORD
    try:
        record = json.loads(path.read_text(encoding="utf-8"))
        version = record["format_version"]
    except FileNotFoundError, NotADirectoryError:
        unfinished = " Its run has not finished: the same call resumes it." if (folder / WORK).exists() else ""
        raise InputError(f"{folder} holds no finished run, as it has no {RECORD}.{unfinished}") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not the record of a tetrad-oct run ({error}).") from None
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{path} is damaged: its format version is {version!r}. The call that made it rebuilds it.")
    if version > FORMAT_VERSION:
        raise from_the_future(path, version)
    return record


def check_holds_no_input(folder: Path, inputs: Iterable[object]) -> None:
    """Refuses a run folder in which one of the run's own files is among its inputs."""
    for source in inputs:
        if isinstance(source, str | os.PathLike) and any(is_same_file(source, folder / name) for name in OUTPUTS):
            raise InputError(f"{source} is an input, and the run would replace it. Choose another folder.")


class RunFolder:
    def __init__(self, path: Path, store: Store) -> None:
        self.path, self.store = path, store

    @classmethod
    @contextmanager
    def open(cls, path: Path) -> Iterator[RunFolder]:
        if not (path / WORK).exists() and (theirs := [name for name in OUTPUTS if (path / name).exists()]):
            try:
                read_record(path)
            except InputError:
                raise InputError(
                    f"{path} already holds {', '.join(theirs)}, which no run of ours wrote. Choose another folder."
                ) from None
        try:
            path.mkdir(parents=True, exist_ok=True)
            with drafted(b"", path / RECORD):  # A folder that cannot be written is refused before the work.
                pass
        except OSError as error:
            raise InputError(f"{path} cannot be the run folder: {error.strerror}.") from None
        with closing(Store(path / WORK)) as store:
            yield cls(path, store)

    def publish(self, record: dict[str, Any], files: dict[str, str]) -> Path | None:
        """Writes a result. Returns the place to which a different, earlier one was moved, if any."""
        contents = {name: text.encode() for name, text in files.items()}
        hashes = {name: _hash(content) for name, content in contents.items()}
        whole = {"format_version": FORMAT_VERSION, **record, "files": hashes}
        contents[RECORD] = _encode(whole | {"checksum": _hash(_encode(whole))})
        try:
            with ExitStack() as stack:
                drafts = {name: stack.enter_context(drafted(contents[name], self.path / name)) for name in contents}
                earlier = None if self._is_replaceable(record["answer"]) else self._move_aside()
                # The record goes last: with it in place, the rest is whole.
                for name, draft in drafts.items():
                    move(draft, self.path / name)
        except OSError as error:
            is_full = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            remedy = "free some disk space" if is_full else "make the folder writable and close its files"
            raise SearchError(
                f"Could not write the result in {self.path} ({error.strerror}). "
                f"The work is saved: {remedy}, and the same call finishes."
            ) from None
        return earlier

    def _is_replaceable(self, answer: str) -> bool:
        """Whether the folder has no result, or this very one with none of its files edited."""
        present = [name for name in OUTPUTS if (self.path / name).exists()]
        try:
            old = read_record(self.path)
        except InputError:
            return not present
        if old.pop("checksum", None) != _hash(_encode(old)) or old["answer"] != answer:
            return False
        files = old["files"]
        return all(name == RECORD or _hash((self.path / name).read_bytes()) == files.get(name) for name in present)

    def _move_aside(self) -> Path:
        target = next(place for n in count(1) if not (place := self.path / "earlier" / str(n)).exists())
        target.mkdir(parents=True)
        # On Windows a table that is open in Excel cannot move, and the earlier result must then stay in one piece.
        with ExitStack() as undo:
            undo.callback(target.rmdir)
            for name in reversed(OUTPUTS):
                if (self.path / name).exists():
                    move(self.path / name, target / name)
                    undo.callback(move, target / name, self.path / name)
            undo.pop_all()
        return target


def _encode(record: dict[str, Any]) -> bytes:
    return json.dumps(record, indent=1, ensure_ascii=False, allow_nan=False).encode()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
