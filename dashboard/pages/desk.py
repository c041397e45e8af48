"""The server's half of the review loop: hand out cards, save batches of actions, and acknowledge them."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any

import numpy as np
import streamlit as st

from ...analysis.review.log import Coding, Reviews, read_reviews
from ...analysis.review.results import items
from ...data_loaders.arrays import Ints
from ...data_loaders.gap.gold import GapGold
from ...data_loaders.problems import MisreadError
from ...data_loaders.review_files import AMBIGUOUS
from ...data_loaders.store import Event
from ...data_loaders.wsd.gold import WsdGold
from ..cards import card
from ..markup import asset
from ..panels.common import coding_lines
from ..view import View

FIRST_CARDS = 50
MOST_CARDS = 100
FIELDS = ("author", "task", "kind", "subject", "value", "answer", "uid")


@dataclass(frozen=True, eq=False)
class Queue:
    name: str
    rows: Ints
    author: str
    settling: bool
    first: int | None = None
    """The example that a link asked for."""


@cache
def _component() -> Any:
    return st.components.v2.component(
        "misread_desk",
        html=asset("desk.html"),
        js=asset("outbox.js") + asset("desk.js"),
        isolate_styles=False,
    )


def desk(view: View, queue: Queue) -> None:
    reviews, found = view.reviews, items(view.reviews, view.evaluation, view.system)
    mine = [
        row
        for row, item in found.items()
        if (not item.disputed if queue.settling else queue.author in item.codings)
    ]
    done = np.isin(queue.rows, mine)
    last = reviews.said("position", queue.name).get(queue.author, "")
    wanted = np.isin(
        queue.rows, reviews.gold.rows_of([last]).get(last, []) or [-1 if queue.first is None else queue.first]
    )
    tags = [(name, tag) for name, tag in reviews.codebook.items() if not tag.retired]
    identity = f"{queue.name} {queue.author} {view.evaluation.dataset.files.stamp()}"
    start = {
        # The browser keeps cards by their place, so other examples or other files need a new desk.
        "key": "desk-" + hashlib.sha256(identity.encode() + queue.rows.tobytes()).hexdigest()[:12],
        "workspace": hashlib.sha256(bytes(view.library.workspace)).hexdigest()[:12],
        "task": reviews.gold.task,
        "queue": queue.name,
        "author": queue.author,
        "prefix": "settled-" if queue.settling else "",
        "size": len(queue.rows),
        "place": int(np.argmax(wanted if wanted.any() else ~done)),
        "done": np.flatnonzero(done).tolist(),
        "tags": [
            {"id": name, "key": str(n % 10) if n <= 10 else f"tag-{n}"} | asdict(tag)
            for n, (name, tag) in enumerate(tags, 1)
        ],
    }
    st.session_state["desk-fresh"] = True
    _exchange(view, queue, start)


@st.fragment
def _exchange(view: View, queue: Queue, start: dict[str, Any]) -> None:
    """Only this part runs again for a batch."""
    key = start["key"]
    batch = (st.session_state.get(key) or {}).get("batch") or {}
    ack = _save(view, batch) if batch else None
    places = set(range(*batch["cards"])[:MOST_CARDS]) if batch.get("cards") else set()
    if st.session_state.pop("desk-fresh", False):
        places |= set(range(start["place"] - 10, start["place"] + FIRST_CARDS))
    cards = _cards(view, queue, sorted(place for place in places if 0 <= place < len(queue.rows)))
    _component()(key=key, data=start | {"cards": cards, "ack": ack}, on_batch_change=lambda: None)


def _save(view: View, batch: Mapping[str, Any]) -> dict[str, Any]:
    """An action is acknowledged only after its transaction is on disk."""
    try:
        events = [Event(**{name: entry[name] for name in FIELDS}) for entry in batch["events"]]
        if events:
            view.library.store.append(events)
    except MisreadError as error:
        return {"id": batch["id"], "saved": [], "error": str(error)}
    return {"id": batch["id"], "saved": [event.uid for event in events], "error": ""}


def _cards(view: View, queue: Queue, places: list[int]) -> list[dict[str, Any]]:
    if not places:
        return []
    gold, rows, cards = view.evaluation.gold, queue.rows[places], []
    try:
        reviews = read_reviews(gold, view.library.store)
    except MisreadError:
        reviews = view.reviews
    for place, row, key, answer in zip(
        places, rows.tolist(), gold.keys(rows), view.evaluation.judged(view.system).answers(rows), strict=True
    ):
        codings = reviews.codings(key, answer, gold.answer(row))
        # Nothing of anyone else's reaches the browser while coding.
        coding = (
            _agreed(reviews, key, answer, codings) if queue.settling else codings.get(queue.author, Coding())
        )
        html = card(
            view.evaluation,
            [view.system],
            row,
            labels=coding_lines(reviews, codings) if queue.settling else (),
        )
        cards.append(
            {"place": place, "key": key, "answer": answer, "html": str(html), "coding": asdict(coding)}
            | _corrections(gold, row)
        )
    return cards


def _agreed(reviews: Reviews, key: str, answer: str, codings: dict[str, Coding]) -> Coding:
    """An adjudicator starts from what every reviewer said."""
    if (settled := reviews.settled(key, answer)) is not None:
        return settled
    tagged, golds = [c.tags for c in codings.values() if c.tags], {c.gold for c in codings.values()}
    tags = tuple(tag for tag in (tagged[0] if tagged else ()) if all(tag in own for own in tagged))
    return Coding(tags, gold=golds.pop() if len(golds) == 1 and key not in reviews.disputed_gold else "")


def _corrections(gold: object, row: int) -> dict[str, Any]:
    """What the gold can be changed to: by a key, from a list, or by typing."""
    golds, choices, typed = [AMBIGUOUS], [], False
    if isinstance(gold, GapGold):
        golds = [
            answer for answer in ["A", "B", "neither"][2 * gold.one_name :] if answer != gold.answer(row)
        ] + golds
        typed = gold.one_name
    elif isinstance(gold, WsdGold):
        choices = [
            (s["sense"], f"{s['sense'] if gold.task == 'rp' else s['gloss'][:80] or s['sense']}")
            for s in gold.offered(row)
            if s["sense"] != gold.answer(row)
        ]
        typed = not (gold.inventory and gold.inventory.complete and choices)
    return {"golds": [[answer, answer] for answer in golds], "choices": choices, "typed": typed}
