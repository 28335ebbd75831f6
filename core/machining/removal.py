"""The rate of metal removal, from settings whose quantities and units are known."""

from dataclasses import dataclass
from math import pi

import numpy as np

from core.arrays import Floats
from core.study.columns import Column
from core.study.cuts import Cuts
from core.study.formula import Values
from core.study.quantities import KNOWN

NAME = "Removal rate"
_CM3_PER_IN3 = 16.387064

# The first product that a study has gives cm³/min from metric factors.
_MILLING = [(("feed rate", "depth of cut", "width of cut"), 1 / 1000)]
_TURNING = [
    (("cutting speed", "feed", "depth of cut"), 1.0),
    (("spindle speed", "diameter", "feed", "depth of cut"), pi / 1000),
    (("feed rate", "diameter", "depth of cut"), pi / 1000),
]


@dataclass(frozen=True)
class RemovalRate:
    column: Column
    factors: tuple[str, ...]
    scale: float

    def __call__(self, values: Values) -> Floats:
        return np.asarray(self.scale * np.prod([values[header] for header in self.factors], axis=0))


def removal_rate(cuts: Cuts) -> RemovalRate | None:
    """How to work it out, if the cuts tell. The caller checks that they are confirmed."""
    if any(
        c.quantity == "removal rate" or c.name.casefold() == NAME.casefold() for c in cuts.responses
    ):
        return None
    usable = [
        c
        for c in cuts.inputs
        if c.quantity and not c.category and c.unit in KNOWN[c.quantity].units
    ]
    quantities = [column.quantity for column in usable]
    for names, scale in _MILLING if "width of cut" in quantities else _TURNING:
        if all(quantities.count(name) == 1 for name in names):
            factors = [usable[quantities.index(name)] for name in names]
            inch = factors[names.index("depth of cut")].unit == "in"
            column = Column(
                header=NAME,
                name=NAME,
                unit="in³/min" if inch else "cm³/min",
                quantity="removal rate",
            )
            size = np.prod([KNOWN[c.quantity].units[c.unit] for c in factors]) / (
                _CM3_PER_IN3 if inch else 1
            )
            return RemovalRate(column, tuple(c.header for c in factors), scale * float(size))
    return None
