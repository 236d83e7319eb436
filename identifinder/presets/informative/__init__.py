"""The HMM with a weighted emission of informativeness."""
