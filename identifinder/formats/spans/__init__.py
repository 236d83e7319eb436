"""From offsets and tags, as files give them, to entities."""
