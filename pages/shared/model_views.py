"""The tabs of the Accuracy page."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from core import jobs
from core.charts import accuracy as charts
from core.errors import InputError
from core.forecaster import Fit, forecaster_of, trained
from core.models.catalog import CATALOG
from core.models.model import Recipe
from core.models.quadratic import Quadratic
from core.models.tuning import Tuned, grid_cells
from core.validation.compare import contest, flattery, leaderboard
from core.validation.folds import ROWS, RUNS, Split, by_settings, split
from core.validation.held_out import HeldOut, held_out, is_validated
from core.validation.verdict import judge
from core.wording import amount, listed
from pages.shared.frame import plain
from pages.shared.session import current, edit, own
from pages.shared.widgets import ask_tolerance, download, job_progress, plot


@dataclass(frozen=True)
class View:
    """The response and the test that the user is looking at."""

    fit: Fit
    split: Split
    hold_out: str
    measured: list[str]

    def recipes(self) -> list[Recipe]:
        """The models on offer. A tuned one joins them once its search has been run."""
        fitting = [r for r in CATALOG.values() if len(self.split.fold) <= r.most_rows]
        return [
            r for r in fitting if not r.tunes or r == self.fit.recipe or is_validated(r, self.split)
        ]


def _use(view: View, recipe: Recipe) -> None:
    header = view.fit.response.header
    edit(lambda study: study.but(models=study.models | {header: recipe.name}))


def _use_button(view: View, recipe: Recipe) -> None:
    if recipe != view.fit.recipe and not view.measured:
        label = f"Use for {plain(view.fit.response.name)}"
        st.button(
            label,
            on_click=_use,
            args=(view, recipe),
            type="primary",
            help="It will drive What-if, Explain, Optimize and the exports.",
        )


def scores(view: View) -> None:
    response, names = view.fit.response, [recipe.name for recipe in view.recipes()]
    in_use = view.fit.recipe.name
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {
            name: CATALOG[name].title + " (in use)" * (name == view.fit.recipe.name)
            for name in names
        }
        recipe = CATALOG[
            st.selectbox(
                "Model",
                names,
                names.index(in_use) if in_use in names else 0,
                titles.__getitem__,
                width=240,
            )
        ]
        tolerance = ask_tolerance(response)
        _use_button(view, recipe)
    with st.spinner(f"Testing {recipe.title}…"):
        held = held_out(recipe, view.split)
        _cautions(view, recipe, held)
    _figures(held, response.unit, tolerance)
    left, right = st.columns(2, gap="large")
    with left:
        plot(charts.parity(held, response), "parity")
        plot(charts.by_sample(held, response), "samples")
    with right:
        plot(charts.error_histogram(held, response), "histogram")
        plot(charts.error_by_cut(held, response, tolerance), "by cut")


def _cautions(view: View, recipe: Recipe, held: HeldOut) -> None:
    response = view.fit.response
    if view.hold_out in (ROWS, RUNS):
        fair = held_out(recipe, by_settings(view.fit.sample))
        if sentence := flattery(fair, held, view.hold_out, response.unit):
            st.warning(plain(sentence))
    elif view.measured:
        without = held_out(recipe, split(current().cuts, view.fit.sample, view.hold_out))
        errors = [amount(each.scores["rmse"], response.unit, 2) for each in (without, held)]
        st.info(
            plain(
                f"Measuring {listed(view.measured)} takes the error from {errors[0]} to"
                f" {errors[1]}. It is known only after the cut, so this model stays out of What-if"
                " and Optimize."
            )
        )


def _figures(held: HeldOut, unit: str, tolerance: float) -> None:
    score = held.scores
    figures = {
        "RMSE": (
            amount(score["rmse"], unit, 2),
            "The typical error, with large ones counting more.",
        ),
        "MAE": (amount(score["mae"], unit, 2), "The average size of an error."),
        "R²": (f"{score['r2']:.2f}", "1 is perfect, and 0 is no better than the mean."),
        "MAPE": (
            "–" if np.isnan(score["mape"]) else f"{score['mape']:.1f} %",
            "The average error as a share of the value. It has no meaning for values near zero.",
        ),
        "nRMSE": (f"{100 * score['nrmse']:.1f} %", "RMSE as a share of the response's range."),
        "Within tolerance": (
            f"{100 * held.within(tolerance):.0f} %",
            "The share of cuts predicted to within your tolerance.",
        ),
        "Inside their range": (
            f"{100 * score['coverage']:.0f} %",
            "The share of cuts inside their 90 % range. Near 90 is right.",
        ),
    }
    with st.container(horizontal=True, gap="large"):
        for label, (value, meaning) in figures.items():
            st.metric(label, plain(value), help=meaning, width="content")


def compare(view: View) -> None:
    response, recipes, results = view.fit.response, view.recipes(), {}
    progress, place = st.empty(), st.empty()
    unit = f" ({response.unit})" if response.unit else ""
    config: dict[str, Any] = {
        "_index": "Model",
        "against_best": st.column_config.TextColumn(
            "Against the best", help="By a paired t-test on the folds, corrected for their overlap."
        ),
        "rmse": st.column_config.NumberColumn(f"RMSE{unit}", format="%.3g"),
        "mae": st.column_config.NumberColumn(f"MAE{unit}", format="%.3g"),
        "r2": st.column_config.NumberColumn("R²", format="%.2f"),
        "mape": st.column_config.NumberColumn("MAPE (%)", format="%.1f"),
        "coverage": st.column_config.NumberColumn(
            "Inside their range", format="percent", step=0.01
        ),
    }
    waiting = [recipe for recipe in recipes if not is_validated(recipe, view.split)]
    for recipe, held in contest(recipes, view.split):
        results[recipe.title + " (in use)" * (recipe == view.fit.recipe)] = held
        if waiting:
            progress.progress(len(results) / len(recipes), "Testing each model on the same folds…")
        if recipe in waiting or recipe is recipes[-1]:
            place.dataframe(
                leaderboard(results),
                column_order=list(config),
                column_config=config,
                placeholder="–",
                height="content",
            )
    progress.empty()
    st.caption(
        "Where there is no real difference, keep the default: the lowest of ten errors is partly"
        " luck. See or choose a model under Scores."
    )
    forecaster = forecaster_of(current())
    verdicts = {
        name: forecaster.with_origin(judge(response, held).brief) for name, held in results.items()
    }
    download(
        "Scores",
        lambda: (
            leaderboard(results)
            .assign(held_out=view.hold_out, verdict=pd.Series(verdicts))
            .reset_index(names="model")
        ),
        "scores",
    )


def tuning(view: View) -> None:
    tunable = {
        r.tunes.title: r
        for r in CATALOG.values()
        if r.tunes and len(view.split.fold) <= r.most_rows
    }
    if not tunable:
        raise InputError(
            "This table is too large for a grid search. The default model scales to it."
        )
    st.write(
        "A grid search inside each training fold, so that the score stays honest. It runs in the"
        " background."
    )
    recipe = tunable[
        st.selectbox("Model to tune", tunable, key=own("tuned"), persist_state="session", width=240)
    ]
    assert recipe.tunes
    sample, key = (
        view.split.sample,
        ("tuning", recipe.name, view.split.sample.digest, view.hold_out),
    )
    if jobs.running(key):
        job_progress(key)
    elif not is_validated(recipe, view.split):
        steps = len(grid_cells(recipe.tunes)) * (len(np.unique(view.split.fold)) + 1)
        st.button(
            "Start the search",
            type="primary",
            on_click=jobs.start,
            args=(key, steps, lambda: (trained(recipe, sample), held_out(recipe, view.split))),
        )
    else:
        model = trained(recipe, sample)
        assert isinstance(model, Tuned)
        errors = [
            amount(held_out(r, view.split).scores["rmse"], view.fit.response.unit, 2)
            for r in (recipe.tunes, recipe)
        ]
        best = listed(
            f"{charts.hyperparameter_label(name)} {value:g}" for name, value in model.best.items()
        )
        st.write(
            plain(
                f"Tuning takes the held-out RMSE from {errors[0]} to {errors[1]}. Best on all rows:"
                f" {best}."
            )
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            x = st.selectbox("Over", model.best, format_func=charts.hyperparameter_label, width=240)
            y = st.selectbox(
                "And",
                [name for name in model.best if name != x],
                format_func=charts.hyperparameter_label,
                width=240,
            )
            _use_button(view, recipe)
        plot(charts.tuning_surface(model.search, x, y, view.fit.response), "surface")


def quadratic(view: View) -> None:
    cuts, surface = current().cuts, trained(CATALOG["quadratic"], view.split.sample)
    assert isinstance(surface, Quadratic)
    names = [cuts.column(each.header).name for each in view.split.sample.inputs]
    st.code(f"{view.fit.response.label} = {surface.equation(names)}", None, wrap_lines=True)
    with st.spinner("Working out the ANOVA…"):
        anova = surface.anova(names)
    p = anova["P"].get(" Lack of fit")
    st.write(
        "Lack of fit cannot be tested without repeated cuts and more settings than terms."
        if p is None
        else (
            f"The surface misses by {'more' if p < 0.05 else 'no more'} than repeated cuts scatter"
            f" (lack of fit, P = {p:.3f})."
        )
    )
    formats = {"DF": "%d", "Adj SS": "%.4g", "Adj MS": "%.4g", "F": "%.2f", "P": "%.3f"}
    config: dict[str, Any] = {
        name: st.column_config.NumberColumn(format=f) for name, f in formats.items()
    }
    config["_index"] = st.column_config.Column(width="large")
    st.dataframe(
        anova,
        column_config=config,
        placeholder="",
        height="content",
    )
    st.caption("On cut means, in coded units. Terms that the cuts cannot estimate are left out.")
