"""The yardstick for `misread score`: parse the given files with the usual library, and do no more."""

import json
import sys
from pathlib import Path


def parse(path: Path) -> object:
    if path.suffix == ".tsv":
        import pandas as pd

        return pd.read_csv(path, sep="\t")
    if path.suffix == ".xml":
        from xml.etree import ElementTree

        return ElementTree.parse(path)
    with path.open() as lines:
        return list(map(json.loads if path.suffix == ".jsonl" else str.split, lines))


parsed = [parse(Path(name)) for name in sys.argv[1:]]
