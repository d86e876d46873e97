"""From a path to uncompressed bytes, and from bytes to text."""

import bz2
import gzip
import lzma
import tempfile
import zipfile
from codecs import BOM_UTF8
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import Any

import pyarrow as pa
from charset_normalizer import from_bytes

from tetrad_oct.errors import InputError
from tetrad_oct.files import limits
from tetrad_oct.wording import quoted

_LARGE = 1 << 24
_OPENERS: dict[str, Callable[[Path], Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda path: pa.input_stream(str(path), compression="zstd"),
}
# R compresses its files without saying so in the suffix.
_PACKED_UNSEEN = (".rds", ".rda", ".rdata")
_SIGNATURES = {b"\x1f\x8b": ".gz", b"BZ": ".bz2", b"\xfd7": ".xz", b"(\xb5": ".zst"}
# A table holds too few words to tell code pages apart: with a rival, "Größe" often comes out as "GrцЯe".
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]


def load(path: Path) -> tuple[bytes, str]:
    """The file's uncompressed content, and the suffix that goes with it."""
    suffix = path.suffix.lower()
    size = path.stat().st_size
    limits.check_bytes(size)
    if suffix in _OPENERS:
        with _OPENERS[suffix](path) as stream:
            return _unpack(stream, size), PurePath(path.stem).suffix.lower()
    if suffix in _PACKED_UNSEEN:
        with path.open("rb") as stream:
            packing = _SIGNATURES.get(stream.read(2))
        if packing:
            with _OPENERS[packing](path) as stream:
                return _unpack(stream, size), suffix
    if suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            member = _only_member(archive)
            with archive.open(member) as stream:
                return _unpack(stream, size), PurePath(member).suffix.lower()
    return path.read_bytes(), suffix


def _only_member(archive: zipfile.ZipFile) -> str:
    # macOS adds hidden files to the archives that it makes.
    members = [name for name in archive.namelist() if not (name.endswith("/") or PurePath(name).name.startswith("."))]
    if len(members) != 1:
        raise InputError(
            f"The archive must hold one table, but holds {quoted(members) or 'nothing'}. Unpack the one that you want."
        )
    return members[0]


def _unpack(stream: Any, packed_size: int) -> bytes:
    # By way of the disk, so that a file which is refused never fills the memory.
    with tempfile.SpooledTemporaryFile(_LARGE) as unpacked:
        while chunk := stream.read(1 << 22):
            unpacked.write(chunk)
            limits.check_bytes(unpacked.tell(), packed_size)
        unpacked.seek(0)
        return unpacked.read()


def as_utf8(content: bytes, encoding: str | None = None) -> tuple[bytes, str]:
    """The text in `content` as UTF-8 with no byte-order mark, and the encoding that it was read in."""
    if encoding is not None:
        return content.decode(encoding).encode().removeprefix(BOM_UTF8), encoding
    # The matches come best first, but bytes are hardly ever valid UTF-8 by accident.
    match = min(from_bytes(content, cp_isolation=_ENCODINGS), key=lambda each: each.encoding != "utf_8", default=None)
    if match is None:
        raise InputError("The file is not text in a common encoding. Name its encoding= (--encoding).")
    text = content if match.encoding == "utf_8" else str(match).encode()
    return text.removeprefix(BOM_UTF8), match.encoding
