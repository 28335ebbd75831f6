"""The front: what the draggable plot is drawn from, and two more views of it."""

import base64
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go
from scipy.special import ndtri

from core.arrays import Floats, spread_evenly
from core.charts import figure as style
from core.charts.figure import (
    CHOSEN,
    FEASIBLE,
    MODEL,
    NEUTRAL,
    SCALE,
    axis,
    chart,
    dots,
    panels,
    text,
)
from core.optimize.front import Front
from core.optimize.problem import Axis, formula_of, responses_in
from core.study.columns import Column, Role
from core.study.formula import Formula


def searched(front: Front) -> list[Column]:
    """The inputs that take more than one value."""
    values = front.candidates.space.values
    return [c for c in front.problem.forecaster.cuts.inputs if len(values[c.header]) > 1]


def plot_axes(front: Front) -> dict[str, Axis]:
    """What can be plotted, by label: objectives, then what is limited, then settings."""
    problem = front.problem
    cuts = problem.forecaster.cuts
    numeric = sorted(
        (c for c in cuts.varied if not c.category), key=lambda c: c.role is not Role.SETTING
    )
    axes: dict[str, Axis] = {}
    for each in (
        *problem.axes,
        *(Axis(bound.limit.formula, bound.formula, bound.limit.side) for bound in problem.bounds),
        *(Axis(c.header, formula_of(cuts, c.header), "<=") for c in numeric),
    ):
        axes.setdefault(each.formula.label, each)
    return axes


def _packed(values: Floats) -> str:
    with np.errstate(over="ignore"):
        return base64.b64encode(np.asarray(values, dtype="<f4").tobytes()).decode()


def _at_demanded_chance(front: Front, formula: Formula, upper: bool) -> Floats:
    """What a limit must admit to be met with the demanded chance: a guide while dragging."""
    problem, score = front.problem, ndtri(np.clip(front.problem.goals.min_chance, 0.5, 0.999))
    value, variance = formula(front.values), 0.0
    for response in responses_in([formula]):
        ends = front.candidates.forecast(problem, response).at(np.array([-score, score]))
        shifts = np.array(
            [formula({**front.values, response.header: end}) - value for end in ends.T]
        )
        variance += (shifts.max(axis=0) if upper else shifts.min(axis=0)) ** 2
    return np.asarray(value + np.sqrt(variance) * (1 if upper else -1))


def plot_data(front: Front, x: Axis, y: Axis, chosen: int | None) -> dict[str, Any]:
    """All that assets/front.js needs to judge the candidates itself while a limit is dragged."""
    problem = front.problem
    formulas = {x.formula.label: x.formula, y.formula.label: y.formula} | problem.formulas
    columns = {label: _packed(formula(front.values)) for label, formula in formulas.items()}
    limits: list[tuple[Axis, float | None]] = [
        (Axis(b.limit.formula, b.formula, b.limit.side), b.limit.value) for b in problem.bounds
    ]
    limited = {bound.formula.label for bound in problem.bounds}
    limits += [(each, None) for each in (x, y) if each.formula.label not in limited]
    state = front.feasible.astype(float)
    state[front.members] = 2
    real = np.column_stack([front.measured(x.formula), front.measured(y.formula)])
    real = real[np.isfinite(real).all(axis=1)]
    return {
        "x": x.formula.label,
        "y": y.formula.label,
        "columns": columns,
        "state": _packed(state),
        "objectives": [
            {"column": a.formula.label, "sign": 1 if a.side == "<=" else -1} for a in problem.axes
        ],
        "limits": [
            {
                "formula": each.text,
                "column": each.formula.label,
                "name": each.formula.name,
                "unit": each.formula.unit,
                "side": each.side,
                "value": value,
                "cautious": _packed(_at_demanded_chance(front, each.formula, each.side == "<="))
                if problem.goals.min_chance
                else None,
            }
            for each, value in limits
        ],
        "cuts": real[spread_evenly(len(real), 500)].tolist(),
        "chosen": chosen,
        "colors": {
            name.lower(): getattr(style, name)
            for name in ("NEUTRAL", "FEASIBLE", "MODEL", "REAL", "LIMIT", "CHOSEN")
        },
    }


def against_settings(front: Front, settings: Sequence[Column], chosen: int | None) -> go.Figure:
    some = spread_evenly(len(front.candidates), 500)
    layers = {
        "Candidates": (some[~front.feasible[some]], NEUTRAL, 3),
        "Meet the limits": (some[front.feasible[some]], FEASIBLE, 4),
        "Front": (front.members[spread_evenly(len(front.members), 300)], MODEL, 6),
        "Chosen": (np.array([] if chosen is None else [chosen], dtype=int), CHOSEN, 12),
    }
    objectives = [each.formula(front.values) for each in front.problem.axes]
    cells = [
        [
            [
                dots(
                    front.values[column.header][among],
                    values[among],
                    color,
                    size,
                    name=name,
                    showlegend=not (row or at),
                )
                for name, (among, color, size) in layers.items()
            ]
            for at, column in enumerate(settings)
        ]
        for row, values in enumerate(objectives)
    ]
    ys = [axis(each.formula.label) for each in front.problem.axes]
    return panels(
        cells,
        [axis(column.label) for column in settings],
        ys,
        showlegend=True,
        legend={"orientation": "h", "y": -0.2 / len(ys)},
        height=130 + 210 * len(ys),
    )


def parallel(front: Front) -> go.Figure:
    """Every member of the front as a line through its settings and objectives."""
    dimensions: list[dict[str, Any]] = []
    for column in searched(front):
        values = front.values[column.header][front.members]
        dimensions.append({"label": text(column.label), "values": values})
        if column.category:
            levels, codes = np.unique(values, return_inverse=True)
            dimensions[-1] |= {
                "values": codes,
                "tickvals": list(range(len(levels))),
                "ticktext": list(map(text, levels)),
            }
    objectives = [
        {"label": text(a.formula.label), "values": a.formula(front.values)[front.members]}
        for a in front.problem.axes
    ]
    lines = {
        "type": "parcoords",
        "dimensions": dimensions + objectives,
        "line": {"color": objectives[0]["values"], "colorscale": SCALE},
    }
    return chart([lines], 440, margin={"l": 80, "r": 80, "t": 60, "b": 30})
