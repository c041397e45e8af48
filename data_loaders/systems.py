"""Recognise the systems in a table, whether it is a file of predictions or the gold file itself."""

import re
from dataclasses import replace

import numpy as np

from .arrays import Floats, positions
from .columns import fold, system_of
from .gap import answers as gap
from .gap.clusters import read_clusters
from .gap.gold import GapGold
from .model import Gold, System
from .problems import Notice
from .table import Table, as_numbers
from .wsd import answers as wsd
from .wsd.gold import WsdGold


def answer_columns(table: Table) -> dict[str, str | None]:
    """Each column of answers, with the name that it gives its system."""
    named = {
        column: system_of(column) for column in table.cells if not fold(column).endswith(("offset", "gloss"))
    }
    found: dict[str, str | None] = {column: name for column, name in named.items() if name}
    return ({plain: None} if (plain := table.find("prediction")) else {}) | found


def read_systems(gold: Gold, table: Table) -> list[System]:
    name = table.source.system or re.sub(r"(?<=.)\.(test|dev|development|validation)$", "", table.source.stem)
    if isinstance(gold, GapGold) and not table.headed:
        table = gap.name_columns(table)
    systems = _in_columns(gold, table, name) if _columns_come_first(gold, table) else []
    if table.source is not gold.source:
        systems = systems or [_whole(gold, table, name)]
        systems[0].notices[:0] = table.notices
        if "setting" in table.cells and len(settings := table.text("setting").unique()) == 1:
            systems[0].setting = settings[0]
    elif (
        isinstance(gold, WsdGold)
        and gold.pairs is not None
        and not systems
        and (column := _score_column(table))
    ):
        systems = [wsd.read_scores(gold, table, name, column)]
    for system in systems:
        system.source = table.source
    return systems


def _score_column(table: Table) -> str | None:
    return table.use("score") or table.use("probability")


def _columns_come_first(gold: Gold, table: Table) -> bool:
    """Probabilities for A and B say more than the letter that a file derives from them."""
    own = table.source is gold.source
    return own or not (isinstance(gold, GapGold) and table.has("a", "b", "neither") and not table.has("text"))


def _whole(gold: Gold, table: Table, name: str) -> System:
    """A file that is one system, with no column called prediction."""
    if isinstance(gold, GapGold):
        if table.has("clusters"):
            return read_clusters(gold, table, name)
        if table.has("a_coref", "b_coref") or table.has("a", "b"):
            return gap.read_pairs(gold, table, name)
    elif isinstance(gold, WsdGold):
        if not table.headed:
            return wsd.read_key_file(gold, table, name)
        if (table.has("sense_id") or not table.has("gold")) and (column := _score_column(table)):
            return wsd.read_scores(gold, table, name, column)
    # A file of predictions often calls its column `answer`, `label` or `sense`.
    column = table.find("gold") or next(
        (c for c in table.cells if fold(c) in ("name", "mention", "output")), ""
    )
    is_gold = fold(column).startswith(("gold", "true", "groundtruth", "ytrue", "correct"))
    return _one(gold, table, name, column if column and not is_gold else table.need("prediction"), None)


def _in_columns(gold: Gold, table: Table, name: str) -> list[System]:
    columns = answer_columns(table)
    table.used |= set(columns)
    alone = len(columns) == 1 and (table.source is not gold.source or table.source.system)
    return [
        _one(gold, table, name if alone or not own else own, column, own) for column, own in columns.items()
    ]


def _one(gold: Gold, table: Table, name: str, column: str, own: str | None) -> System:
    confidence, said = _confidence(table, own)
    if isinstance(gold, GapGold):
        system: System = gap.read_answers(gold, table, name, column, confidence)
    elif isinstance(gold, WsdGold) and _holds_scores(gold, table, column):
        system = wsd.read_scores(gold, table, name, column)
    else:
        assert isinstance(gold, WsdGold)
        system = wsd.read_answers(gold, table, name, column, confidence)
    return replace(system, notices=system.notices + said)


def _holds_scores(gold: WsdGold, table: Table, column: str) -> bool:
    """Beside a row per candidate, a column of numbers that are no sense ids scores those rows."""
    if gold.pairs is None or len(gold.pairs) != len(table):
        return False
    cells = table.text(column).head(1000)
    ids = positions(cells.str.lstrip("0"), gold.pairs["sense"].head(2000).str.lstrip("0")) >= 0
    return bool(ids.mean() < 0.5 < np.isfinite(as_numbers(cells)).mean())


def _confidence(table: Table, own: str | None) -> tuple[Floats | None, list[Notice]]:
    """The probability that a system gave to its own answer."""
    words = ("prob", "probability", "confidence")
    names = {fold(part) for word in words for part in (word + own, own + word)} if own else set()
    column = next((c for c in table.cells if fold(c) in names), None) if own else table.find("probability")
    if column is None:
        return None, []
    table.used.add(column)
    values = as_numbers(table.text(column))
    if np.isinf(values).sum() > np.isfinite(values).sum():
        return None, [
            Notice("probability-ignored", 1, f"{table.name}: column {column} holds text, so it was ignored.")
        ]
    table.check(
        np.isfinite(values) & (values > 1.000001), column, "is over 1, so not a probability. Write a fraction"
    )
    return np.minimum(table.probabilities(column), 1), []
