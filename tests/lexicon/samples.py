"""A toy language whose word classes show only in their neighbours."""

import random

import numpy as np

from identifinder.lexicon import Lexicon


def _invented(count, chance):
    return ["".join(chance.choices("bcdfghklmnprstaeiou", k=7)) for _ in range(count)]


_chance = random.Random(0)
PEOPLE, TOWNS, FOODS = (_invented(40, _chance) for _ in range(3))


def toy_texts(documents=150):
    chance = random.Random(1)

    def sentence():
        person, town = chance.choice(PEOPLE).title(), chance.choice(TOWNS).title()
        food = chance.choice(FOODS)
        return chance.choice(
            [
                f"Then old {person} said nothing.",
                f"We drove to {town} by night.",
                f"They ate some {food} with salt.",
                f"Our friend {person} likes hot {food} from the NATO base near {town} today.",
            ]
        )

    return [" ".join(sentence() for _ in range(8)) for _ in range(documents)]


def small_lexicon(words=("the", "Ana", "año")):
    count = len(words)
    return Lexicon(
        "small",
        "CC0",
        "\n".join(words),
        np.arange(count * 8).astype(np.uint8).reshape(count, 8),
        np.arange(count * 2).astype(np.uint16).reshape(count, 2),
        ("cluster_fine", "lists"),
        "new york\nsan josé",
        np.array([1, 15], np.uint8),
    )


def values(lexicon, rows):
    """Some vectors, decoded as the Lexicon's docstring says."""
    return (np.hstack([lexicon.vectors[rows] % 16, lexicon.vectors[rows] // 16]) - 7.5) / 7.5


def trait(lexicon, name):
    column = lexicon.traits[:, lexicon.trait_names.index(name)]
    return dict(zip(lexicon.words.split("\n"), column.tolist(), strict=True))
