"""Formats that mark names in a text, or beside it."""
