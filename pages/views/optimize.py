"""Optimize: the best trade-offs under your limits, and settings to run."""

from typing import Any

import numpy as np
import streamlit as st

from core.charts import front as charts
from core.charts.figure import in_rows
from core.errors import InputError
from core.machining.derived import derived
from core.optimize.front import Front, front_of
from core.optimize.problem import Problem
from core.optimize.scenario import process_window
from core.study.columns import Column
from core.study.goals import Goals
from core.wording import counted, listed
from pages.shared import goal_editors
from pages.shared.chosen import chosen_candidate, chosen_card
from pages.shared.frame import live, plain, script_of
from pages.shared.front_plot import front_plot
from pages.shared.job_editor import job
from pages.shared.session import begin, current, edit, own
from pages.shared.widgets import choose, download, fitted, plot, tabs

begin("Optimize", "optimize")


def goals(problem: Problem) -> None:
    summary = listed(
        f"{'minimize' if a.side == '<=' else 'maximize'} {a.formula.name}" for a in problem.axes
    )
    st.write(plain(f"Goals: {', for '.join([summary, *problem.ranges_in_words()])}."))
    box = st.expander(
        "Change the goals, and what the machine can run",
        key="goals",
        on_change="rerun",
        icon=":material/edit:",
    )
    with box:
        if box.open:
            wanted, possible = st.columns(2, gap="large")
            with wanted:
                st.write("**What to trade**")
                goal_editors.objectives(problem)
                goal_editors.new_limit(problem)
            with possible:
                st.write("**What the machine can run**")
                goal_editors.machine(problem)
            st.write("**The part, the machine and the costs**")
            job(problem)
    with st.container(horizontal=True):
        goal_editors.conditions(problem)
        goal_editors.limits(problem)


def selected_rows(front: Front) -> list[int]:
    """Show the front. A selection is dropped when the rows under it change."""
    key, shown = st.session_state.get(own("front table"), (own("rows"), front))
    if shown is not front and st.session_state.get(key, {}).get("selection", {}).get("rows"):
        key += "+"
    st.session_state[own("front table")] = key, front
    number = st.column_config.NumberColumn
    config: dict[str, Any] = {
        str(name): number(format="%.4g") for name in front.summary.select_dtypes("float")
    }
    config |= {"chance": number("Chance", format="percent", step=0.01), "pick": "Pick"}
    return st.dataframe(
        front.summary, hide_index=True, on_select="rerun", column_config=config, key=key
    ).selection.rows


def table(front: Front) -> None:
    buttons, members = st.container(horizontal=True), front.members
    rows, at = selected_rows(front), chosen_candidate(front)
    chosen = members[rows] if rows else np.array([] if at is None else [at], dtype=int)
    with buttons:
        download(
            f"The front ({counted(len(members), 'setting')})",
            lambda: front.table(members, units=True),
            "front",
            type="primary",
            disabled=not len(members),
            key="front csv",
        )
        download(
            f"Chosen ({counted(len(chosen), 'setting')})",
            lambda: front.table(chosen, units=True),
            "settings",
            disabled=not len(chosen),
            key="chosen csv",
        )


def by_setting(front: Front, settings: list[Column]) -> None:
    for row, some in enumerate(in_rows(settings)):
        plot(charts.against_settings(front, some, chosen_candidate(front)), f"settings{row}")


def window(front: Front, settings: list[Column]) -> None:
    with st.container(horizontal=True):
        across = choose("Across", settings, "window x")
        up = choose("Up", [column for column in settings if column != across], "window y")
        least = st.number_input(
            "Chance (%)", 5, 99, round(100 * front.problem.goals.min_chance) or 90, 5, width=150
        )
    at = chosen_candidate(front)
    at = front.closest if at is None else at
    st.caption(
        "Blue is where one cut meets all limits with that chance, with the other settings as"
        " chosen. No cut supports the blank part."
    )
    plot(
        charts.window(
            process_window(front, at, across, up), across, up, least / 100, front.point(at)
        ),
        "window",
    )


def views(front: Front) -> None:
    left, right = st.columns([2.3, 1], gap="medium")
    with left:
        axes, place = charts.plot_axes(front), st.container()
        labels = list(axes)
        if len(front.problem.axes) != 2 or any(
            b.formula.label not in labels[:2] for b in front.problem.bounds
        ):
            with st.container(horizontal=True):
                up = st.selectbox("Up", labels, width=240)
                labels = [
                    up,
                    st.selectbox(
                        "Across", [each for each in labels if each != up] or labels, width=240
                    ),
                ]
        with place:
            front_plot(front, axes[labels[:2][-1]], axes[labels[0]])
    with right:
        chosen_card(front)
    parts = {"Settings on the front": lambda: table(front)}
    if settings := charts.searched(front):
        parts["Against each setting"] = lambda: by_setting(front, settings)
    if len(settings) > 1 and front.problem.bounds:
        parts["Process window"] = lambda: window(front, settings)
    if len(front.problem.axes) > 2 and len(front.members):
        parts["All objectives at once"] = lambda: plot(charts.parallel(front), "parallel")
    tabs("optimize tabs", parts)


@live
def optimizer() -> None:
    study = current()
    forecaster = fitted(study)
    if not study.cuts.confirmed and derived(study.cuts, study.goals.job):
        st.page_link(
            script_of("data"),
            label="Confirm the units on Data to trade against removal rate",
            icon=":material/info:",
        )
    try:
        goals(Problem(forecaster, study.goals))
        with st.spinner("Searching…"):
            front = front_of(forecaster, study.goals)
    except InputError as error:
        st.error(plain(error))
        st.button("Reset the goals", on_click=edit, args=(lambda study: study.but(goals=Goals()),))
    else:
        views(front)


optimizer()
