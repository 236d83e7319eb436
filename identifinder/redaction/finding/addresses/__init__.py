"""Street addresses: a sure sign of one, and then the names and numbers on either side of it."""
