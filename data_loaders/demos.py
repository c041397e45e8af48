"""The demos that ship with misread. Their text and labels are model-written; their predictions are real output."""

from pathlib import Path

from .dataset import Files
from .sources import Source

FOLDER = Path(__file__).with_name("demo_data")
CREDIT = "Demo text is model-written and model-labelled; its predictions are real output."

# Each demo's title, and its systems in the order shown.
DEMOS = {
    "gap": ("Pronouns (GAP)", ("parallelism", "topical", "token-distance")),
    "chinese-wsd": ("Chinese word senses", ("cross-encoder", "gloss-overlap", "first-sense")),
    "chinese-rp": ("Chinese regular polysemy", ("cross-encoder", "gloss-overlap", "first-sense")),
    "english-wsd": ("English word senses", ("cross-encoder", "gloss-overlap", "first-sense")),
}


def demo_files(name: str) -> Files:
    folder = FOLDER / name
    inventory = folder / "inventory.tsv"
    return Files(
        Source.of(folder / "gold.tsv"),
        tuple(Source.of(folder / f"{system}.tsv") for system in DEMOS[name][1]),
        Source.of(inventory) if inventory.exists() else None,
    )
