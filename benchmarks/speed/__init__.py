"""Tagging speed and memory beside CRFsuite and spaCy: ``python -m benchmarks.speed``."""
