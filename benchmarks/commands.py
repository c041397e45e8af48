"""Every command but `serve` and `download`, and the API, each in a new process with nothing cached."""

import json
import os
import re
import tempfile
from pathlib import Path
from statistics import median

from processes import CACHE, HERE, LARGE, MISREAD, PYTHON, Case, Figures, Measures, finished

MODEL = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"
SHAPES = {
    "gap": {
        "labels": "gold.tsv system-3.tsv",
        "probabilities": "gold.tsv system-1.tsv",
        "names": "gold.tsv names.tsv",
        "character clusters": "gold.tsv characters.jsonl",
        "token clusters": "gold.tsv tokens.jsonl",
        "SpanBERT clusters": "gold.tsv spanbert.jsonl",
    },
    "wsd": {
        "senses": "gold.tsv system-3.tsv",
        "per-candidate scores": "gold.tsv system-1.tsv",
        "per-candidate gold": "candidates.tsv system-1.tsv",
        "XML": "corpus.data.xml system.key.txt corpus.gold.key.txt",
    },
}


def middle(runs: list[Figures]) -> Figures:
    return {name: median(run[name] for run in runs) for name in runs[0]}


def scores(case: Case, match: str) -> Measures:
    """`score` on each shape of file, taking turns with a process that only parses the same files."""
    for shape, names in SHAPES[case.task].items():
        files = [case.folder / name for name in names.split()]
        if re.search(match, f"score, {shape}") and all(file.exists() for file in files):
            both = [MISREAD, "score", *files[:2]], [PYTHON, HERE / "parse_only.py", *files]
            runs = [
                finished(*each)[0] for _ in range(case.repeats if case.size == LARGE else 1) for each in both
            ]
            yield f"command score, {shape}", middle(runs[::2])
            yield f"parse {shape}", middle(runs[1::2])


def commands(case: Case, match: str) -> Measures:
    five, one, gold = case.files(), case.files(1), case.files(0)
    facet = {"gap": "pronoun", "wsd": "pos"}[case.task]
    with tempfile.TemporaryDirectory(dir=CACHE) as workspace:
        reviewed, corrections = [*gold, "--workspace", workspace], case.folder / "corrections.tsv"
        listed = {
            "score, five systems": ["score", *five],
            "score --by --json": ["score", *five, "--by", facet, "--json"],
            "errors, five systems": ["errors", *five, "-o", "out.csv"],
            **{
                f"errors, .{kind}": ["errors", *one, "-o", f"out.{kind}"]
                for kind in ("jsonl", "parquet", "xlsx")
            },
            **{name: [name, *five] for name in ("compare", "slices", "report")},
            "reviews import, 1% corrected": ["reviews", "import", gold[0], corrections, *reviewed[1:]],
            "reviews export": ["reviews", "export", *reviewed, "-o", "out.jsonl"],
            "reviews export --corrected": ["reviews", "export", *reviewed, "--corrected", "-o", "out.tsv"],
        }
        if case.task == "wsd":
            for name in ("random", "first-sense", "mfs", "gloss-overlap"):
                train = ["--train", case.folder / "train.tsv"] * (name == "mfs")
                listed[f"baseline {name}"] = ["baseline", name, *gold, *train, "-o", "out.tsv"]
            listed["pairs"] = ["pairs", *gold, "-o", "out.tsv"]
        for name, words in list(listed.items())[: 1 if case.size > LARGE else None]:
            if re.search(match, name):
                yield f"command {name}", finished(MISREAD, *words)[0]


def models(case: Case) -> Measures:
    """The spaCy parse, which every GAP baseline needs, or `predict`. Loading the model is included."""
    name, words = "predict", ["predict", "--model", MODEL]
    if case.task == "gap":
        name, words = "baseline, with the spaCy parse", ["baseline", "parallelism"]
    try:
        figures = finished(MISREAD, *words, *case.files(0), "-o", "out.tsv")[0]
    except RuntimeError as error:
        if not str(error).startswith("Exit status 2 "):
            raise
        yield f"skipped {name}: {str(error).rpartition('misread: ')[2]}", {}
    else:
        yield f"model {name}", figures | {"rate": case.size / figures["ms"] * 1e3}


def in_python(*words: object) -> Measures:
    yield from json.loads(finished(PYTHON, HERE / "api.py", *words)[1].splitlines()[-1]).items()


def bias(case: Case) -> Measures:
    folder = Path(
        os.environ.get("MISREAD_REFERENCE") or HERE.parent.parent / "shared" / "reference"
    ).resolve()
    files = [folder / "gap" / "gap-test.tsv", folder / "gap" / "predictions" / "bert-frozen.test.csv"]
    real = all(file.is_file() for file in files)
    for name, figures in in_python("bias", *(files if real else case.files(1))):
        yield name, figures | {"GAP test": real}
