"""Tokens, sentences and word features. Importing this package does not import numba."""

from identifinder.text.tokenizer import tokenize

__all__ = ["tokenize"]
