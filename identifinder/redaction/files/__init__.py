"""Putting a redacted file back together in its own format."""
