"""A linear-chain CRF with the HMM's terms among its features."""
