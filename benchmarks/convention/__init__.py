"""Corpora and other taggers' spans as running text, in the shipped models' convention."""
