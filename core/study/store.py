"""Studies on disk: a folder each, whose `study.json` is written last and names the rest."""

import hashlib
import json
import re
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from pathlib import Path

import pandas as pd
from filelock import FileLock

from core.errors import InputError
from core.files import write_atomically
from core.places import home
from core.readers.grid import Upload
from core.study.cuts import Cuts
from core.study.study import LONGEST_NAME, Study

FORMAT = 1
SIGNALS = "signals"
_INDEX = "study.json"


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    changed: datetime


def folder(study_id: str, shelf: str = "studies") -> Path:
    """Folders go by a random id, so that no name of the user's becomes a path."""
    if not re.fullmatch("[0-9a-f]{12}", study_id):
        raise InputError("That link names no study. Open one from Start.")
    return home() / shelf / study_id


def entries(shelf: str = "studies") -> list[Entry]:
    """The saved studies, or with `deleted` those that can be restored; the newest first."""
    found = []
    for index in (home() / shelf).glob(f"*/{_INDEX}"):
        try:
            name = str(json.loads(index.read_bytes())["study"]["name"])
        except (ValueError, KeyError, TypeError):
            name = f"Unreadable study {index.parent.name}"
        found.append(
            Entry(
                index.parent.name, name, datetime.fromtimestamp(index.stat().st_mtime).astimezone()
            )
        )
    return sorted(found, key=lambda entry: entry.changed, reverse=True)


def named(name: str) -> str | None:
    """The id of the study of that name."""
    return next((e.id for e in entries() if e.name.casefold() == name.strip().casefold()), None)


def free_name(name: str) -> str:
    """The name, numbered if a study has it already."""
    taken, name = {entry.name.casefold() for entry in entries()}, name.strip()[: LONGEST_NAME - 6]
    numbered = (name, *(f"{name} ({count})" for count in range(2, len(taken) + 2)))
    return next(each for each in numbered if each.casefold() not in taken)


def create(study: Study, upload: Upload | None = None) -> str:
    """Store a new study, with the file that it was read from, and return its id."""
    _check_free(study.name)
    study_id = uuid.uuid4().hex[:12]
    with saving():
        for name, content in files_of(study, upload):
            write_atomically(folder(study_id) / name, content)
    return study_id


def files_of(study: Study, upload: Upload | None) -> Iterator[tuple[str, bytes]]:
    """A study's files by name, with the index last."""
    if upload:
        suffix = re.sub("[^a-z]", "", Path(upload.name).suffix.lower())[:4] or "txt"
        yield f"original.{suffix}", upload.content
    for blob in sorted({track.blob for track in study.campaign.tracks}):
        yield f"{SIGNALS}/{blob}", (study.campaign.folder / blob).read_bytes()
    yield (table := _table(study))
    yield _INDEX, _index(study, table[0])


def read(place: Path) -> Study:
    return _parsed(place, (place / _INDEX).read_bytes())


def load(study_id: str) -> Study:
    place = folder(study_id)
    try:
        return read(place)
    except (OSError, ValueError, KeyError, TypeError) as error:
        if not (place / _INDEX).exists():
            raise InputError(
                "That study was deleted, or is on another computer. Open one from Start."
            ) from error
        raise InputError(
            f"The study in {place} is damaged. Restore that folder from a backup."
        ) from error


def original(study_id: str) -> Path | None:
    """The file that the study was read from, as it was uploaded."""
    return next(folder(study_id).glob("original.*"), None)


def upload_in(place: Path) -> Upload | None:
    return next((Upload(file.name, file.read_bytes()) for file in place.glob("original.*")), None)


def change(study_id: str, edit: Callable[[Study], Study]) -> None:
    """Apply an edit to the study as it is on disk now, so that no other tab's edit is lost."""
    load(study_id)
    with saving(), FileLock(folder(study_id) / ".lock"):
        before = load(study_id)
        after = edit(before)
        if after.name.casefold() != before.name.casefold():
            _check_free(after.name)
        table = json.loads((folder(study_id) / _INDEX).read_bytes())["table"]
        if after.cuts.original is not before.cuts.original:
            table, content = _table(after)
            write_atomically(folder(study_id) / table, content)
        write_atomically(folder(study_id) / _INDEX, _index(after, table))


def delete(study_id: str) -> None:
    with saving():
        folder(study_id, "deleted").parent.mkdir(exist_ok=True)
        folder(study_id).rename(folder(study_id, "deleted"))


def restore(study_id: str) -> None:
    name = free_name(next(e.name for e in entries("deleted") if e.id == study_id))
    with saving():
        folder(study_id, "deleted").rename(folder(study_id))
    change(study_id, lambda study: study.but(name=name))


def _check_free(name: str) -> None:
    if named(name):
        raise InputError(f'There is a study named "{name}" already. Choose another name.')


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"The change was not saved in {home()}: {error.strerror}. The study is as it was."
        ) from error


def _table(study: Study) -> tuple[str, bytes]:
    content = study.cuts.original.to_parquet()
    return f"cells-{hashlib.sha256(content).hexdigest()[:16]}.parquet", content


def _index(study: Study, table: str) -> bytes:
    stored = {"format": FORMAT, "table": table, "study": study.model_dump(mode="json")}
    return json.dumps(stored, indent=1, ensure_ascii=False).encode()


@lru_cache(maxsize=32)
def _parsed(place: Path, content: bytes) -> Study:
    stored = json.loads(content)
    if stored["format"] > FORMAT:
        raise InputError("This study was saved by a newer CutFront. Update CutFront to open it.")
    cuts = _cuts(place / Path(stored["table"]).name, json.dumps(stored["study"]["cuts"]))
    campaign = stored["study"].get("campaign", {}) | {"folder": place / SIGNALS}
    return Study.model_validate(stored["study"] | {"cuts": cuts, "campaign": campaign})


@lru_cache(maxsize=32)
def _cuts(table: Path, described: str) -> Cuts:
    """Cached apart from the goals, so that moving a limit keeps all that was worked out."""
    return Cuts.model_validate(json.loads(described) | {"original": pd.read_parquet(table)})
