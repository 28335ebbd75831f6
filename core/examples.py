"""The studies that ship with CutFront."""

import tomllib
from functools import cache

from core.places import ASSETS, scratch
from core.readers.grid import Upload
from core.readers.table import read_table, upload_from
from core.signals.importing import stored
from core.signals.recording import with_campaign
from core.signals.simulated import Simulation
from core.study.campaign import Campaign
from core.study.columns import Frozen, Role
from core.study.goals import Goals
from core.study.guess import guess_cuts
from core.study.study import Study


class Example(Frozen):
    key: str
    title: str
    about: str
    credit: str
    origin: str = ""
    simulated: bool = False
    roles: dict[str, Role] = {}
    goals: Goals = Goals()

    def study(self) -> Study:
        if self.simulated:
            study = simulated_study(Simulation())
        else:
            table = read_table(upload_from(ASSETS / "examples" / self.key / "cuts.csv"))
            study = Study(
                name=self.title,
                cuts=guess_cuts(table, self.roles).but(confirmed=True),
                origin=self.origin,
            )
        return study.but(name=self.title, goals=self.goals, credit=self.credit)


def simulated_study(simulation: Simulation) -> Study:
    """Its recordings lie in a temporary folder until the study is stored."""
    study = Study(
        name="Simulated",
        cuts=guess_cuts(read_table(Upload(*next(simulation.files())))),
        origin="Simulated",
    )
    folder, runs = scratch(), range(1, simulation.count + 1)
    tracks = [
        t
        for run in runs
        for t in stored(f"run{run:02}.csv", simulation.channels(run), folder, str(run))
    ]
    return with_campaign(study, Campaign(folder=folder, tracks=tuple(tracks)))


@cache
def examples() -> dict[str, Example]:
    index = tomllib.loads((ASSETS / "examples" / "index.toml").read_text(encoding="utf-8"))
    return {key: Example(key=key, **fields) for key, fields in index.items()}
