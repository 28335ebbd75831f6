"""Closing the loop: new cuts join the study, and a frozen prediction meets its measurement."""

from collections.abc import Mapping
from contextlib import suppress
from datetime import date

import pandas as pd

from core.arrays import spread_evenly
from core.errors import InputError
from core.forecaster import Point, forecaster_of
from core.optimize.front import front_of
from core.signals.recording import with_campaign
from core.study.joining import joined
from core.study.study import Study
from core.study.trials import Trial
from core.wording import amount


def with_cuts(study: Study, cells: pd.DataFrame, file: str) -> Study:
    """The study with new rows. It keeps the front as it was, to show behind the new one."""
    grown, before = study.but(cuts=joined(study.cuts, cells, file)), {}
    with suppress(InputError):  # There may have been too few cuts for a front.
        front = front_of(forecaster_of(study), study.goals)
        some = front.members[spread_evenly(len(front.members), 300)]
        before = {
            label: formula(front.values)[some].tolist()
            for label, formula in front.problem.formulas.items()
        }
    return with_campaign(grown, grown.campaign).but(earlier_front=before)


def frozen(study: Study, point: Point) -> Study:
    forecaster, points = forecaster_of(study), pd.DataFrame([point])
    expected = {
        r.header: [each[0] for each in forecaster.forecast(r, points)] for r in forecaster.responses
    }
    trial = Trial.model_validate({"frozen": date.today(), "settings": point, "expected": expected})
    return study.but(trials=[*study.trials, trial])


def measured(study: Study, trial: Trial, values: Mapping[str, float]) -> Study:
    if not values or trial not in study.trials:
        raise InputError(
            "Enter at least one measured value, for a prediction that is still waiting."
        )
    cells = {
        header: amount(value, "", 12) for header, value in {**trial.settings, **values}.items()
    }
    trials = list(study.trials)
    trials[trials.index(trial)] = trial.but(measured=values)
    return with_cuts(
        study, pd.DataFrame([cells], index=[1], dtype="str"), "The confirmation cut"
    ).but(trials=trials)


def status_of(study: Study, point: Point) -> str:
    trial = next(
        (each for each in reversed(study.trials) if each.settings == point and each.measured), None
    )
    if trial is None:
        return "Not confirmed by a cut."
    results = (study.cuts.column(header).say(value) for header, value in trial.measured.items())
    return (
        f"{trial.status}: a cut at these settings, predicted on {trial.frozen}, gave"
        f" {', '.join(results)}."
    )
