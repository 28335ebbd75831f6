"""The cuts as they were measured."""

import pandas as pd
import plotly.graph_objects as go

from core.arrays import spread_evenly
from core.charts.figure import (
    CUBE,
    MOST_POINTS,
    REAL,
    SCALE,
    Part,
    axis,
    chart,
    dots,
    panels,
    shown,
    text,
)
from core.study.columns import Column, Role
from core.study.cuts import Cuts


def _rows(cuts: Cuts, response: Column) -> pd.DataFrame:
    rows = cuts.used.dropna(subset=response.header)
    return rows.iloc[spread_evenly(len(rows), MOST_POINTS)]


def against_inputs(cuts: Cuts, response: Column, inputs: list[Column]) -> go.Figure:
    rows = _rows(cuts, response)
    hover: Part = {
        "text": [f"row {row}" for row in rows.index],
        "hoverinfo": "x+y+text",
        "opacity": 0.6,
    }
    cells = [[dots(rows[c.header], rows[response.header], REAL, **hover)] for c in inputs]
    return panels([cells], [axis(c.label) for c in inputs], [axis(response.label)], height=300)


def against_order(cuts: Cuts, response: Column) -> go.Figure:
    """In the order of the run numbers, or of the file where runs are not numbered."""
    rows = _rows(cuts, response)
    run = next((c for c in cuts.having(Role.RUN) if not c.category), None)
    order = rows[run.header] if run else rows.index
    title = f"Run order ({run.name if run else 'row in the file'})"
    return chart(
        [dots(order, rows[response.header], REAL, opacity=0.6)],
        260,
        xaxis=axis(title),
        yaxis=axis(response.label),
    )


def in_3d(cuts: Cuts, response: Column, x: Column, y: Column) -> go.Figure:
    rows = _rows(cuts, response)
    values = rows[response.header]
    points = dots(rows[x.header], rows[y.header], values, 4, marker={"colorscale": SCALE})
    scene = {
        name: {"title": {"text": text(c.label)}}
        for name, c in (("xaxis", x), ("yaxis", y), ("zaxis", response))
    }
    return chart(
        [points | {"type": "scatter3d", "z": shown(values)}],
        520,
        scene=scene | CUBE,
    )
