"""CutFront's navigation."""

import streamlit as st

from core.places import ASSETS
from pages.shared.frame import friendly_errors, keep_study_in_link, warm_up

PAGES = {
    "start": ("Start", "home"),
    "data": ("Data", "table"),
    "accuracy": ("Accuracy", "target"),
    "what_if": ("What-if", "tune"),
    "explain": ("Explain", "lightbulb"),
    "optimize": ("Optimize", "trending_up"),
}

st.set_page_config(page_title="CutFront", page_icon=ASSETS / "logo.svg", layout="wide")
st.logo(ASSETS / "logo.svg", size="large")
st.html(ASSETS / "app.css")
page = st.navigation(
    [
        st.Page(f"pages/views/{name}.py", title=title, icon=f":material/{icon}:")
        for name, (title, icon) in PAGES.items()
    ],
    position="top",
)
keep_study_in_link()
with friendly_errors():
    page.run()
warm_up()
