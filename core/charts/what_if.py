"""How the responses change around one point."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from core.charts.figure import (
    BAND,
    CHOSEN,
    MODEL,
    REAL,
    SCALE,
    Part,
    axis,
    chart,
    dots,
    line,
    panels,
    shown,
    text,
)
from core.forecaster import Forecaster, Point
from core.study.columns import Column, Value

Sweeps = Mapping[Column, Sequence[Value]]


def _thinned(values: Sequence[Value], most: int) -> list[Value]:
    if isinstance(values[0], str) or len(values) <= most:
        return list(values)
    return [float(x) for x in np.linspace(float(values[0]), float(values[-1]), most)]


def _panel(
    x: list[Value], value: Sequence[float], low: Sequence[float], high: Sequence[float]
) -> list[Part]:
    if isinstance(x[0], str):
        ranges = {
            "array": np.subtract(high, value),
            "arrayminus": np.subtract(value, low),
            "width": 0,
        }
        return [dots(x, value, MODEL, error_y=ranges, hoverinfo="x+y")]
    band = line(
        [*x, *x[::-1]],
        [*high, *low[::-1]],
        "rgba(0,0,0,0)",
        fill="toself",
        fillcolor=BAND,
        hoverinfo="skip",
    )
    return [band, line(x, value, MODEL, hoverinfo="x+y")]


def traces(
    forecaster: Forecaster, point: Point, sweeps: Sweeps, responses: Sequence[Column]
) -> go.Figure:
    """Each response along each input, with the other inputs held at the point."""
    along = {column: _thinned(values, 25) for column, values in sweeps.items()}
    points = pd.DataFrame(
        [{**point, c.header: value} for c, values in along.items() for value in values] + [point]
    )
    ends = np.cumsum([len(values) for values in along.values()])
    cells, ys = [], []
    for response in responses:
        forecast = np.array(forecaster.forecast(response, points))
        *parts, here = np.split(forecast, ends, axis=1)
        cells.append(
            [
                [
                    *_panel(values, *part),
                    dots([point[c.header]], here[0], CHOSEN, 10, hoverinfo="x+y"),
                ]
                for (c, values), part in zip(along.items(), parts, strict=True)
            ]
        )
        # The axis holds still while sliders move, unless a band outgrows it.
        measured = forecaster.fit(response).sample.y
        low, high = (
            min(np.quantile(measured, 0.01), forecast.min()),
            max(np.quantile(measured, 0.99), forecast.max()),
        )
        ys.append(axis(response.label, range=[low, high + 0.02 * (high - low)], fixedrange=True))
    return panels(cells, [axis(c.label, fixedrange=True) for c in along], ys)


def contour(forecaster: Forecaster, point: Point, sweeps: Sweeps, response: Column) -> go.Figure:
    """A response over two inputs, with the real cuts on it."""
    (across, xs), (up, ys) = ((column, _thinned(values, 25)) for column, values in sweeps.items())
    grid = pd.DataFrame(
        {**point, across.header: np.tile(xs, len(ys)), up.header: np.repeat(ys, len(xs))}
    )
    z = forecaster.fit(response).model.predict(forecaster.encode(grid)).reshape(len(ys), len(xs))
    surface: Part = (
        {"type": "heatmap"}
        if across.category or up.category
        else {"type": "contour", "contours": {"showlabels": True, "labelfont": {"color": "white"}}}
    )
    surface |= {
        "x": shown(xs),
        "y": shown(ys),
        "z": z,
        "colorscale": SCALE,
        "hoverinfo": "x+y+z",
        "colorbar": {"title": {"text": text(response.label), "side": "right"}},
    }
    cuts = forecaster.cuts.used[[across.header, up.header]].drop_duplicates().head(1000)
    rim = {"line": {"color": "white", "width": 1.5}}
    return chart(
        [
            surface,
            dots(
                cuts[across.header],
                cuts[up.header],
                REAL,
                9,
                marker=rim,
                name="Real cuts",
                cliponaxis=False,
            ),
            dots(
                [point[across.header]],
                [point[up.header]],
                CHOSEN,
                14,
                marker=rim,
                name="This point",
                cliponaxis=False,
            ),
        ],
        480,
        showlegend=True,
        xaxis=axis(across.label, showgrid=False),
        yaxis=axis(up.label, showgrid=False),
    )
