"""The studies that ship with CutFront."""

import tomllib
from functools import cache

from core.places import ASSETS
from core.readers.table import read_table, upload_from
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
    roles: dict[str, Role] = {}
    goals: Goals = Goals()

    def study(self) -> Study:
        table = read_table(upload_from(ASSETS / "examples" / self.key / "cuts.csv"))
        cuts = guess_cuts(table, self.roles).but(confirmed=True)
        return Study(
            name=self.title, cuts=cuts, goals=self.goals, credit=self.credit, origin=self.origin
        )


@cache
def examples() -> dict[str, Example]:
    index = tomllib.loads((ASSETS / "examples" / "index.toml").read_text(encoding="utf-8"))
    return {key: Example(key=key, **fields) for key, fields in index.items()}
