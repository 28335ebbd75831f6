"""Results that cost only time to lose, kept in memory and on disk."""

import hashlib
import io
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar, cast

import joblib
from cachetools import LRUCache

from core.files import write_atomically
from core.places import ROOT, home

T = TypeVar("T")
MOST_IN_MEMORY = 2**29
MOST_ON_DISK = 2**31

_memory: LRUCache[Path, tuple[Any, int]] = LRUCache(
    MOST_IN_MEMORY, getsizeof=lambda entry: entry[1]
)
_lock = threading.Lock()


@cache
def _versions() -> str:
    digest = hashlib.sha256(" ".join(map(version, ("numpy", "scipy", "scikit-learn"))).encode())
    for source in sorted((ROOT / "core").rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


def _path(key: tuple[object, ...]) -> Path:
    return (
        home() / "cache" / f"{hashlib.sha256(repr((_versions(), key)).encode()).hexdigest()}.joblib"
    )


def is_cached(key: tuple[object, ...]) -> bool:
    return (path := _path(key)) in _memory or path.exists()


def cached(key: tuple[object, ...], compute: Callable[[], T]) -> T:
    """The result for a key whose `repr` says all that it depends on."""
    path = _path(key)
    with _lock:
        entry = _memory.get(path)
    if entry is None:
        entry = _load(path) or _store(path, compute())
        with _lock, suppress(ValueError):  # Raised for one too large to keep.
            _memory[path] = entry
    return cast(T, entry[0])


def _load(path: Path) -> tuple[Any, int] | None:
    # A damaged pickle can raise anything.
    with suppress(Exception):
        return joblib.load(path), path.stat().st_size
    return None


def _store(path: Path, result: object) -> tuple[Any, int]:
    joblib.dump(result, buffer := io.BytesIO())
    with suppress(OSError):
        write_atomically(path, buffer.getvalue())
        _trim(path.parent)
    return result, buffer.tell()


def _trim(folder: Path) -> None:
    total = 0
    files = [(file.stat(), file) for file in folder.iterdir()]
    for stat, file in sorted(files, key=lambda each: -each[0].st_mtime):
        if (total := total + stat.st_size) > MOST_ON_DISK:
            file.unlink()
