"""The frame of every page: the URL becomes a view, and the view gets its navigation, sidebar and content."""

from dataclasses import asdict
from functools import cache, partial
from typing import Any

import streamlit as st

from ..analysis.options import Options
from ..data_loaders.problems import MisreadError
from .library import Library
from .markup import Link, asset, part
from .pages import data, dialogs, findings, review, waiting
from .panels import index
from .sidebar import sidebar
from .view import HOME, View, link, spell
from .widgets import problem, show, show_panel

LIBRARY = Library()
"""The server's data sets; `misread serve` puts its own here."""


@cache
def _script() -> Any:
    return st.components.v2.component("misread_shell", js=asset("shell.js"))


def run() -> None:
    pages = {
        name: st.Page(
            partial(_page, name), title=title, url_path="home" if name == HOME else name, default=name == HOME
        )
        for name, title in index.TITLES.items()
    }
    # The default page lives at the root alone, but people type its name.
    alias = st.Page(partial(_page, HOME), title=index.TITLES[HOME], url_path=HOME)
    current = st.navigation([*pages.values(), alias], position="hidden")
    st.set_page_config(
        f"{current.title} · misread", asset("icon.svg"), layout="wide", initial_sidebar_state=270
    )
    st.html(f"<style>{asset('page.css')}{asset('shell.css')}</style>")
    _script()(key="shell")
    current.run()


def _page(name: str) -> None:
    top = st.empty()
    try:
        with st.spinner("Reading the files…"):
            view = View.of(LIBRARY, name, {key: st.query_params.get_all(key) for key in st.query_params})
    except MisreadError as error:
        problem(error)
        show(
            part(
                "note",
                "",
                [
                    Link(
                        "Try again",
                        link(name, {key: st.query_params.get_all(key) for key in st.query_params}),
                    )
                ],
            )
        )
        data.upload(LIBRARY)
        data.choose(LIBRARY, None)
        return
    if name == "findings" and view.get("pin") and view.reviews.pins:
        findings.present(view)
        return
    with top:
        show(_top(view), *(part("note", warning, kind="problem") for warning in view.warnings))
    with st.sidebar:
        sidebar(view)
    if view.parsing:
        waiting.parsing(view)
    try:
        _content(view)
    except MisreadError as error:
        problem(error)
    dialogs.open_asked(view)


def _content(view: View) -> None:
    with st.spinner("Working…"):
        panel = index.panel(view)
    if panel:
        show_panel(panel)
    else:
        {"data": data.page, "review": review.page, "findings": findings.page}[view.page](view)


def _top(view: View) -> Any:
    pages = [
        Link(index.TITLES[page], view.href(page, tab=None, by=None), page == view.page)
        for page in index.pages(view)
    ]
    tabs, current = index.tabs(view), index.tab(view)
    links = [
        Link(label, view.href(tab=key, by=None), key == current)
        for key, (label, _) in tabs.items()
        if len(tabs) > 1
    ]
    tools = [
        Link(text, view.href(open=key, page=view.get("page"))) for key, text in dialogs.offered(view).items()
    ]
    return part("top", pages, links, tools, _chips(view))


def _chips(view: View) -> list[Link]:
    """All that narrows or changes the scores, each a click from being removed."""
    chips = {
        name: f"{view.facets[name].label}: {' or '.join(values)}"
        + " (lists only)" * (view.facets[name].outcome and not index.is_list(view))
        for name, values in view.selection.where
        if name != "outcome"
    }
    chips |= {"search": f"Search: {view.selection.search}"} if view.selection.search else {}
    chips = chips if index.is_filtered(view) else {}
    chips |= {"against": f"Against: {view.against}"} if view.against and view.page == "errors" else {}
    chips |= {"sample": "Random sample"} if view.get("sample") and view.page == "review" else {}
    links = []
    for name, text in chips.items():
        removed = [name, "change"] if name == "against" else [name]
        links.append(Link(text, view.href(**dict.fromkeys(removed)), help="Remove"))
    for name, value in asdict(view.evaluation.options).items():
        if value != (usual := getattr(Options, name)):
            text = f"{name.replace('_', ' ').capitalize().replace('Pos ', 'POS-')}: {spell(value)}"
            links.append(Link(text, view.href(**{name: spell(usual)}), help="Back to the default"))
    return links + ([Link("Clear all", view.href(**dict.fromkeys(chips)))] if len(chips) > 1 else [])
