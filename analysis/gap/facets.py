"""What is known of a GAP example from the gold file alone."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...data_loaders.arrays import Ints, Mask, arrow, per_distinct, positions, strings, substrings
from ...data_loaders.gap.gold import GapGold
from ...data_loaders.table import keyword
from ..facets import Column, Facet, from_bins, from_text, yes_no
from ..memo import remembered
from ..options import Options
from .alignment import folded_candidates

GENDERS = ("masculine", "feminine", "other")
PRONOUNS = dict.fromkeys(["he", "him", "his", "himself"], 0) | dict.fromkeys(
    ["she", "her", "hers", "herself"], 1
)
TITLES = "[A-Z]|Mr|Mrs|Ms|Dr|St|Jr|Sr|Lt|Col|Gen|Sgt|Capt|Rev|Prof|No|vs"
SENTENCE_END = r"""[.!?]["'”’)\]]*\s+["'`“‘(]*[\p{Lu}\p{Lo}\pN]|[。！？]"""


@remembered(1)
def genders(gold: GapGold) -> Column:
    return per_distinct(
        lambda pronoun: PRONOUNS.get(keyword(pronoun), 2), gold.examples["pronoun"], np.int8
    ), GENDERS


def gold_spans(gold: GapGold, other: bool = False) -> Ints:
    """The span of each right name, or of the other candidate; -1 where there is none or it is not known."""
    is_a = gold.labels[:, :1] != other
    return np.where(
        gold.labels.any(axis=1, keepdims=True), np.where(is_a, gold.spans("a"), gold.spans("b")), -1
    )


def _between(gold: GapGold, names: Ints) -> tuple[Ints, Ints, Mask]:
    """Where the text between the pronoun and a name starts and ends, and whether both were found."""
    pronoun = gold.spans("pronoun")
    known = (pronoun[:, 0] >= 0) & (names[:, 0] >= 0)
    return np.minimum(pronoun[:, 1], names[:, 1]), np.maximum(pronoun[:, 0], names[:, 0]), known


def _placed(gold: GapGold, column: Column, known: Mask) -> Column:
    """Set aside the examples with no right name, and those whose words could not be found."""
    codes, values = column
    aside = np.where(gold.labels.any(axis=1), len(values) + 1, len(values))
    return np.where(known, codes, aside), [*values, "neither", "unknown"]


def _position(gold: GapGold) -> Column:
    (start, end, known), (low, high, other) = (
        _between(gold, gold_spans(gold, other)) for other in (False, True)
    )
    return _placed(gold, (end - start > high - low, ["nearer", "farther"]), known & other)


def _cataphora(gold: GapGold) -> Column:
    names = gold_spans(gold)
    return _placed(gold, (gold.spans("pronoun")[:, 0] > names[:, 0], ["yes", "no"]), _between(gold, names)[2])


def _distance(gold: GapGold) -> Column:
    start, end, known = _between(gold, gold_spans(gold))
    # With a letter from either end, a comma or a possessive stays with its word.
    between = pc.ascii_split_whitespace(arrow(substrings(gold.examples["text"], start - 1, end + 1)))
    codes, values = from_bins((pc.list_value_length(between).to_numpy() - 2).clip(0), [0, 6, 11, 21], "")
    return _placed(gold, (codes, values[:-1]), known)


def _same_sentence(gold: GapGold) -> Column:
    start, end, known = _between(gold, gold_spans(gold))
    between = substrings(gold.examples["text"], start, end + 1)
    titled = between.str.contains(rf"\b(?:{TITLES})\.")
    between[titled] = between[titled].str.replace(rf"\b(?:{TITLES})\.", "X", regex=True)
    ends = pc.match_substring_regex(arrow(between), SENTENCE_END).to_numpy(zero_copy_only=False)
    return _placed(gold, (ends, ["yes", "no"]), known)


def _names_overlap(gold: GapGold) -> Column:
    a, b = (pc.split_pattern(arrow(names), " ") for names in folded_candidates(gold))
    rows, words = pc.list_parent_indices(a).to_numpy(), a.flatten()
    own, other = (
        pc.list_parent_indices(side).to_numpy() * (len(words) + 1) + positions(side.flatten(), words) + 1
        for side in (a, b)
    )
    shared = pd.Index(own).isin(other) & (strings(words) != "").to_numpy()
    return yes_no(np.bincount(rows[shared], minlength=len(gold)) > 0)


def _gold(gold: GapGold) -> Column:
    codes = np.array([2, 0, 1, 3])[gold.labels @ [1, 2]]
    return (codes // 2, ["a name", "neither"]) if gold.one_name else (codes, ["A", "B", "neither", "both"])


def _pronoun(gold: GapGold) -> Column:
    return from_text(strings(gold.examples["pronoun"].str.lower()))


def gap_facets(gold: GapGold, options: Options) -> list[Facet]:
    facets: list[tuple[str, str, str, Callable[[GapGold], Column]]] = [
        (
            "gender",
            "Gender",
            "The pronoun's gender: he, him, his, himself, or she, her, hers, herself.",
            genders,
        ),
        ("pronoun", "Pronoun", "The pronoun, in lower case.", _pronoun),
        ("gold", "Gold", "The right answer.", _gold),
        (
            "gold_position",
            "Gold position",
            "Whether the right name is the candidate nearer the pronoun.",
            _position,
        ),
        ("cataphora", "Cataphora", "Whether the pronoun comes before the right name.", _cataphora),
        ("distance", "Distance", "Words between the pronoun and the right name.", _distance),
        (
            "same_sentence",
            "Same sentence",
            "Whether the right name is in the pronoun's sentence.",
            _same_sentence,
        ),
        ("names_overlap", "Names overlap", "Whether A and B share a word, as relatives do.", _names_overlap),
    ]
    slow = (_position, _cataphora, _distance, _same_sentence, _names_overlap)
    need_two = ("gold_position", "names_overlap") if gold.one_name else ()
    return [
        Facet(name, label, help, partial(build, gold), slow=build in slow)
        for name, label, help, build in facets
        if name not in need_two
    ]
