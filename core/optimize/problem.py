"""Goals bound to a study's models: what is traded, what is limited, and how likely it holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import ndtri

from core.arrays import Floats
from core.errors import InputError
from core.forecaster import Forecaster
from core.machining import removal
from core.models.model import Forecast
from core.study.columns import Column, Role, by_interest
from core.study.cuts import Cuts
from core.study.formula import Formula, Values, parse
from core.study.goals import Goals, Limit, Objective, Side
from core.wording import amount, figure

DRAWS = 400


def usual_objectives(forecaster: Forecaster) -> tuple[Objective, ...]:
    """Finish against output, and tool life where it was measured."""
    responses = forecaster.responses
    first = by_interest(responses)[0]
    more = [c for c in responses if c.quantity in ("removal rate", "tool life")]
    objectives = [
        Objective(formula=c.header, aim="maximize" if c in more else "minimize")
        for c in dict.fromkeys([first, *more[:2]])
    ]
    if forecaster.cuts.confirmed and removal.removal_rate(forecaster.cuts):
        objectives.insert(1, Objective(formula=removal.NAME, aim="maximize"))
    return tuple(objectives)


def quantities(cuts: Cuts) -> list[Column]:
    """What a formula may name."""
    rate = removal.removal_rate(cuts)
    return [*cuts.responses, *([rate.column] if rate and cuts.confirmed else []), *cuts.inputs]


def formula_of(cuts: Cuts, text: str) -> Formula:
    known = quantities(cuts)
    names = {spelling.casefold() for column in known for spelling in column.spellings}
    others = [c for c in cuts.columns if c not in known and c.name.casefold() not in names]
    if removal.NAME.casefold() in text.casefold() and removal.NAME.casefold() not in names:
        raise InputError(
            "The removal rate needs confirmed units: confirm them on the Data page, or add"
            " --confirm-units."
            if removal.removal_rate(cuts)
            else (
                "The removal rate needs a cutting speed, a feed and a depth of cut, each with its"
                " unit."
            )
        )
    formula = parse(text, [*known, *others])
    for column in formula.columns:
        if column in others:
            raise InputError(
                f'"{column.name}" is neither set nor predicted, so no goal can rest on it. '
                "Give it the role of a response first."
            )
    return formula


@dataclass(frozen=True)
class Axis:
    """An objective as it is plotted and limited. A target is a distance to minimize."""

    text: str
    formula: Formula
    side: Side
    """The side of a limit on which the better values lie."""


@dataclass(frozen=True)
class Bound:
    limit: Limit
    formula: Formula

    def excess(self, values: Floats) -> Floats:
        """How far values lie past the limit. A hair's breadth is rounding, and counts as met."""
        past = values - self.limit.value if self.limit.side == "<=" else self.limit.value - values
        return np.nan_to_num(past - 1e-12 * abs(self.limit.value), nan=np.inf)

    def __str__(self) -> str:
        sign = "≤" if self.limit.side == "<=" else "≥"
        return f"{self.formula.name} {sign} {amount(self.limit.value, self.formula.unit, 6)}"


class Problem:
    def __init__(self, forecaster: Forecaster, goals: Goals) -> None:
        self.forecaster, cuts = forecaster, forecaster.cuts
        self.goals = goals = goals.but(objectives=goals.objectives or usual_objectives(forecaster))
        self.axes = [_axis(cuts, objective) for objective in goals.objectives]
        self.bounds = [Bound(limit, formula_of(cuts, limit.formula)) for limit in goals.limits]
        self.formulas = {
            f.label: f for f in [a.formula for a in self.axes] + [b.formula for b in self.bounds]
        }
        self.responses = responses_in(list(self.formulas.values()))
        """Those that the goals rest on."""
        self._rate = removal.removal_rate(cuts)

    def derive(self, values: Values) -> Values:
        """The values, with those that follow from the settings."""
        return {**values, removal.NAME: self._rate(values)} if self._rate else values

    def costs(self, values: Values) -> Floats:
        """A column for each objective, all to be minimized."""
        return np.column_stack(
            [axis.formula(values) * (1 if axis.side == "<=" else -1) for axis in self.axes]
        )

    def outcomes(self, values: Values, forecasts: Mapping[str, Forecast]) -> Values:
        """For each candidate a row of ways in which one new cut may turn out."""
        drawn = {
            header: forecast.at(self._scores[header]) for header, forecast in forecasts.items()
        }
        return {header: column[:, None] for header, column in values.items()} | drawn

    def chance(self, outcomes: Values) -> Floats:
        """The share of outcomes that meet all limits."""
        count = len(next(iter(outcomes.values())))
        met = np.ones((count, DRAWS), dtype=bool)
        for bound in self.bounds:
            met &= bound.excess(bound.formula(outcomes)) <= 0
        return np.asarray(met.mean(axis=1))

    def check(
        self, point: pd.DataFrame, forecasts: Mapping[str, Forecast]
    ) -> list[tuple[Bound, bool, float]]:
        """For one cut with forecasts of its own: each limit, whether it is met, and its chance."""
        forecasts = {
            r.header: forecasts.get(r.header) or self.forecaster.forecast(r, point)
            for r in self.responses
        }
        values = self.derive(
            {str(h): c.to_numpy() for h, c in point.items()}
            | {h: f.value for h, f in forecasts.items()}
        )
        outcomes = self.outcomes(values, forecasts)
        return [
            (
                bound,
                bool(bound.excess(bound.formula(values))[0] <= 0),
                float(np.mean(bound.excess(bound.formula(outcomes)) <= 0)),
            )
            for bound in self.bounds
        ]

    @cached_property
    def _scores(self) -> dict[str, Floats]:
        """Normal scores that go together as the responses' held-out errors do."""
        cuts = {r.header: self.forecaster.fit(r).held_out.cuts for r in self.responses}
        errors = pd.DataFrame(
            {header: cut["actual"] - cut["value"] for header, cut in cuts.items()}
        )
        sizes, axes = np.linalg.eigh(
            errors.corr("spearman").fillna(0).to_numpy() + 1e-6 * np.eye(len(cuts))
        )
        joint = (
            axes
            * np.sqrt(sizes.clip(0))
            @ np.random.default_rng(0).standard_normal((len(cuts), DRAWS))
        )
        # By rank, so that a chance on one response is exact but for the size of a step.
        even = ndtri((np.arange(DRAWS) + 0.5) / DRAWS)
        return {
            header: even[row.argsort().argsort()] for header, row in zip(cuts, joint, strict=True)
        }


def responses_in(formulas: Sequence[Formula]) -> list[Column]:
    return list(
        dict.fromkeys(c for formula in formulas for c in formula.columns if c.role is Role.RESPONSE)
    )


def _axis(cuts: Cuts, objective: Objective) -> Axis:
    text, formula = objective.formula, formula_of(cuts, objective.formula)
    if objective.aim == "target":
        text = f"abs({text} - {figure(objective.target, 12)})"
        formula = formula_of(cuts, text)
    return Axis(text, formula, ">=" if objective.aim == "maximize" else "<=")
