"""A study's recordings: which channel of which file belongs to which run."""

from pathlib import Path

from pydantic import Field

from core.study.columns import Frozen


class Track(Frozen):
    """One channel of one recording."""

    source: str
    """The file, with the part of it where a file holds several runs."""
    run: str | None
    name: str
    unit: str
    rate: float | None
    samples: int
    blob: str = Field(pattern=r"^[0-9a-f]+\.npy$")
    """The file of its samples, named after their hash."""


class Setup(Frozen):
    """The user's word on a channel, for all runs."""

    name: str = Field(min_length=1)
    unit: str
    scale: float = 1
    """Negative to turn the sign."""
    used: bool = True


class Campaign(Frozen):
    folder: Path = Field(default=Path(), exclude=True)
    tracks: tuple[Track, ...] = ()
    setups: dict[str, Setup] = {}
    rate: float | None = Field(default=None, gt=0)
    """For the files that do not tell theirs."""
    steady: dict[str, tuple[float, float]] = {}
    """By run, where the user has corrected the steady cut."""
    window: float = Field(default=1, gt=0)
    raw: bool = False
    """Whether the network sees raw windows, as published."""
    joined: tuple[str, ...] = ()
    """The table's columns that come from the recordings."""

    def setup(self, track: Track) -> Setup:
        return self.setups.get(track.name) or Setup(name=track.name, unit=track.unit)

    @property
    def lacks_rate(self) -> bool:
        return not self.rate and any(not t.rate and self.setup(t).used for t in self.tracks)

    def by_run(self) -> dict[str, list[Track]]:
        runs: dict[str, list[Track]] = {}
        for track in self.tracks:
            if track.run is not None and self.setup(track).used:
                runs.setdefault(track.run, []).append(track)
        return runs
