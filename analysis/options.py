"""The choices that change how answers are judged."""

from dataclasses import dataclass

from ..data_loaders.problems import MisreadError

ALIGN = {
    "exact": "The same words, ignoring case, punctuation and a possessive.",
    "overlap": "Also when one name's words are a run of the other's: “Suter” matches “Bob Suter”.",
    "substring": "Whenever one name's characters occur in the other: “her” matches “Cheryl”.",
}
SCORING = {
    "official": "Each passage is two pairs; naming a third person costs only a miss.",
    "mention": "One name a passage; a wrong name is a false positive and a miss.",
}


@dataclass(frozen=True)
class Options:
    align: str = "overlap"
    scoring: str = "official"
    pos_guided: bool = False
    complex_above: int = 10

    def __post_init__(self) -> None:
        for name, choices in (("align", ALIGN), ("scoring", SCORING)):
            if getattr(self, name) not in choices:
                raise MisreadError(
                    f"{name} cannot be “{getattr(self, name)}”. Choose from: {', '.join(choices)}."
                )
        if self.complex_above < 0:
            raise MisreadError("complex-above is a number of senses, so it cannot be negative.")
