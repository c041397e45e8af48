"""The tools above a view: pin it, export its examples, copy its table."""

from functools import partial

import streamlit as st

from ...analysis import frames
from ...analysis.review.queues import add_pin
from ...data_loaders.exports import MAX_SHEET_ROWS, encode
from .. import plain
from ..markup import part
from ..panels import errors, index, overview
from ..view import View
from ..widgets import record, show, update

KINDS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON Lines", "parquet": "Parquet"}


def offered(view: View) -> dict[str, str]:
    tab = index.tab(view)
    if not view.system or view.page not in index.pages(view) or not index.tabs(view).get(tab, ("", None))[1]:
        return {}
    tools = (
        {"export": "Export"}
        if view.page == "errors"
        else {"copy": "Copy table"}
        if tab in ("scores", "leaderboard")
        else {}
    )
    return tools | {"pin": "Pin this view"}


def open_asked(view: View) -> None:
    name = view.get("open")
    if name in offered(view):
        title, body = {
            "pin": ("Pin to Findings", _pin),
            "export": ("Export", _export),
            "copy": ("Copy the scores", _copy),
        }[name]
        close = partial(update, view, page=view.get("page"))
        st.dialog(title, width="large" if name == "copy" else "small", on_dismiss=close)(body)(view)


def _pin(view: View) -> None:
    row = view.evaluation.gold.row_with(view.get("example"))
    usual = (
        f"{index.TITLES[view.page]}: {view.selection.caption(view.facets, 'examples')}"
        if row is None
        else view.get("example")
    )
    with st.form("pin", border=False):
        title, note = st.text_input("Title", placeholder=usual), st.text_area("Note")
        if st.form_submit_button("Pin", type="primary"):
            query = view.pinned_query() | ({} if row is None else {"example": (view.get("example"),)})
            if record(
                view,
                lambda author: add_pin(
                    view.reviews, author, title.strip() or usual, note, view.page, query, row
                ),
            ):
                update(view, page=view.get("page"))
                st.toast("Pinned to Findings.")
                st.rerun()


def _export(view: View) -> None:
    rows = view.listed()

    def file(kind: str) -> bytes:
        return encode(frames.examples(view.evaluation, view.system, rows, view.facets), kind)

    show(part("note", f"{errors.listing(view, len(rows))} of {view.system}, with every facet."))
    with st.container(horizontal=True):
        for kind, label in KINDS.items():
            too_long = kind == "xlsx" and len(rows) > MAX_SHEET_ROWS
            st.download_button(
                label, partial(file, kind), f"errors.{kind}", on_click="ignore", disabled=too_long
            )


def _copy(view: View) -> None:
    head, rows = overview.score_cells(view)
    kept = [place for place, cell in enumerate(head) if cell.text]
    cells = [
        [row[at].text.replace("\u200b", "") + (f" ({row[at].note})" if row[at].note else "") for at in kept]
        for row in [head, *rows]
    ]
    for label, write in (("Markdown", plain.markdown), ("LaTeX, with booktabs", plain.latex)):
        st.caption(label)
        st.code(write(cells), language=None)
