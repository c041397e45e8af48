"""XML corpora, their key files and WordNet."""

import gzip
import zipfile

import pytest

import misread

CORPUS = """<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="en"><text id="a.d0" domain="travel"><sentence id="a.d0.s0">
<wf lemma="café" pos="NOUN">Café &amp;</wf>
<instance id="a.d0.s0.t0" lemma="bank" pos="NOUN">banks</instance>
<instance id="a.d0.s0.t1" lemma="galore" pos="ADJ">galore</instance>
</sentence></text><text id="b.d1" domain="money"><sentence id="b.d1.s0">
<instance id="b.d1.s0.t0" lemma="bank" pos="NOUN">Bank</instance>
</sentence></text></corpus>
"""
KEY = "a.d0.s0.t0 bank%1:17:01::\na.d0.s0.t1 galore%5:00:00:many(a):00\nb.d1.s0.t0 bank%1:14:00::\n"


@pytest.mark.parametrize("given", ["c.data.xml", "c.gold.key.txt"])
@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_each_half_finds_the_other(write, marked, given, suffix):
    pack = gzip.compress if suffix else bytes
    write(f"c.data.xml{suffix}", pack(CORPUS.encode()))
    key = write(f"c.gold.key.txt{suffix}", pack(KEY.encode()))
    evaluation = misread.load(key.with_name(given + suffix), write("run.key", KEY.replace(":14:", ":06:")))
    assert marked(evaluation, "target") == "Café & [banks] galore"
    assert evaluation.errors()[["id", "source", "domain"]].to_numpy().tolist() == [
        ["b.d1.s0.t0", "b", "money"]
    ]


def test_the_key_decides_which_instances_count(load, noticed):
    evaluation = load(CORPUS, KEY, gold_key=KEY.partition("\n")[2])
    assert (evaluation.scores().examples[0], noticed(evaluation)) == (2, {"set-aside": 1})


def test_a_corpus_needs_its_key(refusal):
    assert "--gold-key" in refusal(CORPUS, KEY)


def test_a_missing_prefix_is_added(load, wrong, noticed):
    evaluation = load(CORPUS, KEY.replace("b.d1", "d1"), gold_key=KEY)
    assert (wrong(evaluation), noticed(evaluation)) == ([], {"prefix-added": 1})


def test_a_prefix_is_not_guessed_when_two_fit(refusal):
    corpus, key = (text.replace("b.d1", "b.d0") for text in (CORPUS, KEY))
    assert "No id" in refusal(corpus, "d0.s0.t0 bank%1:14:00::\n", gold_key=key)


def test_keys_for_another_data_set(refusal):
    assert "another lemma" in refusal(CORPUS, KEY.replace("bank", "art"), gold_key=KEY)


def test_a_verb_sense_for_a_noun(load, wordnet):
    evaluation = load(CORPUS, KEY.replace("bank%1:14:00::", "bank%2:40:00::"), gold_key=KEY)
    assert evaluation.errors()[["pos", "error"]].to_numpy().tolist() == [["noun", "wrong-pos"]]


def test_satellite_adjectives(load, write, shown, wordnet):
    assert "in great numbers" in shown(load(CORPUS, KEY, gold_key=KEY), 1)
    by_pos = load(write("alone.gold.key.txt", KEY), KEY).scores(by="pos")
    assert dict(zip(by_pos.pos, by_pos.examples, strict=True)) == {"noun": 2, "adjective": 1}


def test_an_inventory_of_lemmas_and_ids(load):
    inventory = "bank#NOUN\tbank%1:17:01::\tbank%1:14:00::\ngalore#ADJ\tgalore%5:00:00:many:00\n"
    evaluation = load(CORPUS, KEY, gold_key=KEY, inventory=inventory, complex_above=1)
    by_subset = evaluation.scores(by="subset")
    assert dict(zip(by_subset.subset, by_subset.examples, strict=True)) == {"complex": 2, "simple": 1}


def test_wordnet_as_a_zip_or_a_folder(load, shown, tmp_path):
    files = dict.fromkeys(["data.verb", "data.adj", "data.adv"], "") | {
        "index.sense": "bank%1:17:01:: 00000042 1 25\n",
        "data.noun": '  1 licence\n00000042 17 n 01 bank 1 000 | land beside water; "a muddy bank"  \n',
    }
    with zipfile.ZipFile(tmp_path / "wn.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(f"wordnet/{name}", text)
        archive.extractall(tmp_path)
    for inventory in ("wn.zip", "wordnet"):
        assert "land beside water" in shown(load(CORPUS, KEY, gold_key=KEY, inventory=tmp_path / inventory))
