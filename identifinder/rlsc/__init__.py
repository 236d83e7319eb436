"""Rennie and Jaakkola's experiments on any labelled corpus, with the presets run beside them.

This is the inside of ``identifinder benchmark``, and needs the ``benchmark`` extra.
"""
