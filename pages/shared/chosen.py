"""The point chosen on the front: the one that the user clicked, else the pick."""

import numpy as np
import streamlit as st

from core.optimize.front import Front
from core.optimize.scenario import against_baseline, machine_terms
from core.study.columns import Role
from core.wording import amount
from pages.shared.frame import plain
from pages.shared.point import set_point
from pages.shared.session import current, go, own
from pages.shared.widgets import expectations


def choose_candidate(front: Front, at: int) -> None:
    st.session_state[own("clicked")] = (front, at)


def chosen_candidate(front: Front) -> int | None:
    clicked_on, at = st.session_state.get(own("clicked"), (None, None))
    return at if clicked_on is front else front.pick


def chosen_card(front: Front) -> None:
    at, problem = chosen_candidate(front), front.problem
    if front.unfounded:
        st.warning(plain(front.notes()[0]))
    elif not len(front.members):
        st.warning(plain(front.why_empty()))
        at = front.closest if at is None else at
    if at is None:
        return
    point, cuts = front.point(at), problem.forecaster.cuts
    title = (
        "Recommended"
        if at == front.pick
        else "Your choice"
        if at == chosen_candidate(front)
        else "The closest"
    )
    with st.container(border=True, key="chosen", gap="xsmall"):
        st.subheader(title, anchor=False)
        st.write(
            "  \n".join(
                f"{plain(c.name)} **{plain(amount(point[c.header], c.unit, 6))}**"
                for c in cuts.having(Role.SETTING)
            )
        )
        expectations(problem.forecaster, point, problem.responses)
        lines = [
            f"{plain(f.name)} **{plain(amount(f(front.values)[at], f.unit))}**"
            for f in front.derived
        ]
        shown = {formula.name for formula in front.derived}
        lines += [
            f":gray[{plain(c.say(value, 3))}]"
            for c, value in machine_terms(problem, point).items()
            if c.name not in shown
        ]
        if baseline := current().baseline:
            lines.append(plain(against_baseline(problem, baseline, point)))
        if problem.bounds:
            chance = front.chance(np.array([at]))[0]
            lines.append(
                "Chance that a cut meets all limits"
                f" **{'over 99' if chance > 0.99 else f'{100 * chance:.0f}'} %**"
            )
        st.write("  \n".join(lines))
        st.caption(
            plain(" ".join([*front.cautions(at), *([] if front.unfounded else front.notes())]))
        )
        with st.container(horizontal=True):
            if st.button("Open in What-if", icon=":material/tune:"):
                set_point(point)
                go("what_if")
            if st.button("Explain", icon=":material/lightbulb:"):
                st.session_state[own("explained")] = "The chosen point on the front"
                st.session_state["explain tabs"] = "One prediction"
                go("explain")
            if st.button("Set-up sheet", icon=":material/print:"):
                st.session_state["next tabs"] = "Hand over"
                go("next_cuts")
