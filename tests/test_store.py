import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import cache
from core.errors import InputError
from core.readers.grid import Upload
from core.study import store
from core.study.goals import Limit, Span
from tests.tables import FEED, RA, RADIUS, lathe, study_of

STUDY = study_of(lathe(12))


@given(st.text(min_size=1, max_size=40).filter(str.strip))
def test_a_study_of_any_name_comes_back_whole(home, name):
    study = STUDY.but(name=store.free_name(name), cuts=STUDY.cuts.corrected(3, RA, name))
    study_id = store.create(study, Upload(f"../{name}", b"original"))
    loaded = store.load(study_id)
    assert loaded.model_dump() == study.model_dump()
    assert loaded.cuts.cells.equals(study.cuts.cells)
    assert store.original(study_id).read_bytes() == b"original"
    assert [path.name for path in home.iterdir()] == ["studies"]


def test_a_study_in_format_1_opens_whole(home):
    shutil.copytree(Path(__file__).parent / "formats" / "1", home / "studies" / ("a" * 12))
    study = store.load("a" * 12)
    assert (study.name, study.models, study.origin) == ("Format 1", {RA: "svr"}, "Simulated")
    assert (study.cuts.excluded, study.cuts.failed, study.cuts.values.loc[3, RA]) == (
        (4,),
        (5,),
        1.5,
    )
    assert len(study.cuts.used) == 10
    assert study.goals.limits == (Limit(formula=RA, side="<=", value=1.6),)
    assert study.goals.allowed == {FEED: Span(low=0.1, high=0.2, step=0.01), RADIUS: (0.8,)}
    assert (study.goals.objectives[0].target, study.goals.min_chance) == (0.8, 0.9)


def test_a_newer_or_damaged_study_gets_a_message():
    index = store.folder(study_id := store.create(STUDY)) / "study.json"
    index.write_bytes(index.read_bytes().replace(b'"format": ', b'"format": 9'))
    with pytest.raises(InputError, match="newer CutFront"):
        store.load(study_id)
    index.write_text("{")
    with pytest.raises(InputError, match="damaged"):
        store.load(study_id)
    assert store.entries()[0].name.startswith("Unreadable")


def test_a_full_disk_leaves_the_study_as_it_was(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    study_id = store.create(STUDY)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        store.change(study_id, lambda study: study.but(name="New"))
    assert store.load(study_id).name == "Test"


def test_edits_made_at_once_are_all_kept():
    study_id = store.create(STUDY)

    def exclude(row):
        store.change(
            study_id, lambda study: study.but(cuts=study.cuts.marked(row, "excluded", True))
        )

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(exclude, range(2, 10)))
    assert store.load(study_id).cuts.excluded == tuple(range(2, 10))


def test_a_name_is_never_overwritten_and_a_deleted_study_comes_back():
    first = store.create(STUDY)
    with pytest.raises(InputError, match="already"):
        store.create(STUDY.but(name="TEST"))
    store.delete(first)
    store.create(STUDY)
    store.restore(first)
    assert sorted(entry.name for entry in store.entries()) == ["Test", "Test (2)"]


def test_a_link_cannot_name_a_path():
    with pytest.raises(InputError, match="names no study"):
        store.load("../elsewhere")


def test_the_cache_answers_from_disk_and_rebuilds_when_damaged(home):
    assert cache.cached(("key",), lambda: 1) == 1
    cache._memory.clear()
    assert cache.cached(("key",), lambda: 2) == 1
    cache._memory.clear()
    next((home / "cache").iterdir()).write_bytes(b"\x80\x04broken")
    assert cache.cached(("key",), lambda: 3) == 3
