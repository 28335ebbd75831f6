"""Training on the recordings, its scores, and judging a new cut."""

import pandas as pd
import streamlit as st

from core import jobs
from core.charts import accuracy
from core.charts import signals as charts
from core.forecaster import forecaster_of
from core.models.catalog import DEFAULT
from core.optimize.problem import Problem
from core.readers.recordings.formats import READERS
from core.sensing.judge import DISTILLED, LIGHT, NETWORK, SENSORS, SETTINGS, TITLES
from core.sensing.lesson import (
    Lesson,
    is_learned,
    learnable,
    lesson_key,
    lesson_of,
    shuffled_errors,
)
from core.sensing.new_cut import Judgment, judge_cut
from core.sensing.schedule import STEPS
from core.signals.importing import one_run
from core.signals.sources import from_uploads
from core.study.columns import Column
from core.study.study import Study
from core.wording import amount
from pages.shared.frame import plain
from pages.shared.session import current, edit, own, stored
from pages.shared.widgets import ask_tolerance, job_progress, plot, range_metric


def _lesson(study: Study) -> Lesson | None:
    """What was learned; until then, a button to start or the training's progress."""
    if is_learned(study):
        return lesson_of(study)
    if jobs.running(key := lesson_key(study)):
        st.write(
            "Training five folds and the final model. You can use the other pages, or reload,"
            " meanwhile."
        )
        job_progress(key, lambda log: plot(charts.loss_curves(pd.DataFrame(log)), "live losses"))
    else:
        st.button(
            "Train on the recordings",
            type="primary",
            on_click=jobs.start,
            args=(key, STEPS, lambda: lesson_of(study)),
        )
    return None


def _verdict(lesson: Lesson, response: Column) -> None:
    badge = ":green-badge[Sensors help]" if lesson.helps(response) else ":gray-badge[No help]"
    st.write(f"{badge} {plain(lesson.verdict(response))}")


def learn() -> None:
    study = current()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        window = stored(
            "window",
            study.campaign.window,
            lambda now, s: now.but(campaign=now.campaign.but(window=s)),
        )
        st.number_input("Window (s)", 0.05, 600.0, step=0.5, format="%g", width=160, **window)
        raw = stored(
            "raw", study.campaign.raw, lambda now, on: now.but(campaign=now.campaign.but(raw=on))
        )
        st.toggle(
            "Raw windows, as published",
            help=(
                "Far slower than the default, which gives the network each window's energy in"
                " bands."
            ),
            **raw,
        )
    if lesson := _lesson(study):
        for response in learnable(study):
            _verdict(lesson, response)
        st.caption(
            "On settings that the models have not seen. Accuracy has the scores and the distilled"
            " model, under Sensors."
        )
        plot(charts.loss_curves(lesson.losses), "losses")


def scores(response: Column) -> None:
    study = current()
    if response not in learnable(study):
        st.info("This column is worked out from the recordings, so there is nothing to learn.")
    elif lesson := _lesson(study):
        _verdict(lesson, response)
        _table(study, lesson, response)


def _table(study: Study, lesson: Lesson, response: Column) -> None:
    held = {
        model: lesson.held_out(model, response)
        for model in (SETTINGS, LIGHT, NETWORK, SENSORS, DISTILLED)
    }
    with st.container(horizontal=True, vertical_alignment="bottom"):
        shown = st.selectbox(
            "Plot", [SENSORS, LIGHT, NETWORK], format_func=TITLES.__getitem__, width=240
        )
        tolerance = ask_tolerance(response)
        flattering = st.toggle("Show the published split too")
    rows = {
        TITLES[model]: [
            *(amount(each.scores[score], response.unit, 2) for score in ("rmse", "mae")),
            f"{each.scores['nrmse']:.1%}",
            f"{each.within(tolerance):.0%}",
        ]
        for model, each in held.items()
    }
    if flattering:
        with st.spinner("Training on shuffled windows…"):
            error = shuffled_errors(study, learnable(study))[
                lesson.responses.index(response.header)
            ]
        rows["Network on shuffled windows (flattering: it has seen every cut)"] = [
            amount(error, response.unit, 2),
            "",
            "",
            "",
        ]
    st.dataframe(
        pd.DataFrame.from_dict(rows, "index", columns=["RMSE", "MAE", "nRMSE", "Within tolerance"]),
        column_config={"_index": st.column_config.Column("Model", width="large")},
    )
    in_use = study.models.get(response.header) == DISTILLED
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(
            "A cut not yet made has no signals, so the distilled model predicts from the settings"
            " what the network would say. Its fidelity to the network is R²"
            f" {lesson.fidelity(response):.2f}."
        )
        choice = {response.header: DEFAULT if in_use else DISTILLED}
        st.button(
            "Go back to the default" if in_use else f"Use it for {plain(response.name)}",
            on_click=edit,
            args=(lambda now: now.but(models=now.models | choice),),
            help="The model in use drives What-if, Explain and Optimize.",
        )
    left, middle, right = st.columns(3)
    with left:
        plot(accuracy.parity(held[shown], response), "sensor parity")
    with middle:
        plot(charts.window_parity(lesson.by_window(shown, response), response), "window parity")
    with right:
        plot(accuracy.error_by_cut(held[shown], response, tolerance), "sensor errors")


def new_cut() -> None:
    study = current()
    if not (lesson := _lesson(study)):
        return
    forecaster, cuts, point = forecaster_of(study), study.cuts, {}
    with st.container(horizontal=True):
        for column in cuts.varied:
            key, label = own(f"new {column.header}"), plain(column.label)
            point[column.header] = (
                st.selectbox(label, cuts.levels(column), None, key=key, width=180)
                if column.category
                else st.number_input(label, value=None, format="%g", key=key, width=180)
            )
    files = st.file_uploader(
        "Its recording, in one file or one for each sensor",
        list(READERS),
        True,
        own("new recording"),
    )
    if not files or None in point.values():
        st.info("Give the cut's settings and its recording.")
        return
    points = pd.DataFrame([forecaster.usual_point() | point])
    recording = one_run(
        study.campaign, from_uploads((file.name, file.getvalue()) for file in files)
    )
    judgment = judge_cut(study, lesson, forecaster.encode(points), recording)
    if notice := f"{judgment.notice} {forecaster.cautions(points)[0]}".strip():
        st.warning(plain(notice))
    _judgment(study, Problem(forecaster, study.goals.but(allowed={})), points, judgment)


def _judgment(study: Study, problem: Problem, points: pd.DataFrame, judgment: Judgment) -> None:
    responses = learnable(study)
    with st.container(horizontal=True, gap="large"):
        for response in responses:
            range_metric(plain(response.name), response, judgment.forecasts[response.header])
    for bound, met, chance in problem.check(points, judgment.forecasts):
        st.write(
            f"{':green-badge[Pass]' if met else ':red-badge[Fail]'} {plain(bound)} :gray[(chance"
            f" that it holds: {chance:.0%})]"
        )
    if not problem.bounds:
        st.caption("Set limits on Optimize to get a pass or a fail here.")
    limits = {
        r.header: [b.limit.value for b in problem.bounds if b.formula.label == r.label]
        for r in responses
    }
    plot(charts.course(judgment, responses, limits), "course")
