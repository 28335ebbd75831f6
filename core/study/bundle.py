"""A study as one file: a zip of its folder, which holds JSON, Parquet and plain arrays only."""

import io
import re
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO

from core.errors import InputError
from core.places import scratch
from core.readers.grid import Upload
from core.study import store
from core.study.study import Study

ENDING = "cutfront"
MOST_UNPACKED_BYTES = 20 * 2**30
_PARTS = re.compile(
    r"study\.json|cells-[0-9a-f]+\.parquet|original\.[a-z]{1,4}|signals/[0-9a-f]+\.npy"
)


def write_bundle(study: Study, upload: Upload | None, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in store.files_of(study, upload):
            archive.writestr(
                name, content, zipfile.ZIP_STORED if name.endswith(".npy") else zipfile.ZIP_DEFLATED
            )


def bundled(study: Study, upload: Upload | None) -> bytes:
    write_bundle(study, upload, buffer := io.BytesIO())
    return buffer.getvalue()


def import_bundle(file: Path | IO[bytes], label: str, name: str | None = None) -> str:
    """Store the study in a bundle, under its own name unless given one, and return its id."""
    folder = scratch()
    try:
        with zipfile.ZipFile(file) as archive:
            parts = [part for part in archive.infolist() if _PARTS.fullmatch(part.filename)]
            if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES or any(
                p.file_size > 2**30 for p in parts
            ):
                raise InputError(
                    f"{label} unpacks to over {MOST_UNPACKED_BYTES >> 30} GB, or has a part over"
                    " 1 GB."
                )
            archive.extractall(folder, parts)
        study = store.read(folder)
        study.cuts.values  # noqa: B018 - raises if the table lacks a column that the study names.
        return store.create(
            study.but(name=name or store.free_name(study.name)), store.upload_in(folder)
        )
    except (
        OSError,
        ValueError,
        KeyError,
        TypeError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise InputError(f"{label} is not a whole CutFront study. Export it again.") from error
    finally:
        shutil.rmtree(folder)
