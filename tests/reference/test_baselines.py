"""The baselines and a real model on the benchmarks, written to a file and read back."""

import json
from importlib.util import find_spec

import pandas as pd
import pytest

import misread
from misread.dashboard.cli import main

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"


@pytest.fixture
def scored(tmp_path, capsys):
    """The metrics of what a command writes."""

    def score(command, gold, *options):
        assert main([*command.split(), str(gold), "-o", str(tmp_path / "out.tsv"), *map(str, options)]) == 0
        capsys.readouterr()
        assert main(["score", str(gold), str(tmp_path / "out.tsv"), "--json"]) == 0
        metrics = json.loads(capsys.readouterr().out)["systems"][0]["metrics"]
        return pd.DataFrame(metrics)

    return score


def test_gap_baselines_meet_the_papers(reference, spacy_model, scored):
    names = ("token-distance", "parallelism", "parallelism-url")
    near, parallel, url = (scored(f"baseline {name}", reference / "gap/gap-test.tsv").f1 for name in names)
    assert near.high < parallel.low
    assert 0.669 <= parallel.value < url.value
    assert url.value >= 0.706


def read_key(path):
    return {name: keys for name, *keys in map(str.split, path.read_text().splitlines())}


def entry(key):
    return key[: key.index("%") + 2].replace("%5", "%3")


@pytest.fixture(scope="module")
def sizes(wordnet, skip_unless):
    skip_unless(wordnet.path.is_dir(), "Set WNSEARCHDIR to a folder that holds WordNet's index.sense.")
    return pd.Series(map(entry, (wordnet.path / "index.sense").read_text().splitlines())).value_counts()


def test_first_sense_on_all(reference, wordnet, scored):
    assert round(scored("baseline first-sense", reference / "wsd/ALL/ALL.data.xml").f1.value, 3) == 0.652


def test_random_on_all(reference, sizes, scored):
    gold = read_key(reference / "wsd/ALL/ALL.gold.key.txt").values()
    expected = sum(len(set(keys)) / sizes[entry(keys[0])] for keys in gold) / len(gold)
    found = scored("baseline random", reference / "wsd/ALL/ALL.data.xml")
    assert found.accuracy.value == pytest.approx(expected, abs=1e-4)


def test_mfs_counted_on_all_and_tested_on_42d(reference, scored):
    train, gold = (
        read_key(reference / f"wsd/{name}/{name}.gold.key.txt").values() for name in ("ALL", "42D")
    )
    counts = pd.Series([key for keys in train for key in keys]).value_counts().sort_index()
    top = counts.groupby(entry).idxmax()
    options = reference / "wsd/42D/42D.data.xml", "--train", reference / "wsd/ALL/ALL.data.xml"
    found, right = scored("baseline mfs", *options), sum(top.get(entry(keys[0])) in keys for keys in gold)
    assert found.accuracy.value == pytest.approx(right / len(gold))
    assert found.precision.value == pytest.approx(right / sum(entry(keys[0]) in top for keys in gold))


def test_all_has_1007_complex_examples(reference, wordnet):
    evaluation = misread.load(
        reference / "wsd/ALL/ALL.data.xml", reference / "wsd/ALL/predictions/esc.key.txt"
    )
    assert evaluation.scores(where={"subset": "complex"}).examples[0] == 1007
    errors = evaluation.errors({"subset": "complex", "pos": "verb"})
    assert len(errors)
    assert (errors[["gold_gloss", "predicted_gloss"]] != "").all(axis=None)


def test_a_real_model_beats_random(reference, wordnet, scored, write, skip_unless):
    skip_unless(find_spec("torch") and find_spec("transformers"), "Install misread's models extra.")
    lines = (reference / "wsd/ALL/ALL.gold.key.txt").read_text().splitlines(keepends=True)
    write("part.gold.key.txt", "".join(lines[::20]))
    gold = write("part.data.xml", (reference / "wsd/ALL/ALL.data.xml").read_bytes())
    model, chance = (
        scored(command, gold).accuracy for command in (f"predict --model {MODEL}", "baseline random")
    )
    print(model.to_dict(), chance.value)
    assert model.low > chance.value
