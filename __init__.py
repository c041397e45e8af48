"""Error analysis for pronoun resolution and word senses."""

from misread.analysis.evaluation import Evaluation
from misread.analysis.loading import load
from misread.data_loaders.problems import MisreadError

__all__ = ["Evaluation", "MisreadError", "load"]
