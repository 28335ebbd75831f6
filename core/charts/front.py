"""The front: what the draggable plot is drawn from, and two more views of it."""

import base64
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy.special import ndtri

from core.arrays import Floats, Ints, spread_evenly
from core.charts import figure as style
from core.charts.figure import (
    CHOSEN,
    FEASIBLE,
    LIMIT,
    MODEL,
    NEUTRAL,
    REAL,
    SCALE,
    axis,
    chart,
    dots,
    line,
    panels,
    shown,
    text,
)
from core.optimize.front import Front
from core.optimize.problem import Axis, responses_in
from core.study.columns import Column, Role, Value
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
        *(bound.axis for bound in problem.bounds),
        *(Axis(c.header, problem.terms.formula(c.header), "<=") for c in numeric),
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


def plot_data(
    front: Front, x: Axis, y: Axis, chosen: int | None, earlier: Mapping[str, list[float]]
) -> dict[str, Any]:
    """All that assets/front.js needs to judge the candidates itself while a limit is dragged."""
    problem = front.problem
    formulas = {x.formula.label: x.formula, y.formula.label: y.formula} | problem.formulas
    columns = {label: _packed(formula(front.values)) for label, formula in formulas.items()}
    limits: list[tuple[Axis, float | None]] = [(b.axis, b.limit.value) for b in problem.bounds]
    limited = {bound.formula.label for bound in problem.bounds}
    limits += [(each, None) for each in (x, y) if each.formula.label not in limited]
    machine = {
        (b.limit.formula, b.limit.side, b.limit.value) for b in problem.bounds if b.of_machine
    }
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
                "fixed": (each.text, each.side, value) in machine,
                "cautious": _packed(_at_demanded_chance(front, each.formula, each.side == "<="))
                if problem.goals.min_chance
                else None,
            }
            for each, value in limits
        ],
        "cuts": real[spread_evenly(len(real), 500)].tolist(),
        "earlier": list(
            zip(earlier.get(x.formula.label, ()), earlier.get(y.formula.label, ()), strict=False)
        ),
        "chosen": chosen,
        "colors": {
            name.lower(): getattr(style, name)
            for name in ("NEUTRAL", "FEASIBLE", "MODEL", "REAL", "LIMIT", "CHOSEN")
        },
    }


def _layers(front: Front, most: int, chosen: int | None) -> dict[str, tuple[Ints, str, int]]:
    some = spread_evenly(len(front.candidates), most)
    return {
        "Candidates": (some[~front.feasible[some]], NEUTRAL, 3),
        "Meet the limits": (some[front.feasible[some]], FEASIBLE, 4),
        "Front": (front.members[spread_evenly(len(front.members), 300)], MODEL, 6),
        "Chosen": (np.array([] if chosen is None else [chosen], dtype=int), CHOSEN, 12),
    }


def overview(front: Front, chosen: Mapping[str, float] | None) -> go.Figure:
    """The draggable plot, standing still."""
    y, x, *_ = [each.formula for each in plot_axes(front).values()] * 2
    xs, ys = x(front.values), y(front.values)
    traces = [
        dots(xs[among], ys[among], color, size, name=name)
        for name, (among, color, size) in _layers(front, 2500, None).items()
    ]
    traces.append(
        dots(
            front.measured(x)[:500],
            front.measured(y)[:500],
            REAL,
            name="Tested cuts",
            marker={"symbol": "diamond"},
        )
    )
    if chosen and x.label in chosen:
        traces.append(dots([chosen[x.label]], [chosen[y.label]], CHOSEN, 14, name="Chosen"))
    for bound in front.problem.bounds:
        both = [bound.limit.value] * 2
        if bound.formula.label in (x.label, y.label):
            ends = (
                (both, [np.nanmin(ys), np.nanmax(ys)])
                if bound.formula.label == x.label
                else ([np.nanmin(xs), np.nanmax(xs)], both)
            )
            traces.append(line(ends[0], ends[1], LIMIT, "dash", name=text(bound)))
    return chart(traces, 440, showlegend=True, xaxis=axis(x.label), yaxis=axis(y.label))


def window(
    chances: pd.DataFrame, across: Column, up: Column, least: float, here: Mapping[str, Value]
) -> go.Figure:
    """Where two settings meet all limits with at least some chance."""
    edge = min(max(least, 0.01), 0.999)
    scale = [
        [0, "rgba(140,147,157,0.1)"],
        [edge, "rgba(140,147,157,0.45)"],
        [edge, FEASIBLE],
        [1, MODEL],
    ]
    grid = {
        "type": "heatmap",
        "x": shown(chances.columns),
        "y": shown(chances.index),
        "z": 100 * chances.to_numpy(),
        "zmin": 0,
        "zmax": 100,
    }
    grid |= {
        "colorscale": scale,
        "colorbar": {"title": {"text": "Chance (%)"}},
        "hoverinfo": "x+y+z",
    }
    return chart(
        [grid, dots([here[across.header]], [here[up.header]], CHOSEN, 14)],
        440,
        xaxis=axis(across.label),
        yaxis=axis(up.label),
    )


def against_settings(front: Front, settings: Sequence[Column], chosen: int | None) -> go.Figure:
    layers = _layers(front, 500, chosen)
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
