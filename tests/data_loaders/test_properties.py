"""Seeded random data: form never changes a score, and damage raises only misread's own error."""

import random
from collections import Counter

import pandas as pd
import pytest

from misread import MisreadError


def respelt(table, chance):
    """The same table in another order of rows and columns, under other spellings of its names."""
    styles = [str.upper, str.lower, lambda name: f" {name.replace('-', '_')} "]
    table = table.sample(frac=1, random_state=chance.randrange(1000), ignore_index=True)
    return table[chance.sample(list(table), table.shape[1])].rename(
        columns=lambda c: chance.choice(styles)(c)
    )


def test_gap_counts_agree_with_a_naive_scorer(load, gap, container, request):
    chance = random.Random(request.node.name)
    gold = gap.iloc[chance.choices(range(4), k=60)].assign(ID=[f"{number:03}" for number in range(60)])
    spellings = {True: ["TRUE", "true", "1", " Yes"], False: ["FALSE", "False", "0", "no "]}
    rows, counts = [], Counter()
    for id, *right in gold[["ID", "A-coref", "B-coref"]].to_numpy().tolist():
        if chance.random() < 0.1:
            counts["fn"] += 2
            continue
        said = [chance.random() < 0.5 for _ in right]
        rows.append([id, *(chance.choice(spellings[label]) for label in said)])
        counts.update(
            ("t" if a == b else "f") + ("p" if a else "n") for a, b in zip(said, right, strict=True)
        )
    predictions = pd.DataFrame(rows, columns=["ID", "A-coref", "B-coref"])
    score = load(*(container(respelt(table, chance)) for table in (gold, predictions))).scores().iloc[0]
    assert score[["tp", "fp", "fn", "tn"]].to_dict() == counts


def test_sense_accuracy_agrees_with_a_naive_scorer(load, container, request):
    chance = random.Random(request.node.name)
    senses = ["0611", "0612", "NA", "b,2", "c(3)"]
    right = {f"e{number}": chance.sample(senses, chance.randint(1, 2)) for number in range(60)}
    scores = {id: {sense: chance.uniform(-5, 5) for sense in senses} for id in chance.sample(list(right), 50)}
    gold = pd.DataFrame({"id": list(right), "sense": list(map("|".join, right.values()))})
    rows = [(id, *scored) for id, own in scores.items() for scored in own.items()]
    predictions = pd.DataFrame(rows, columns=["id", "sense-id", "score"])
    credit = sum(max(own, key=own.get) in right[id] for id, own in scores.items())
    score = load(*(container(respelt(table, chance)) for table in (gold, predictions))).scores().iloc[0]
    assert (score.accuracy, score.precision) == pytest.approx((credit / 60, credit / 50))


PIECES = [
    b'"',
    b"\t",
    b",",
    b"\n",
    b"\r",
    b"\0",
    b"\xff",
    b"[",
    b"{",
    b"<",
    b"-",
    b" ",
    b"1e999",
    b"null",
    b"",
]


def damaged(content, chance):
    data = content.encode() if isinstance(content, str) else content
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(data) + 1)
        data = data[:at] + chance.choice(PIECES) + data[at + chance.choice([0, 1, 1, 5, 40, len(data)]) :]
    return data


def outcome(load, *files, **options):
    try:
        evaluation = load(*files, **options)
        evaluation.errors()
    except MisreadError as error:
        return bool(str(error))
    return evaluation.scores().accuracy.between(0, 1).all()


def test_damaged_tables(load, shapes, container, request):
    chance = random.Random(request.node.name)
    for shape in shapes.values():
        files = [table.to_csv() if container(table) is table else container(table) for table in shape]
        place = chance.randrange(len(files))
        files[place] = damaged(files[place], chance)
        assert outcome(load, *files)


@pytest.mark.parametrize("seed", range(40))
def test_damaged_corpora_and_keys(load, seed):
    files = [
        '<corpus><text><sentence><wf>A</wf><instance id="t0">b</instance></sentence></text></corpus>',
        "t0 x 0.25 y 0.75\nt1 x\n",
        "t0 x y\n",
        "a#NOUN x y\n",
    ]
    files[seed % 4] = damaged(files[seed % 4], random.Random(seed))
    assert outcome(load, *files[:2], gold_key=files[2], inventory=files[3])
