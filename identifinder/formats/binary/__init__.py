"""Formats that other libraries unpack. Each needs an extra."""
