"""What the model sees of a token."""
