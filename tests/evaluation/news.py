"""A small made-up corpus that any preset learns by heart."""

import random

from tests.evaluation.documents import marked

PEOPLE = ["Ada Lovelace", "Alan Turing", "Grace Hopper", "José Núñez", "Mary Shelley", "Li Wei"]
PLACES = ["London", "New York", "Paris", "Lima", "Oslo", "Cairo"]
PATTERNS = [
    "[{person}](PER) left [{place}](LOC) on a train.",
    "We met [{person}](PER) in [{place}](LOC) 😀 and talked.",
    "It rained in [{place}](LOC) all day.",
    "Nobody asked [{person}](PER) about it.",
    "The shop was shut.",
]


def news(count, seed=0):
    choose = random.Random(seed).choice

    def sentence():
        return choose(PATTERNS).format(person=choose(PEOPLE), place=choose(PLACES))

    return [marked(f"{sentence()} {sentence()}", id=f"news-{number}") for number in range(count)]
