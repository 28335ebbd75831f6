"""The tabs of the Next cuts page."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.export.documents import report, setup_sheet
from core.optimize import loop
from core.optimize.front import Front, front_of
from core.optimize.suggest import MOST, Suggestions, suggest
from core.readers.numbers import tidy_numbers
from core.study import store
from core.study.bundle import ENDING, bundled
from core.study.columns import Role
from core.study.study import Study
from core.study.trials import Trial
from core.wording import amount, counted, rounded
from pages.shared.chosen import chosen_candidate
from pages.shared.frame import plain, script_of
from pages.shared.session import current, edit, own
from pages.shared.widgets import ask_table, download, file_name, fitted


def _front(study: Study) -> Front:
    return front_of(fitted(study), study.goals)


@st.cache_resource(max_entries=8, show_spinner="Choosing cuts…", hash_funcs={Front: id})
def _suggestions(front: Front, count: int) -> tuple[Front, Suggestions]:
    """The front is kept too, so that no other takes over its id."""
    return front, suggest(front.problem, count)


def _join(cells: pd.DataFrame, file: str) -> None:
    rows = len(current().cuts.original)
    with st.spinner("Adding the cuts…"):
        store.change(st.session_state["study"], lambda study: loop.with_cuts(study, cells, file))
    st.session_state[own("joined")] = len(current().cuts.original) - rows
    st.rerun()


def _joined_notice() -> None:
    if count := st.session_state.pop(own("joined"), 0):
        st.success(f"{counted(count, 'row')} joined the study, and the models were refitted.")
        st.page_link(
            script_of("optimize"),
            label="See the new front beside the old one",
            icon=":material/trending_up:",
        )


def _typed_cuts(study: Study, rows: pd.DataFrame) -> None:
    """A table with empty results to fill in."""
    cuts = study.cuts
    sheet = (
        rows.reindex(columns=[c.header for c in (*cuts.inputs, *cuts.responses)])
        .map(lambda cell: "" if pd.isna(cell) else amount(cell, "", 12))
        .astype("str")
    )
    sheet["Failed"] = False
    config = {c.header: c.label for c in cuts.columns}
    typed = st.data_editor(
        sheet,
        hide_index=True,
        placeholder="",
        column_config=config,
        num_rows="dynamic",
        key=own(f"typed {len(cuts.original)} {rows.to_json()}"),
    )
    if st.button("Add the rows that have a result", type="primary"):
        cells = (
            typed.assign(Failed=typed["Failed"].map({True: "yes"}))
            .fillna("")
            .astype("str")
            .apply(lambda column: column.str.strip())
        )
        _join(tidy_numbers(cells.set_axis(range(1, len(cells) + 1)), "The table"), "The table")


def suggested() -> None:
    study = current()
    _joined_notice()
    count = st.number_input("How many cuts", 1, MOST, 3, width=160)
    suggestions, cuts = _suggestions(_front(study), count)[1], study.cuts
    table = suggestions.table
    st.write(f"**{plain(suggestions.advice)}**")
    for at, row in enumerate(table.to_dict("records")):
        st.write(
            f"{at + 1}\\."
            f" {plain(', '.join(c.say(row[c.header]) for c in cuts.having(Role.SETTING)))}."
            f" :gray[{plain(row['reason'])}]"
        )
    st.write("Type the results here, or fill in the sheet and upload it under Add cuts.")
    _typed_cuts(study, table[[column.header for column in cuts.inputs]])
    blank = table[[column.header for column in cuts.inputs]].assign(
        **{r.header: "" for r in cuts.responses}, Failed=""
    )
    download("The sheet to fill in", lambda: blank.join(table[["reason", "verdict"]]), "next cuts")


def add_cuts() -> None:
    study = current()
    _joined_notice()
    if table := ask_table("A table with the same columns", own(f"more {len(study.cuts.original)}")):
        _join(table.cells, table.upload.name)
    st.write("Or type them:")
    _typed_cuts(study, pd.DataFrame(index=range(3)))


def confirm() -> None:
    study = current()
    front = _front(study)
    if (at := chosen_candidate(front)) is None:
        st.info("There is no recommendation to confirm. Optimize says why.")
    elif not any(
        trial.settings == front.point(at) and not trial.measured for trial in study.trials
    ):
        point = front.point(at)
        st.write(
            "Chosen on Optimize:"
            f" **{plain(', '.join(c.say(point[c.header]) for c in study.cuts.varied))}**."
        )
        st.button(
            "Freeze its prediction, then make the cut",
            type="primary",
            on_click=edit,
            args=(partial(loop.frozen, point=point),),
        )
    for number, trial in reversed(list(enumerate(study.trials))):
        with st.container(border=True):
            _trial(study, trial, number)


def _trial(study: Study, trial: Trial, number: int) -> None:
    cuts, color = (
        study.cuts,
        "gray" if not trial.measured else "green" if trial.status == "Confirmed" else "orange",
    )
    settings = ", ".join(cuts.column(header).say(value) for header, value in trial.settings.items())
    st.write(f":{color}-badge[{trial.status}] {plain(settings)}. :gray[Frozen on {trial.frozen}.]")
    ranges = {
        header: f"{rounded(low, (high - low) / 2)} to {rounded(high, (high - low) / 2)}"
        for header, (_, low, high) in trial.expected.items()
    }
    for header, value in trial.measured.items():
        st.write(
            plain(
                f"{cuts.column(header).say(value)} fell"
                f" {'inside' if trial.inside(header) else 'outside'} the range {ranges[header]}."
            )
        )
    if not trial.measured:
        with (
            st.form(f"trial {number}", border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            typed = {
                h: st.number_input(
                    plain(f"Measured {cuts.column(h).label}"),
                    value=None,
                    format="%g",
                    placeholder=f"expected {ranges[h]}",
                    width=260,
                )
                for h in ranges
            }
            if st.form_submit_button("Check it, and add the cut", type="primary"):
                values = {header: value for header, value in typed.items() if value is not None}
                store.change(
                    st.session_state["study"], lambda now: loop.measured(now, trial, values)
                )
                st.rerun()


def hand_over() -> None:
    study, study_id = current(), st.session_state["study"]
    options: dict[str, Any] = {"icon": ":material/download:", "on_click": "ignore"}
    st.download_button(
        "The whole study, for another computer",
        lambda: bundled(study, store.upload_in(store.folder(study_id))),
        file_name(study.name, ENDING),
        **options,
    )
    front = _front(study)
    confirmed = [trial.settings for trial in study.trials if trial.status == "Confirmed"]
    choice, at = front, chosen_candidate(front)
    # A confirmation cut moves the pick, but the shop runs what was confirmed.
    if confirmed and st.toggle("Hand over the setting that was last confirmed", value=True):
        choice, at = front.only(confirmed[-1]), 0
    with st.container(horizontal=True):
        st.download_button(
            "Set-up sheet",
            partial(setup_sheet, study, choice, at),
            file_name(f"{study.name} set-up", "html"),
            type="primary",
            disabled=at is None,
            **options,
        )
        st.download_button(
            "Report",
            partial(report, study, choice, at, front),
            file_name(f"{study.name} report", "html"),
            **options,
        )
    st.iframe(setup_sheet(study, choice, at).decode(), height=760)
