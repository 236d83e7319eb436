"""From labelled text to weights."""
