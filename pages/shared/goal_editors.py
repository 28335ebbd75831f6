"""Controls for the objectives, the limits and what the machine can run."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from core.forecaster import Forecaster, forecaster_of
from core.optimize.problem import Problem, usual_objectives
from core.optimize.space import Space, choices, parse_level, tested_span
from core.study.columns import Column, Role, Value
from core.study.goals import MOST_OBJECTIVES, Allowed, Goals, Objective, Side, Span
from core.study.study import Study
from core.wording import amount
from pages.shared.frame import plain
from pages.shared.session import edit, stored

_SIDES = {"<=": "at most", ">=": "at least"}
_AIMS = {"minimize": "Minimize", "maximize": "Maximize", "target": "Aim at"}


def _with_goals(study: Study, change: Callable[[Goals], Goals]) -> Study:
    """Goals are checked before they are saved, so that a slip leaves the page as it was."""
    forecaster = forecaster_of(study)
    goals = change(
        study.goals.but(
            objectives=study.goals.objectives or usual_objectives(forecaster, study.goals.job)
        )
    )
    Problem(forecaster, goals)
    if goals.allowed != study.goals.allowed:
        Space(forecaster, goals.allowed)
    return study.but(goals=goals)


def change_goals(change: Callable[[Goals], Goals]) -> None:
    edit(partial(_with_goals, change=change))


def goal(name: str, value: object, change: Callable[[Goals, Any], Goals]) -> dict[str, Any]:
    return stored(
        name, value, lambda study, new: _with_goals(study, lambda goals: change(goals, new))
    )


def _formula_box(label: str, problem: Problem, also: list[str], **options: Any) -> Any:
    names = {}
    for column in (each for each in problem.terms.columns if not each.category):
        names[column.header] = column.label
        if column.quantity == "residual stress":
            names[column.header] += " with its sign: compression is good"
            names[f"abs({column.name})"] = f"{column.label} by magnitude"
    return st.selectbox(
        label,
        list(dict.fromkeys([*names, *also])),
        format_func=lambda text: names.get(text, text),
        accept_new_options=True,
        placeholder="Choose, or type a formula",
        **options,
    )


def objectives(problem: Problem) -> None:
    listed = problem.goals.objectives

    def changed(at: int, field: str, goals: Goals, value: object) -> Goals:
        return goals.but(
            objectives=[
                o.but(**{field: value}) if n == at else o for n, o in enumerate(goals.objectives)
            ]
        )

    def without(at: int, goals: Goals) -> Goals:
        return goals.but(objectives=goals.objectives[:at] + goals.objectives[at + 1 :])

    for at, objective in enumerate(listed):
        bound = {
            field: goal(f"{field} {at}", value, partial(changed, at, field))
            for field, value in objective
        }
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.selectbox(
                f"Aim {at + 1}",
                _AIMS,
                format_func=_AIMS.__getitem__,
                width=130,
                label_visibility="collapsed",
                **bound["aim"],
            )
            _formula_box(
                f"Objective {at + 1}",
                problem,
                [objective.formula],
                width=280,
                label_visibility="collapsed",
                **bound["formula"],
            )
            if objective.aim == "target":
                st.number_input(
                    f"Target {at + 1}",
                    format="%g",
                    width=130,
                    label_visibility="collapsed",
                    **bound["target"],
                )
            st.button(
                "Remove",
                key=f"remove {at}",
                type="tertiary",
                disabled=len(listed) == 1,
                on_click=change_goals,
                args=(partial(without, at),),
            )
    if len(listed) < MOST_OBJECTIVES:
        added = goal(
            "new objective",
            None,
            lambda goals, text: goals.but(objectives=[*goals.objectives, Objective(formula=text)]),
        )
        _formula_box(
            "Add an objective",
            problem,
            [],
            width=425,
            index=None,
            help="A formula such as abs(sL) + abs(sR) works too.",
            **added,
        )


def limits(problem: Problem) -> None:
    """A box for each limit, and an empty one for each objective that has none."""
    limited = {bound.formula.label for bound in problem.bounds}
    boxes: list[tuple[str, Any, Side, float | None]] = [
        (b.limit.formula, b.formula, b.limit.side, b.limit.value)
        for b in problem.bounds
        if not b.of_machine
    ]
    boxes += [
        (a.text, a.formula, a.side, None) for a in problem.axes if a.formula.label not in limited
    ]
    order = list(problem.formulas)
    for text, formula, side, value in sorted(
        {box[0:3:2]: box for box in boxes}.values(), key=lambda box: order.index(box[1].label)
    ):
        saved = goal(f"limit {text} {side}", value, partial(_limited, text, side))
        st.number_input(
            plain(f"{formula.label} {_SIDES[side]}"),
            value=None,
            format="%g",
            placeholder="No limit",
            width=215,
            **saved,
        )
    chance = goal(
        "min chance",
        round(100 * problem.goals.min_chance),
        lambda goals, percent: goals.but(min_chance=percent / 100),
    )
    st.number_input(
        "Least chance (%)",
        0,
        99,
        step=5,
        width=150,
        help="Keep only settings where one new cut is this likely to meet all limits.",
        **chance,
    )


def _limited(text: str, side: Side, goals: Goals, value: float | None) -> Goals:
    return goals.limited(text, side, value)


def new_limit(problem: Problem) -> None:
    with (
        st.form("new limit", border=False, clear_on_submit=True),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        _formula_box("Add a limit on", problem, [], index=None, key="limit on", width=220)
        st.selectbox("Side", _SIDES, format_func=_SIDES.__getitem__, key="limit side", width=110)
        st.number_input("Value", value=None, format="%g", key="limit value", width=110)
        st.form_submit_button("Add limit", on_click=_add_limit)


def _add_limit() -> None:
    text, side, value = (st.session_state[f"limit {part}"] for part in ("on", "side", "value"))
    if text and value is not None:
        change_goals(partial(_limited, text, side, value=value))
    else:
        st.session_state["refusal"] = "A limit needs a quantity and a value."


def _allow(column: Column, goals: Goals, allowed: Allowed) -> Goals:
    return goals.but(allowed=goals.allowed | {column.header: allowed})


def _levels(
    column: Column, forecaster: Forecaster, allowed: tuple[Value, ...], single: bool, **options: Any
) -> None:
    cuts, now = forecaster.cuts, [amount(value, "", 12) for value in allowed]
    offered = list(
        dict.fromkeys([*(amount(level, "", 12) for level in cuts.levels(column)[:200]), *now])
    )

    def changed(goals: Goals, texts: Any) -> Goals:
        return _allow(
            column,
            goals,
            tuple(parse_level(text, column, cuts) for text in ([texts] if single else texts)),
        )

    saved = goal(
        f"levels {column.header} {single} {options['width']}", now[0] if single else now, changed
    )
    widget: Any = st.selectbox if single else st.multiselect
    widget(plain(column.label), offered, accept_new_options=not column.category, **options, **saved)


def conditions(problem: Problem) -> None:
    allowed = choices(problem.forecaster, problem.goals.allowed)
    for column in problem.forecaster.cuts.varied:
        if (
            column.role is Role.CONDITION
            and not isinstance(held := allowed[column.header], Span)
            and len(held) == 1
        ):
            _levels(
                column,
                problem.forecaster,
                held,
                single=True,
                width=180,
                help="A condition is held at this value.",
            )


def machine(problem: Problem) -> None:
    forecaster, cuts = problem.forecaster, problem.forecaster.cuts
    for header, allowed in choices(forecaster, problem.goals.allowed).items():
        if (column := cuts.column(header)).role is Role.CONDITION and column not in cuts.varied:
            continue
        levels = cuts.levels(column)
        starts: dict[str, Allowed] = {
            "Levels": tuple(levels[:: len(levels) // 12 + 1]),
            "Fixed": (forecaster.usual_point()[header],),
        }
        if not column.category:
            starts = {"Range": tested_span(cuts, column)} | starts
        kind = (
            "Range"
            if isinstance(allowed, Span)
            else "Fixed"
            if len(allowed) == 1 and len(levels) > 1
            else "Levels"
        )
        with st.container(horizontal=True, vertical_alignment="bottom"):
            saved = goal(
                f"kind {header}",
                kind,
                partial(_restarted, column, starts),
            )
            hint = (
                "The goals must hold over all of a condition's values."
                if column.role is Role.CONDITION
                else None
            )
            st.selectbox(plain(column.label), starts, width=170, help=hint, **saved)
            if isinstance(allowed, Span):
                for field, label in {"low": "From", "high": "To", "step": "Step"}.items():
                    saved = goal(
                        f"{field} {header}",
                        getattr(allowed, field),
                        partial(_respanned, column, allowed, field),
                    )
                    st.number_input(label, format="%g", width=100, **saved)
            else:
                _levels(
                    column,
                    forecaster,
                    allowed,
                    kind == "Fixed",
                    width=330,
                    label_visibility="hidden",
                )
    widened = goal(
        "untested too", problem.goals.untested_too, lambda goals, on: goals.but(untested_too=on)
    )
    st.toggle(
        "Search untested combinations too",
        help="Corners and gaps of the ranges where no cut supports the model.",
        **widened,
    )


def _restarted(column: Column, starts: dict[str, Allowed], goals: Goals, kind: str) -> Goals:
    return _allow(column, goals, starts[kind])


def _respanned(column: Column, span: Span, field: str, goals: Goals, value: float) -> Goals:
    return _allow(column, goals, span.but(**{field: value}))
