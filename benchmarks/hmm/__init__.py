"""The two counting presets: the evidence for their design, and their accuracy."""
