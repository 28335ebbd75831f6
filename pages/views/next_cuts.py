"""Next cuts: plan the first ones, choose the next, confirm a recommendation, and hand it over."""

import streamlit as st

from pages.shared import handover_views, loop_views
from pages.shared.planner import planner
from pages.shared.session import begin
from pages.shared.widgets import tabs

if "study" in st.session_state:
    begin("Next cuts", "next_cuts")
    tabs(
        "next tabs",
        {
            "Suggested cuts": loop_views.suggested,
            "Confirm": handover_views.confirm,
            "Add cuts": loop_views.add_cuts,
            "Hand over": handover_views.hand_over,
            "Plan a new study": planner,
        },
    )
else:
    st.title("Next cuts", anchor=False)
    planner()
