"""From the mentions of names to who and what they name."""

from identifinder.mentions.table import Name, names

__all__ = ["Name", "names"]
