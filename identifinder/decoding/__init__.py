"""The lattice that every preset fills, and the searches over it."""
