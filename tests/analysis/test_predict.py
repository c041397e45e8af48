"""Cross-encoders, as small models that the tests build."""

import sys
from importlib.util import find_spec

import pandas as pd
import pytest

import misread
from misread.analysis.wsd.pairs import predict

PAIRS = pd.DataFrame(
    [
        ("a", "1", "the <bank> " * 40, "bank , river"),
        ("a", "2", "the <bank>", "bank , money"),
        ("b", "1", "river <bank>", "bank , river the river"),
        ("b", "2", "river <bank>", "money"),
        ("c", "1", "money", "bank"),
    ],
    columns=["id", "sense_id", "context", "gloss"],
)
WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "bank", "river", "money", ",", "<", ">"]


@pytest.fixture
def build(tmp_path, write, skip_unless):
    skip_unless(find_spec("torch") and find_spec("transformers"), "Install misread's models extra.")
    import torch
    import transformers

    def build(labels, kind="BertForSequenceClassification"):
        torch.manual_seed(0)
        sizes = {"hidden_size": 12, "intermediate_size": 8, "max_position_embeddings": 32}
        config = transformers.BertConfig(
            vocab_size=len(WORDS), num_hidden_layers=1, num_labels=labels, initializer_range=1.0, **sizes
        )
        model = getattr(transformers, kind)(config).eval()
        model.save_pretrained(tmp_path)
        write("vocab.txt", "\n".join(WORDS))
        return model, transformers.AutoTokenizer.from_pretrained(tmp_path)

    return build


@pytest.mark.parametrize("labels", [1, 2])
def test_probabilities_are_a_softmax_of_the_log_odds(build, tmp_path, labels):
    model, tokenizer = build(labels)
    odds = []
    for pair in zip(PAIRS.context, PAIRS.gloss, strict=True):
        logits = model(**tokenizer(*pair, truncation=True, max_length=32, return_tensors="pt")).logits[0]
        yes = (logits.double().softmax(0)[1] if labels == 2 else logits.double().sigmoid()).item()
        odds.append(yes / (1 - yes))
    expected = pd.Series(odds) / pd.Series(odds).groupby(PAIRS.id).transform("sum")
    assert predict(PAIRS, str(tmp_path), 2).probability.tolist() == pytest.approx(expected.tolist(), abs=1e-4)


@pytest.mark.cases("arguments", three_labels=(3,), untrained=(2, "BertModel"))
def test_other_models_are_refused(build, tmp_path, arguments):
    build(*arguments)
    with pytest.raises(misread.MisreadError, match="not a trained cross-encoder"):
        predict(PAIRS, str(tmp_path))


@pytest.mark.parametrize("file", ["config.json", "model.safetensors"])
def test_a_damaged_model_is_refused(build, tmp_path, write, file):
    build(2)
    write(file, "damaged")
    with pytest.raises(misread.MisreadError, match="does not load"):
        predict(PAIRS, str(tmp_path))


def test_without_torch_the_install_line_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(misread.MisreadError, match=r"pip install .*\[models\]"):
        predict(PAIRS, "any")
