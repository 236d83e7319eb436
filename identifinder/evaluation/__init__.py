"""Scoring predicted names against gold ones."""

from identifinder.evaluation.metrics import Evaluation, Score, Scores, evaluate

__all__ = ["Evaluation", "Score", "Scores", "evaluate"]
