"""The entry script for `streamlit run dashboard/app.py`."""

import streamlit as st

from misread.dashboard.guard import middleware
from misread.dashboard.shell import ROUTES, run

app = st.App(run, routes=ROUTES, middleware=middleware(token=None))
