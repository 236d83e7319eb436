"""Choosing the sentences that are most worth labelling."""

from identifinder.suggestion.suggesting import suggest

__all__ = ["suggest"]
