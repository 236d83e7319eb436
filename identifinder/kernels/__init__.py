"""What compiled code is built from: the decorators and their cache, vectors, hash tables."""
