"""Formats that have a library of their own."""

import io
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core.readers.grid import Upload, decode
from core.readers.recordings.channel import (
    TIME,
    Channel,
    check_amount,
    even_step,
    stated_rate,
    timed_rate,
)
from core.readers.recordings.columns import Heading, channels_of
from core.readers.units import split_header

_FEWEST_SAMPLES = 8
_UNIT_KEYS = ("unit", "units", "yunits", "unit_string")


def read_wav(file: str, content: bytes) -> list[Channel]:
    import soundfile

    with soundfile.SoundFile(io.BytesIO(content)) as sound:
        check_amount(file, sound.channels, sound.frames * sound.channels)
        values = sound.read(always_2d=True)
        return [
            Channel(f"channel {at + 1}", "", sound.samplerate, each)
            for at, each in enumerate(values.T)
        ]


def read_parquet(file: str, content: bytes) -> list[Channel]:
    from pyarrow.parquet import read_metadata

    shape = read_metadata(io.BytesIO(content))
    check_amount(file, shape.num_columns, shape.num_rows * shape.num_columns)
    table = pd.read_parquet(io.BytesIO(content))
    if table.index.name or table.index.dtype.kind in "mM":
        table = table.reset_index(names=str(table.index.name or "time"))
    return channels_of([Heading(*split_header(str(name))) for name in table.columns], table)


def read_tdms(file: str, content: bytes) -> list[Channel]:
    from nptdms import TdmsFile

    found = [
        each for group in TdmsFile.read(io.BytesIO(content)).groups() for each in group.channels()
    ]
    names = [each.name for each in found]
    return _timed(
        [
            Channel(
                each.name if names.count(each.name) == 1 else f"{each.group_name}/{each.name}",
                *_described(each.properties),
                each[:].astype(float),
            )
            for each in found
            if each.dtype.kind in "biuf"
        ]
    )


def read_lvm(file: str, content: bytes) -> list[Channel]:
    import lvm_read

    # Not `lvm_read.read`, which unpickles a neighboring file.
    parsed = lvm_read.read_str(decode(Upload(file, content)))
    segments = [parsed[at] for at in range(parsed["Segments"]) if len(parsed[at].get("data", ()))]
    first, data = segments[0], np.vstack([segment["data"] for segment in segments])
    # The header's rows leave a gap for each further time column, but not for the first.
    shift = int(first["Channel names"][0] == "X_Value")
    channels, regular = [], True
    for at, name in enumerate(first["Channel names"]):
        values = data[:, at] if at < data.shape[1] else np.empty(0)
        if name == "X_Value":
            regular = even_step(first["data"][:, at]) is not None
        elif name not in ("Comment", ""):
            unit = dict(enumerate(first.get("Y_Unit_Label", ()))).get(at - shift, "")
            step = dict(enumerate(first.get("Delta_X", ()))).get(at - shift)
            rate = 1 / step if regular and step and step > 0 else None
            channels.append(
                Channel(name, unit, rate, values if np.isfinite(values).any() else values[:0])
            )
    return channels


def read_mat(file: str, content: bytes) -> list[Channel]:
    from pymatreader import read_mat

    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "recording.mat").write_bytes(content)
        return _timed(list(_variables("", read_mat(path), None)))


def _variables(path: str, value: Any, rate: float | None) -> Iterator[Channel]:
    if isinstance(value, dict):
        rate = _described(value)[1] or rate
        for name, inner in value.items():
            yield from _variables(f"{path}.{name}".lstrip("."), inner, rate)
    elif isinstance(value, list):
        for at, inner in enumerate(value):
            yield from _variables(f"{path}({at + 1})", inner, rate)
    elif isinstance(value, np.ndarray) and _is_signal(value):
        yield from _vectors(path, "", rate, value)


def read_hdf5(file: str, content: bytes) -> list[Channel]:
    import h5py

    datasets: list[Any] = []
    with h5py.File(io.BytesIO(content)) as root:
        root.visititems(
            lambda _, item: datasets.append(item) if isinstance(item, h5py.Dataset) else None
        )
        # An external or virtual dataset would be read from another file on this computer.
        datasets = [
            each
            for each in datasets
            if each.shape is not None and not (each.external or each.is_virtual)
        ]
        signals = list(filter(_is_signal, datasets))
        check_amount(file, len(signals), sum(each.size for each in signals))
        scalars = {
            each.name: each[()] for each in datasets if each.size == 1 and each.dtype.kind in "iuf"
        }
        channels = []
        for dataset in signals:
            facts, place = dict(dataset.attrs), dataset
            while place.name != "/":
                place = place.parent
                beside = {
                    name: scalars[f"{place.name.rstrip('/')}/{name}"]
                    for name in place
                    if f"{place.name.rstrip('/')}/{name}" in scalars
                }
                facts |= {
                    name: fact
                    for name, fact in (dict(place.attrs) | beside).items()
                    if name not in facts
                }
            channels += _vectors(dataset.name.lstrip("/"), *_described(facts), dataset[()])
    return _timed(channels)


def _is_signal(array: Any) -> bool:
    return bool(
        array.dtype.kind in "iuf" and 1 <= array.ndim <= 2 and max(array.shape) >= _FEWEST_SAMPLES
    )


def _vectors(name: str, unit: str, rate: float | None, array: Any) -> list[Channel]:
    """A matrix has its samples along its longer side."""
    rows = np.atleast_2d(array).astype(float)
    rows = rows.T if len(rows) > rows.shape[1] else rows
    return [
        Channel(f"{name}(:,{at + 1})" if len(rows) > 1 else name, unit, rate, row)
        for at, row in enumerate(rows)
    ]


def _described(facts: Mapping[str, Any]) -> tuple[str, float | None]:
    """The unit and the rate among a file's attributes."""
    single = {
        str(name): np.ravel(fact)[0]
        for name, fact in facts.items()
        if isinstance(fact, int | float | str | bytes | np.generic | np.ndarray)
        and np.size(fact) == 1
    }
    unit = next((fact for name, fact in single.items() if name.casefold() in _UNIT_KEYS), "")
    rate = stated_rate(
        (name, float(fact))
        for name, fact in single.items()
        if isinstance(fact, np.integer | np.floating)
    )
    return unit.decode(errors="replace") if isinstance(unit, bytes) else str(unit), rate


def _timed(channels: list[Channel]) -> list[Channel]:
    """Take time vectors out, and give their rate to the channels of their length."""
    times = [
        c
        for c in channels
        if TIME.fullmatch(c.name.replace("/", ".").rsplit(".", 1)[-1]) and even_step(c.values)
    ]
    rates = {len(each.values): timed_rate(each.values, each.unit) for each in times}
    return [
        Channel(c.name, c.unit, c.rate or rates.get(len(c.values)), c.values)
        for c in channels
        if c not in times
    ]
