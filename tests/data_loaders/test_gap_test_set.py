"""Systems built from GAP test's own answers."""

import bisect
import csv
import json
import re
from collections import Counter

import pandas as pd
import pytest


@pytest.fixture(scope="module")
def path(reference):
    return reference / "gap" / "gap-test.tsv"


@pytest.fixture(scope="module")
def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def right(row):
    return [side for side in "AB" if row[f"{side}-coref"] == "TRUE"]


def test_gold_names_are_all_right(load, path, rows):
    answers = "".join(f"{row['ID']}\t{''.join(row[side] for side in right(row))}\n" for row in rows)
    assert load(path, answers).scores().f1[0] == 1


def record(row, unit):
    spans = {
        m: [int(row[f"{m}-offset"]), int(row[f"{m}-offset"]) + len(row[m])] for m in ("Pronoun", "A", "B")
    }
    tokens = list(re.finditer(r"\w+|\S" if unit == "tokens" else r"\w{1,3}|\S", row["Text"]))
    if unit != "characters":
        starts = [token.start() for token in tokens]
        spans = {m: [bisect.bisect(starts, at) - 1 for at in (a, b - 1)] for m, (a, b) in spans.items()}
    clusters = [[spans[side], spans["Pronoun"]] for side in right(row)]
    if unit == "subtokens":
        own = {f"{mention.lower()}_subtoken_span": span for mention, span in spans.items()}
        return {"doc_key": row["ID"], "clusters": [], "predicted_clusters": clusters} | own
    document = {"document": [token[0] for token in tokens]} if unit == "tokens" else {}
    return {"id": row["ID"], "clusters": clusters} | document


@pytest.mark.parametrize("unit", ["characters", "tokens", "subtokens"])
def test_gold_clusters_are_all_right(load, path, rows, unit):
    assert load(path, "\n".join(json.dumps(record(row, unit)) for row in rows)).scores().f1[0] == 1


def words(name):
    trimmed = (re.sub(r"^[\W_]+|[\W_]+$", "", word) for word in name.lower().split())
    return [word.removesuffix("'s") for word in trimmed if word]


def closeness(answer, name, rule):
    if not words(answer):
        return 0
    if words(answer) == words(name):
        return 2
    a, b = (text.lower() if rule == "substring" else f" {' '.join(words(text))} " for text in (answer, name))
    return int(rule != "exact" and (a in b or b in a))


@pytest.mark.parametrize("rule", ["exact", "overlap", "substring"])
def test_surnames(load, path, rows, rule):
    answers = ["".join(row[side].split()[-1] for side in right(row)) for row in rows]
    counts = Counter()
    for row, answer in zip(rows, answers, strict=True):
        levels = {side: closeness(answer, row[side], rule) for side in "AB"}
        counts.update((side in right(row), 0 < levels[side] == max(levels.values())) for side in "AB")
    predictions = pd.DataFrame({"ID": [row["ID"] for row in rows], "prediction": answers})
    score = load(path, predictions, align=rule).scores().loc[0, ["tp", "fp", "fn", "tn"]]
    assert score.tolist() == [counts[1, 1], counts[0, 1], counts[1, 0], counts[0, 0]]
