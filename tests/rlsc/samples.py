"""A small labelled corpus whose names can be told from other words only by their burstiness."""

import numpy as np

from identifinder import Document, Entity

_COMMON = ["we", "ate", "at", "the", "and", "liked", "it", "was", "good", "near"]


def threads(count=36, capitals=False, seed=0):
    random = np.random.default_rng(seed)
    documents = []
    for number in range(count):
        name = f"{'Name' if capitals else 'name'}{chr(97 + number % 26)}{chr(97 + number // 26)}"
        sentences = [random.choice(_COMMON, 7).tolist() for _ in range(8)]
        for sentence in sentences[:5]:
            sentence[random.integers(1, 6)] = name
        # As rare as a name by document frequency, but said only once.
        sentences[5][3] = f"rare{name[4:]}"
        sentences[6][3] = f"odd{name[4:]}"
        document = Document.from_tokens(sentences, id=number)
        document.entities = [
            Entity(start, end, "CAFE" if number % 3 else "BAR", name)
            for start, end in document.tokens
            if document.text[start:end] == name
        ]
        document.pos = [random.choice(["N", "V", "D"]).item() for _ in document.tokens]
        documents.append(document)
    return documents
