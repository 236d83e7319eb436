"""From the mentions of names to who and what they name."""
