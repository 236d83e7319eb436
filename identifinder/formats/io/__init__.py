"""Bytes in and out, and what is reported on the way."""
