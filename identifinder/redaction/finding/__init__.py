"""Finding what to hide: the model's names, patterns, cues, and every repeat of them."""
