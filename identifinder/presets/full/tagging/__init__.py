"""From features and weights to the lattice."""
