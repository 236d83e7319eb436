"""A small invented language with names, for tests that need a model which has learned something."""

import random

import numpy as np

from identifinder import Document, Entity
from identifinder.lexicon import Lexicon
from identifinder.presets.full.features.knowledge import TRAITS

NAMES = {
    "PER": ["Ada Lovelace", "Iñaro Velquéz", "Dorran Wick", "Suvi", "J. O'Neill", "Edda Morvik"],
    "LOC": ["London", "Port Ambrel", "Elmsvarre", "Dunsk", "Castilla-La Mancha"],
    "ORG": ["Kestrow Inc.", "Ostrel Bank", "BBN", "Blixway Ltd."],
}
PATTERNS = [
    "PER left LOC on Monday .",
    "Yesterday PER joined ORG in LOC .",
    "The price of ORG rose by 12.5 % in 1990 .",
    "We met Mr. PER near LOC , and it rained .",
    "Nothing happened at all .",
    "Did ORG hire PER ?",
    "It is a bank ( ORG ) .",
]
TEXTS = [
    "Ada Lovelace left London on Monday. Did Ostrel Bank hire Dorran Wick?",
    "",
    "  \n",
    "we met mr. suvi near dunsk",
    "YESTERDAY EDDA MORVIK JOINED BBN IN PORT AMBREL.",
    '😀 "Zorblat Quex left Castilla-La Mancha," \ud800 said Kestrow Inc. 东京',
]


def labelled_documents(count=60, seed=0, names=NAMES, patterns=PATTERNS):
    """Raw documents of three sentences each."""
    chance = random.Random(seed)
    documents = []
    for number in range(count):
        text, entities = "", []
        for word in " ".join(chance.choices(patterns, k=3)).split():
            written = chance.choice(names[word]) if word in names else word
            if word in names and chance.random() < 0.3:
                written = "".join(chance.choices(["ka", "ro", "mi", "tul", "zen"], k=3)).title()
            if word in names:
                entities.append(Entity(len(text), len(text) + len(written), word, written))
            text += f"{written} "
        documents.append(Document(text, entities, id=number))
    return documents


def small_lexicon(extra=()):
    """Random traits, and vectors whose first dimensions tell the kinds of name apart."""
    random = np.random.default_rng(0)
    kinds = {word: 0 for pattern in PATTERNS for word in pattern.lower().split()}
    for kind, names in enumerate(NAMES.values(), 1):
        kinds |= {word: kind for name in names for word in name.split()}
    kinds |= dict(extra)
    vectors = random.integers(0, 256, (len(kinds), 8), dtype=np.uint8)
    vectors[:, :4] = 255 * np.eye(4, dtype=np.uint8)[list(kinds.values())]
    traits = random.integers(0, 5, (len(kinds), len(TRAITS)), dtype=np.uint16)
    phrases, lists = "Port Ambrel\nOstrel Bank", np.array([1, 2], np.uint8)
    return Lexicon("small", "CC0", "\n".join(kinds), vectors, traits, TRAITS, phrases, lists)
