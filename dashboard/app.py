"""The entry script for `streamlit run dashboard/app.py`."""

import streamlit as st

from misread.dashboard.guard import middleware
from misread.dashboard.routes import routes
from misread.dashboard.shell import LIBRARY, run

app = st.App(run, routes=routes(LIBRARY), middleware=middleware(token=None))
