"""Hidden Markov models over name classes: counts, back-off, and tables to decode with."""
