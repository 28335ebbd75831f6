"""CutFront's navigation."""

import streamlit as st
from starlette.middleware import Middleware

from core.places import ASSETS
from pages.shared.frame import friendly_errors, keep_study_in_link, script_of, warm_up
from pages.shared.origin import SameOrigin

PAGES = {
    "start": ("Start", "home"),
    "data": ("Data", "table"),
    "signals": ("Signals", "graphic_eq"),
    "accuracy": ("Accuracy", "target"),
    "what_if": ("What-if", "tune"),
    "explain": ("Explain", "lightbulb"),
    "optimize": ("Optimize", "trending_up"),
    "next_cuts": ("Next cuts", "checklist"),
    "band_saw": ("Band saw", "carpenter"),
}


def main() -> None:
    st.set_page_config(page_title="CutFront", page_icon=ASSETS / "logo.svg", layout="wide")
    st.logo(ASSETS / "logo.svg", size="large")
    st.html(ASSETS / "app.css")
    pages = [
        st.Page(script_of(name), title=title, icon=f":material/{icon}:")
        for name, (title, icon) in PAGES.items()
    ]
    page = st.navigation(pages, position="top")
    keep_study_in_link()
    with friendly_errors():
        page.run()
    warm_up()


# As a plain script beside a `pages` folder, the first link after a restart would be "not found".
app = st.App(main, middleware=[Middleware(SameOrigin)])
