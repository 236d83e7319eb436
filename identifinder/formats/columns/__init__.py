"""Formats with a token, a span or a text in each row."""
