"""Held-out predictions beside what was measured."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.arrays import spread_evenly
from core.charts.figure import (
    CUBE,
    LIMIT,
    MODEL,
    MOST_POINTS,
    NEUTRAL,
    REAL,
    SCALE,
    axis,
    chart,
    dots,
    line,
    text,
)
from core.study.columns import Column
from core.validation.held_out import HeldOut

HYPERPARAMETERS = {
    "cost": "C",
    "epsilon": "ε",
    "rate": "Learning rate",
    "features": "Share of inputs per split",
    "power": "Distance power",
}


def _some(table: pd.DataFrame) -> pd.DataFrame:
    return table.iloc[spread_evenly(len(table), MOST_POINTS)]


def parity(held: HeldOut, response: Column) -> go.Figure:
    scored = _some(held.scored)
    both = scored[["actual", "predicted"]].to_numpy()
    ends = [both.min(), both.max()]
    return chart(
        [
            line(ends, ends, NEUTRAL, "dash", hoverinfo="skip"),
            dots(
                scored["actual"],
                scored["predicted"],
                MODEL,
                text=[f"row {row}" for row in scored.index],
                hoverinfo="x+y+text",
            ),
        ],
        xaxis=axis(f"Actual {response.label}"),
        yaxis=axis(f"Predicted {response.label}"),
    )


def error_histogram(held: HeldOut, response: Column) -> go.Figure:
    reach = np.abs(held.errors).max() or 1
    counts, edges = np.histogram(
        held.errors, min(41, 2 * int(np.sqrt(len(held.errors))) + 1), (-reach, reach)
    )
    bars = {
        "type": "bar",
        "x": (edges[1:] + edges[:-1]) / 2,
        "y": counts,
        "marker": {"color": MODEL},
    }
    return chart(
        [bars],
        bargap=0.05,
        xaxis=axis(f"Predicted minus actual {response.label}"),
        yaxis=axis("Count"),
    )


def error_by_cut(held: HeldOut, response: Column, tolerance: float) -> go.Figure:
    cuts = _some(held.cuts)
    bars = {"type": "bar", "x": cuts.index, "y": cuts["mae"], "marker": {"color": MODEL}}
    limit = line(
        [cuts.index[0], cuts.index[-1]],
        [tolerance] * 2,
        LIMIT,
        "dash",
        name="Tolerance",
        showlegend=True,
    )
    return chart(
        [bars | {"showlegend": False}, limit],
        showlegend=True,
        xaxis=axis("Cut, by its first row in the file"),
        yaxis=axis(f"MAE of {response.label}"),
    )


def by_sample(held: HeldOut, response: Column) -> go.Figure:
    cuts = _some(held.cuts)
    ranges = {
        "array": cuts["high"] - cuts["value"],
        "arrayminus": cuts["value"] - cuts["low"],
        "width": 0,
        "thickness": 1,
    }
    return chart(
        [
            dots(
                cuts.index,
                cuts["value"],
                MODEL,
                5,
                name="Predicted, with its 90 % range",
                error_y=ranges,
            ),
            dots(cuts.index, cuts["actual"], REAL, 6, name="Actual"),
        ],
        showlegend=True,
        xaxis=axis(
            "Cut, by its first row in the file; drag the handles to zoom",
            rangeslider={"visible": True, "thickness": 0.1},
        ),
        yaxis=axis(response.label),
    )


def hyperparameter_label(name: str) -> str:
    return HYPERPARAMETERS.get(name, name.capitalize())


def tuning_surface(search: pd.DataFrame, x: str, y: str, response: Column) -> go.Figure:
    """Validation error over two hyperparameters, with any other at its best."""
    errors = search.pivot_table("rmse", y, x, aggfunc="min")
    scene = {
        name: {
            "title": {"text": hyperparameter_label(each)},
            "tickvals": list(range(len(ticks))),
            "ticktext": [f"{t:g}" for t in ticks],
        }
        for name, each, ticks in (("xaxis", x, errors.columns), ("yaxis", y, errors.index))
    }
    scene["zaxis"] = {"title": {"text": text(f"RMSE of {response.label}")}}
    surface = {
        "type": "surface",
        "z": errors.to_numpy(),
        "colorscale": SCALE,
        "showscale": False,
        "hoverinfo": "z",
    }
    return chart(
        [surface],
        480,
        scene=scene | CUBE,
    )
